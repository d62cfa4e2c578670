"""Find stray quotation marks, which would join several cells or rows into one cell."""

import csv
import io
import re
from typing import Any

from smotelab.files.layout import Layout
from smotelab.files.numbers import NUMBER


def check_quotes(content: bytes, layout: Layout) -> None:
    if b'"' not in content:
        return
    lines: list[str] = []  # the file's lines that make up the current row

    def remember(line: str) -> str:
        lines.append(line)
        return line

    file = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    style: dict[str, Any] = {"delimiter": layout.separator, "skipinitialspace": True}
    number = 1
    try:
        for row in csv.reader(map(remember, file), **style):
            is_short = number > layout.header_row and len(row) < len(layout.header)
            if is_short or len(lines) > 1:
                # Strict reading fails if text follows the mark that closes a cell.
                trimmed = (re.sub('" +', '"', line) for line in lines)
                list(csv.reader(trimmed, strict=True, **style))
            if len(lines) > 1 and _are_whole_rows(lines, layout):
                raise csv.Error
            lines.clear()
            number += 1
    except csv.Error:
        raise ValueError(
            f'row {number} opens a quotation mark (") that does not close in its own '
            "cell; remove it. If the cell is right, save the table as .xlsx."
        ) from None


def _are_whole_rows(lines: list[str], layout: Layout) -> bool:
    """Whether each line is a row of the table, and not a line of someone's comment."""
    rows = [line.split(layout.separator) for line in lines if line.strip()]
    if len(rows) < 2 or any(len(row) != len(layout.header) for row in rows):
        return False
    return min(len(rows), len(layout.header)) > 2 or any(
        all(NUMBER.fullmatch(cell.strip(' "\r\n')) for cell in column)
        for column in zip(*rows, strict=True)
    )
