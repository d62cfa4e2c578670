"""One name means one thing."""

import ast
from collections import defaultdict
from pathlib import Path

import smotelab


def test_no_class_name_is_defined_twice():
    package, places = Path(smotelab.__file__).parent, defaultdict(list)
    for path in package.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.relative_to(package).as_posix())
    assert places["Verdict"] == ["checking/verdict.py"]
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
