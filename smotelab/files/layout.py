"""Find the table inside a file: its separator, its header and its last row."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from statistics import median_high

import pandas as pd

from smotelab.files.dates import DATE
from smotelab.files.names import tidy
from smotelab.files.numbers import NUMBER

# A tie goes to the earlier one. The comma is last, as it also occurs in 3,5 and names.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 1_000
_SAMPLE_CHARACTERS = 2_000_000
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.I)
_NOTE = re.compile(
    r"[#*`]|sep=|.*: |\(?\d+ (rows|records)|(generated|exported|end of) ", re.I
)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int  # counted from 1; with no header, the row above the data
    header: Row
    sample: list[Row]  # the first rows below the header


def find_layout(text: str, header: bool | None) -> Layout:
    start = text[:_SAMPLE_CHARACTERS]
    if not start.strip(_SEPARATORS + ' \r\n"'):
        raise ValueError("it is empty.")
    samples = {separator: _split(start, separator) for separator in _SEPARATORS}
    separator = max(samples, key=lambda each: _n_consistent_rows(samples[each]))
    rows = samples[separator]
    if not _n_consistent_rows(rows):
        separator = "\x1f"  # there is one column, so use a character that never occurs
        rows = _split(start, separator)
    if not any(map(any, rows)):
        raise ValueError('a quotation mark (") near the top is never closed.')
    index = _header_position(rows) if header is None else _first_row(rows)
    if header is False:
        width = max(len(rows[index]), median_high(len(row) for row in rows if any(row)))
        names = [f"column_{number}" for number in range(1, width + 1)]
        return Layout(separator, index, names, rows[index:])
    return Layout(separator, index + 1, rows[index], rows[index + 1 :])


def _split(text: str, separator: str) -> list[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    with suppress(csv.Error):  # an unclosed quotation mark makes a cell too long
        for row in islice(reader, _SAMPLE_ROWS):
            rows.append([tidy(cell) for cell in row])
    return rows


def _n_consistent_rows(rows: list[Row]) -> int:
    """A separator's score: how many rows it splits into the same number of cells.

    The score is 0 if it leaves most rows of the table unsplit.
    """
    widths = [len(row) for row in rows if any(row)]
    split_widths = [width for width in widths if width > 1]
    if not split_widths:
        return 0
    first = widths.index(split_widths[0])
    if first and (
        len(split_widths) == 1 or 2 * len(split_widths) <= len(widths) - first
    ):
        return 0
    # Count each run of split rows separately. In a file with semicolons, a comma may
    # split the title ("Sales, 2024") and the data ("3,5;4"), but not the header.
    runs = (
        run for is_split, run in groupby(widths, lambda width: width > 1) if is_split
    )
    return max(max(Counter(run).values()) for run in runs)


def _n_filled(row: Row) -> int:
    return sum(map(bool, row))


def _has_number(row: Row) -> bool:
    return any(NUMBER.fullmatch(cell) for cell in row)


def _header_position(rows: list[Row]) -> int:
    """Skip titles, which are narrower than the table or have a blank row below."""
    used = [index for index, row in enumerate(rows) if any(row)]
    body = [rows[index] for index in used[len(used) // 2 :]]
    usual = median_high(map(_n_filled, body))
    usual_width = median_high(map(len, body))
    widest = max(map(_n_filled, rows))

    def is_title(row: Row, below: Row, has_blank_below: bool) -> bool:
        n_filled = _n_filled(row)
        if widest == 1:
            return (has_blank_below and " " in max(row)) or bool(_NOTE.match(max(row)))
        if n_filled == 1:
            # ",label" is not a title: pandas saves an index and one column that way.
            return bool(row[0]) or usual > 2
        marked = has_blank_below or bool(re.search(r"^# |:$", row[0]))
        if n_filled < usual:
            narrow = 2 * n_filled <= usual or len(row) < usual_width
            return marked or narrow or bool(DATE.fullmatch(row[1]))
        return marked and not _has_number(below) and _has_number(body[-1])

    for index, below in pairwise(used):
        if not is_title(rows[index], rows[below], has_blank_below=below > index + 1):
            return index
    # Every row looked like a title, which happens if the last row is far too wide.
    return next((index for index in used if _n_filled(rows[index]) > 1), used[-1])


def _first_row(rows: list[Row]) -> int:
    """Skip only Excel's sep= line, and titles that the separator does not split."""
    used = [
        index for index, row in enumerate(rows) if any(row) and row[0] != "sep="
    ] or [0]
    return next((index for index in used if len(rows[index]) > 1), used[0])


def without_footer(cells: pd.DataFrame) -> pd.DataFrame:
    """Drop the notes and totals under the last row of data."""
    while min(cells.shape) > 1:
        last = cells.iloc[-1].dropna()
        words = [
            cell for cell in last if isinstance(cell, str) and not _has_number([cell])
        ]
        if len(words) != 1 or words[0] != last.iloc[0]:
            break
        above = cells[last.index[0]].iloc[:-1].dropna()
        is_total = _TOTAL.fullmatch(words[0]) and len(last) > 1
        is_note = len(last) == 1 and (
            _NOTE.match(words[0])
            or (" " in words[0] and _has_number([str(cell) for cell in above[:1]]))
        )
        if not (is_total or is_note) or above.eq(words[0]).any():
            break
        cells = cells.iloc[:-1]
    return cells
