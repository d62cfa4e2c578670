"""Check that the header holds one name for each column, and not values."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from smotelab.files.columns import has_value
from smotelab.files.dates import DATE
from smotelab.files.errors import AmbiguousFileError
from smotelab.files.layout import Layout, Row
from smotelab.files.numbers import NUMBER
from smotelab.files.sources import Merge

_YEAR = re.compile(r"(19|20)\d\d")


def check_header(layout: Layout, merges: list[Merge]) -> None:
    header, number = layout.header, layout.header_row
    below = layout.sample[0] if layout.sample else []
    for (top, left), (bottom, right) in merges:
        reaches_values = any(below if bottom > top else below[left + 1 : right + 1])
        if top + 1 == number and reaches_values:
            raise ValueError(
                f"row {number} has {header[left]!r} in a merged cell; make the header "
                "one row, with a name for each column."
            )
    if values := _values_in(header, layout.sample[:200]):
        raise AmbiguousFileError(
            f"row {number} holds values such as {values[0]!r}, not column names. If "
            "the file has no header, add one, or",
            fix="use header=False in read_table or --no-header in smotelab compare. "
            "If they are names, use header=True.",
            argument="header",
        )


def check_names_differ(layout: Layout) -> None:
    [(name, count)] = Counter(filter(None, layout.header)).most_common(1)
    if count > 1:
        raise ValueError(
            f"row {layout.header_row} names {count} columns {name!r}; rename one."
        )


def numbered(header: Row) -> Row:
    """Turn Total, Total into Total, Total.1, as pandas does."""
    if len(set(header)) == len(header):
        return header
    names: Row = []
    for name in header:
        unique, copy = name, 0
        while name and (unique in names or (copy and unique in header)):
            copy += 1
            unique = f"{name}.{copy}"
        names.append(unique)
    return names


def _values_in(header: Row, rows: list[Row]) -> list[str]:
    """The cells of `header` that look like data. Empty for a real header."""
    # Files that were concatenated repeat their header, so ignore rows that equal it.
    # But if most rows have duplicates, such a row is just more data.
    others = [row for row in rows if row != header]
    if 2 * len(set(map(tuple, others))) > len(others):
        rows = others
    columns = zip_longest(header, *rows, fillvalue="")
    values, numbers, n_names = [], [], 0
    for name, *cells in columns:
        cells = [cell for cell in cells if has_value(cell)]
        if not has_value(name) or (rows and not cells):
            continue
        kind = _kind(name)
        if kind == "word" and name in cells:
            values.append(name)
        elif _differs_from_cells(name, cells):
            return []
        elif kind != "word":
            numbers.append(name)
        elif len(set(cells)) < len(cells):
            n_names += 1  # the column's labels repeat, and this is not one of them
    if numbers and not _is_series(numbers, beside_names=n_names > len(values)):
        return numbers
    return values if len(values) > n_names else []


def _kind(cell: str) -> str:
    if NUMBER.fullmatch(cell):
        return "number"
    return "date" if DATE.fullmatch(cell) else "word"


def _differs_from_cells(name: str, cells: list[str]) -> bool:
    """Whether this is a word above numbers or dates, or a year above other numbers."""
    if _YEAR.fullmatch(name) and cells and all(map(NUMBER.fullmatch, cells)):
        # 2024 above 1850 and 990 could be a price, so no cell may have 3 or 4 digits.
        return not any(re.match(r"\d{3,4}(?!\d)", cell) for cell in cells)
    n_others = sum(_kind(cell) not in ("word", _kind(name)) for cell in cells)
    return n_others > 0.9 * len(cells)


def _is_series(numbers: list[str], beside_names: bool) -> bool:
    """Whether these numbers can be names: years, wavelengths or 1, 2, 3."""
    if len(numbers) < 2:
        return beside_names and bool(_YEAR.fullmatch(numbers[0]))
    if all(map(_YEAR.fullmatch, numbers)):
        return len(set(numbers)) == len(numbers)
    counting = [str(number) for number in range(len(numbers) + 1)]
    if len(numbers) > 2 and numbers in (counting[:-1], counting[1:]):
        return True
    # A short row of data is often in increasing order by chance.
    rising = all((len(a), a) < (len(b), b) for a, b in pairwise(numbers))
    return rising and (beside_names or len(numbers) > 5)
