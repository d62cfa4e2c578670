"""Turn a text file or a spreadsheet into delimited text."""

import csv
import io
import re
import zipfile
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

MAX_BYTES = 1_000_000_000
SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def check_size(n_bytes: int) -> None:
    if not n_bytes:
        raise ValueError("it is empty.")
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"it holds {n_bytes / 1e6:,.0f} MB, and the limit is "
            f"{MAX_BYTES / 1e6:,.0f} MB; save fewer rows or columns."
        )


def decoded(path: Path, encoding: str | None) -> str:
    encodings = [encoding] if encoding else ["utf-8", "cp1252"]
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup
    if (
        text is None
        or "\0" in text
        or text.startswith(("%PDF", "<!", "<html", "<?", "{", "[{"))
    ):
        raise ValueError("it is not a table; save it as CSV UTF-8 or as .xlsx.")
    return text


def sheet_as_csv(path: Path, sheet: str | None, *, as_shown: bool) -> str:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_size(sum(part.file_size for part in archive.infolist()))
        # Newer calamines warn about an option for merged cells, which older ones lack.
        with (
            catch_warnings(action="ignore", category=DeprecationWarning),
            CalamineWorkbook.from_path(path) as book,
        ):
            sheet = _choose_sheet(book, sheet)
            rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"it does not open as a spreadsheet ({error}); save it again, with no "
            "password, as .xlsx or CSV."
        ) from None
    if as_shown and path.suffix.lower() in (".xlsx", ".xlsm"):
        _restore_leading_zeros(rows, path, sheet)
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_typed, row) for row in rows)
    return text.getvalue()


def _as_typed(cell: Any) -> Any:
    """A spreadsheet stores 12 as 12.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> str:
    if wanted in book.sheet_names:
        return wanted
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    ]
    if wanted is not None:
        raise ValueError(f"it has no sheet {wanted!r}, only {_listed(names)}.")
    if len(names) > 1:
        # A cover note is a single column, and an unused sheet has none.
        sheets = map(book.get_sheet_by_name, names)
        widths = {sheet.name: sheet.width for sheet in sheets if sheet.height > 1}
        names = [name for name in widths if widths[name] > 1] or [*widths] or names[:1]
    if len(names) > 1:
        raise ValueError(
            f"the sheets {_listed(names)} each hold a table; save the one you want as "
            f"CSV, or pass sheet={names[0]!r} to read_table."
        )
    return names[0]


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _restore_leading_zeros(rows: list[list[Any]], path: Path, sheet: str) -> None:
    """Excel shows the id 42 as 00042 through a format, which calamine does not see."""
    from openpyxl import load_workbook  # slow to import, and only rosters need it

    with path.open("rb") as file:
        formatted = load_workbook(file, read_only=True, data_only=True)[sheet]
        for row, cells in zip(rows, formatted.iter_rows(), strict=False):
            for at, cell in enumerate(cells):
                if isinstance(cell.value, int) and re.fullmatch(
                    "00+", cell.number_format
                ):
                    row[at] = str(cell.value).zfill(len(cell.number_format))
