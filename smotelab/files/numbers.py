"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or (€30)."""

import re
from collections.abc import Iterable

import pandas as pd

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
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def _decimal_mark(number: re.Match[str]) -> str | None:
    """The decimal mark that this number proves, if it proves one."""
    digits = number["digits"]
    marks = re.findall("[.,]", digits)
    if not marks or (_EITHER_WAY.fullmatch(digits) and not number["exponent"]):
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
    """Read texts that all match NUMBER. The index holds the row where each stands."""
    numbers = [NUMBER.fullmatch(text) for text in texts]
    parsed = {
        row: number for row, number in zip(texts.index, numbers, strict=True) if number
    }
    _check_units(parsed)
    proven = [_decimal_mark(number) for number in parsed.values()]
    marks = {mark for mark in proven if mark}
    column_mark = file_mark if not marks else min(marks) if len(marks) == 1 else None
    plain = []
    for (row, number), own_mark in zip(parsed.items(), proven, strict=True):
        digits, mark = number["digits"], own_mark or column_mark
        if not mark and _EITHER_WAY.fullmatch(digits):
            if marks or "," in digits or not dot_is_decimal:
                raise ValueError(
                    f"row {row} has {number[0]!r}, which could be "
                    f"{digits.replace(',', '.')} or {re.sub('[.,]', '', digits)}; save "
                    "it with no thousands separator and other than three decimals, or "
                    "pass decimal='.' or decimal=',' to read_table."
                )
            mark = "."
        whole, point, fraction = digits.partition(mark or ".")
        negative = any(number.group("open", "sign", "late_sign", "last_sign"))
        plain.append(
            ("-" if negative else "")
            + "".join(filter(str.isdigit, whole))
            + (f".{fraction}" if point else "")
            + (number["exponent"] or ("e-2" if number["after"] == "%" else ""))
        )
    return pd.to_numeric(pd.Series(plain, index=texts.index))


def _check_units(numbers: dict[int, re.Match[str]]) -> None:
    example = {
        number["before"] or number["after"]: (row, number[0])
        for row, number in reversed(numbers.items())
        if number["digits"] != "0"
    }
    if "%" not in example:
        example.pop(
            None, None
        )  # 30 beside $30 is dollars; beside 30% it is anyone's guess
    if len(example) > 1:
        (row, one), (other_row, other) = sorted(example.values())[:2]
        raise ValueError(
            f"row {row} has {one!r} but row {other_row} has {other!r}; write them in "
            "one unit."
        )
