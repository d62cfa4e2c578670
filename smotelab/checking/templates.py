"""Put a variant's numbers into an author's text, and leave LaTeX's braces alone."""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

# As `str.format` writes a field: {n}, {x[0]} or {share:.1%}.
_FIELD = r"\{(?P<name>[^\W\d]\w*)(?:\[\w+\])*(?:![rs])?(?::[^{}]*)?\}"
_LATEX_ARGUMENT = re.compile(r"([_^]|\\[A-Za-z]+(\{[^{}]*\})?)$")
_MATHS = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
_CODE = re.compile(r"`+.*?`+", re.DOTALL)


def fill(template: str, fields: Mapping[str, Any]) -> str:
    r"""Fill in each `{field}` that is among `fields`. Other braces stay as they are.

    >>> fill(r"$N_{maj} = \frac{n}{2}$ of {n:,}", {"n": 1200})
    '$N_{maj} = \\frac{1200}{2}$ of 1,200'
    """
    text = inspect.cleandoc(template)
    if not fields:
        return text
    if "{{" in text:  # the author doubles braces, as for `str.format`
        with suppress(LookupError, ValueError):
            return text.format(**fields)
    formulas = [range(*found.span()) for found in _MATHS.finditer(text)]

    def value(field: re.Match[str]) -> str:
        if field["name"] not in fields:
            return field[0]
        filled = field[0].format(**fields)
        in_maths = any(field.start() in formula for formula in formulas)
        if in_maths and _LATEX_ARGUMENT.search(text, 0, field.start()):
            return f"{{{filled}}}"
        return filled

    return re.sub(_FIELD, value, text)


def unfilled_field(text: str) -> str | None:
    """A `{field}` left outside maths and code, which is probably misspelled."""
    found = re.search(_FIELD, _MATHS.sub("", _CODE.sub("", text)))
    return found[0] if found else None
