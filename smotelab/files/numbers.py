"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or (€30)."""

import re
from collections.abc import Iterable

import pandas as pd

from smotelab.files.errors import AmbiguousFileError

_CURRENCY = r"[$€£¥₹]|USD|EUR|GBP|CHF"
NUMBER = re.compile(
    rf"""(?P<open>\()? (?:\+|(?P<sign>[-−–]))? (?P<before>{_CURRENCY})? \ ?
    (?P<late_sign>[-−]?)
    (?P<digits>
        \d+ (?:[.,]\d*)? | [.,]\d+
      | [1-9]\d{{0,2}} (?P<group>[.,'’\ ]) (?:\d{{2,3}}(?P=group))* \d{{3}}
        (?:(?!(?P=group))[.,]\d+)?
    )
    (?P<exponent>[eE][-+]?\d{{1,3}})? (?P<last_sign>-?) \ ?
    (?P<after>%|{_CURRENCY})? (?(open)\))""",
    re.VERBOSE | re.ASCII,
)
# Read as a number, an id would lose its leading zeros or its last digits.
IDENTIFIER = re.compile(r"0\d+|\d{16,}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def _decimal_mark(number: re.Match[str]) -> str | None:
    """The number's decimal mark if it is certain: "," for 3,5 but None for 1,234."""
    digits = number["digits"]
    marks = re.findall("[.,]", digits)
    if not marks or (_AMBIGUOUS.fullmatch(digits) and not number["exponent"]):
        return None
    if len(marks) > 1 and marks[-1] == marks[0]:
        return "," if marks[0] == "." else "."
    return marks[-1]


def decimal_marks(cells: Iterable[str]) -> set[str]:
    numbers = filter(None, map(NUMBER.fullmatch, cells))
    return set(filter(None, map(_decimal_mark, numbers)))


def to_numbers(
    texts: pd.Series, file_mark: str | None, dot_is_decimal: bool
) -> pd.Series:
    """Read texts that all match NUMBER. The index is the row number in the file."""
    numbers = [NUMBER.fullmatch(text) for text in texts]
    parsed = {
        row: number for row, number in zip(texts.index, numbers, strict=True) if number
    }
    _check_units(parsed)
    own_marks = [_decimal_mark(number) for number in parsed.values()]
    marks = {mark for mark in own_marks if mark}
    column_mark = min(marks) if len(marks) == 1 else None
    if not marks:
        column_mark = file_mark
    plain = []
    for (row, number), own_mark in zip(parsed.items(), own_marks, strict=True):
        digits, mark = number["digits"], own_mark or column_mark
        is_ambiguous = not mark and _AMBIGUOUS.fullmatch(digits)
        if is_ambiguous and (marks or "," in digits or not dot_is_decimal):
            raise AmbiguousFileError(
                f"row {row} has {number[0]!r}, which could be "
                f"{digits.replace(',', '.')} or {re.sub('[.,]', '', digits)}; save "
                "it with no thousands separator and other than three decimals, or",
                fix="pass decimal='.' or decimal=',' to read_table.",
                argument="decimal",
            )
        plain.append(_as_python_writes(number, mark or "."))
    return pd.to_numeric(pd.Series(plain, index=texts.index))


def _as_python_writes(number: re.Match[str], decimal_mark: str) -> str:
    """For example, "-1234.5" for (1.234,5) and "12e-2" for 12%."""
    whole, point, fraction = number["digits"].partition(decimal_mark)
    negative = any(number.group("open", "sign", "late_sign", "last_sign"))
    return (
        ("-" if negative else "")
        + "".join(filter(str.isdigit, whole))
        + (f".{fraction}" if point else "")
        + (number["exponent"] or ("e-2" if number["after"] == "%" else ""))
    )


def _check_units(numbers: dict[int, re.Match[str]]) -> None:
    example = {
        number["before"] or number["after"]: (row, number[0])
        for row, number in reversed(numbers.items())
        if number["digits"] != "0"
    }
    if "%" not in example:
        # A bare 30 beside $30 means dollars. Beside 30% it could be 30 or 0.3.
        example.pop(None, None)
    if len(example) > 1:
        (row, one), (other_row, other) = sorted(example.values())[:2]
        raise ValueError(
            f"row {row} has {one!r} but row {other_row} has {other!r}; write them in "
            "one unit."
        )
