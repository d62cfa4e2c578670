"""Run a lesson's own cells, so that a test of its claims notices when they change."""

import ast
import io
import re
from contextlib import redirect_stdout
from types import SimpleNamespace
from unittest.mock import MagicMock

import nbformat

from tools.workbooks import lessons

_SEED = re.compile(r"\b(random_state=|seed=|seed = |default_rng\()\d+")
_DRAWING = re.compile(r"smotelab\.plots|matplotlib")


def run(lesson, *cell_ids, seed=None, changes=None, names=None):
    """Run some cells of a lesson, or all if none is named, and return the variables.

    A `seed` replaces each literal seed in the cells. `changes` maps other text to what
    replaces it, such as a smaller size, and each must be found. Nothing is drawn, and
    asserts are left out, since they are about the lesson's own seed.
    """
    [path] = [path for path in lessons() if path.name.startswith(lesson)]
    cells = nbformat.read(path, 4).cells
    code = {cell.id: cell.source for cell in cells if cell.cell_type == "code"}
    source = "\n".join(code[name] for name in cell_ids or code)
    for old, new in (changes or {}).items():
        assert old in source, f"Lesson {lesson} no longer has {old!r}"
        source = source.replace(old, new)
    if seed is not None:
        source = _SEED.sub(rf"\g<1>{seed}", source)
    names = {"display": print, **(names or {})}
    tree = ast.fix_missing_locations(
        _WithoutChecksOrFigures(names).visit(ast.parse(source))
    )
    with redirect_stdout(io.StringIO()):
        exec(compile(tree, str(path), "exec"), names)
    return SimpleNamespace(**names)


class _WithoutChecksOrFigures(ast.NodeTransformer):
    def __init__(self, names):
        self.names = names

    def visit_Assert(self, node):
        return ast.Pass()

    def visit_Import(self, node):
        drawn = [
            alias
            for alias in node.names
            if _DRAWING.match(getattr(node, "module", alias.name))
            or alias.name.endswith("Display")
        ]
        for alias in drawn:
            stand_in = self.names[alias.asname or alias.name] = MagicMock()
            stand_in.subplots.return_value = MagicMock(), MagicMock()
        node.names = [alias for alias in node.names if alias not in drawn]
        return node if node.names else ast.Pass()

    visit_ImportFrom = visit_Import
