"""Which modules of the package belong to which lesson."""

import ast
import re
from pathlib import Path

from tools.workbooks import ROOT

PACKAGE = ROOT / "smotelab"
_LESSON_NUMBERS = re.compile(r"lessons? (\d\d(?: and \d\d)?)", re.IGNORECASE)


def module_name(lesson: Path) -> str:
    """For example, `the_leak` for `12_the_leak.ipynb`."""
    return lesson.stem.partition("_")[2]


def content_modules() -> list[Path]:
    """The modules that hold exercises, figures and data."""
    return [
        path
        for folder in ("workbook", "plots", "datasets")
        for path in sorted((PACKAGE / folder).rglob("*.py"))
        if path.stem != "__init__"
    ]


def lessons_named_by(module: Path) -> list[str]:
    """The lesson numbers in the first line of a module's docstring.

    "Made-up lenders for lessons 02 and 04" gives `["02", "04"]`.
    """
    docstring = ast.get_docstring(ast.parse(module.read_bytes())) or ""
    found = _LESSON_NUMBERS.search(docstring.partition("\n")[0])
    return found[1].split(" and ") if found else []
