"""Open a file: as delimited text or, for Parquet, as a finished table."""

import csv
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import pandas as pd
from bs4 import UnicodeDammit
from pandas.api.types import infer_dtype
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from smotelab.files.errors import AmbiguousFileError

# Reading takes several times a file's size, and a browser's kernel has about 2 GB.
MAX_BYTES = 200_000_000 if sys.platform == "emscripten" else 1_000_000_000
SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
COMPRESSED: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".xz": lzma.open}

Merge = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), from 0


def check_size(n_bytes: int) -> None:
    if not n_bytes:
        raise ValueError("it is empty.")
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"it is too large: the limit is {MAX_BYTES / 1e6:,.0f} MB, unpacked; save "
            "fewer rows or columns."
        )


def parquet(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_parquet(path)
    except ImportError:
        raise ValueError(
            "the format is Parquet, which needs one more package: "
            "pip install fastparquet"
        ) from None
    except (OSError, ValueError) as error:
        raise ValueError(f"it does not open as Parquet ({error}).") from None
    # An index with a name is a column of the data. One without only numbers the rows.
    # fastparquet calls that one "index".
    is_data = any(table.index.names) and table.index.name not in ["index", *table]
    table = table.reset_index(drop=not is_data).rename(columns=str)
    texts = [name for name in table if infer_dtype(table[name]) == "string"]
    return table.astype(dict.fromkeys(texts, pd.Series([""]).dtype))  # the default


def _decompressed(path: Path) -> bytes:
    suffix = path.suffix.lower()
    try:
        with COMPRESSED[suffix](path) as file:
            content = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, lzma.LZMAError, EOFError, zlib.error) as error:
        raise ValueError(f"it does not open as a {suffix} file ({error}).") from None
    check_size(len(content))
    return content


def decoded(path: Path, encoding: str | None) -> str:
    encodings = [encoding] if encoding else ["utf-8", "cp1252"]
    content = (
        _decompressed(path) if path.suffix.lower() in COMPRESSED else path.read_bytes()
    )
    text = UnicodeDammit(content, user_encodings=encodings).unicode_markup
    if (
        text is None
        or "\0" in text
        or text.startswith(("%PDF", "<!", "<html", "<?", "{", "[{"))
    ):
        raise ValueError("it is not a table; save it as CSV UTF-8 or as .xlsx.")
    return text


def sheet_as_csv(
    path: Path, sheet: str | None, *, as_shown: bool
) -> tuple[str, list[Merge]]:
    """The sheet as text, and where its merged cells are."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_size(sum(part.file_size for part in archive.infolist()))
                _check_ods_merges(archive)
        # Newer calamines warn about an option for merged cells, which older ones lack.
        with (
            catch_warnings(action="ignore", category=DeprecationWarning),
            CalamineWorkbook.from_path(path) as book,
        ):
            sheet = _choose_sheet(book, sheet)
            cells = book.get_sheet_by_name(sheet)
            rows = cells.to_python(skip_empty_area=False)
            is_ods = path.suffix.lower() == ".ods"
            merges = [] if is_ods else cells.merged_cell_ranges or []
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"it does not open as a spreadsheet ({error}); save it again, with no "
            "password, as .xlsx or CSV."
        ) from None
    if as_shown and path.suffix.lower() in (".xlsx", ".xlsm"):
        _restore_leading_zeros(rows, path, sheet)
    _fill_down(rows, merges)
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_typed, row) for row in rows)
    return text.getvalue(), merges


def _check_ods_merges(archive: zipfile.ZipFile) -> None:
    """calamine does not report the merged cells of an .ods file."""
    if "content.xml" in archive.namelist() and re.search(
        rb'number-rows-spanned="(?!1")', archive.read("content.xml")
    ):
        raise ValueError("some cells are merged down their rows; save it as .xlsx.")


def _fill_down(rows: list[list[Any]], merges: list[Merge]) -> None:
    """Copy a vertically merged cell's value into each non-empty row that it spans."""
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row):
                row[left] = rows[top][left]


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
        # Prefer sheets with several columns: one with a single column is often a note.
        sheets = map(book.get_sheet_by_name, names)
        widths = {sheet.name: sheet.width for sheet in sheets if sheet.height > 1}
        names = [name for name in widths if widths[name] > 1] or [*widths] or names[:1]
    if len(names) > 1:
        raise AmbiguousFileError(
            f"the sheets {_listed(names)} each hold a table; save the one you want as "
            "CSV, or",
            fix=f"pass sheet={names[0]!r} to read_table.",
            argument="sheet",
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
            for column, cell in enumerate(cells):
                if isinstance(cell.value, int) and re.fullmatch(
                    "00+", cell.number_format
                ):
                    row[column] = str(cell.value).zfill(len(cell.number_format))
