"""Tell what the instructor typed into a table from what we wrote in it.

A spreadsheet can stay open while grades change. So everything that we write carries a
version, and the record keeps what each version said.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from zlib import crc32

from smotelab.homework.assignment import Assignment
from smotelab.homework.tables import Row, cell

VERSION = "version"
_MOST_REFUSALS = 20


def version_of(content: Any) -> str:
    """It starts with a letter, so that a spreadsheet keeps it as text."""
    return f"v{crc32(json.dumps(content, sort_keys=True).encode()):08x}"


class Versions:
    """What each row of one table has said, oldest first."""

    def __init__(self, assignment: Assignment, table: str) -> None:
        self._assignment, self._table = assignment, table
        self._rows = assignment.tables[table].rows
        self._on_disk = assignment.tables[table].on_disk

    def history(self, key: str) -> list[Any]:
        return self._rows[key]

    def show(self, key: str, row: Any, student: str = "") -> str:
        """Note that `row` is being written, and give its version."""
        if self._rows[key][-1:] != [row]:
            self._assignment.note(
                "", "shown", student, table=self._table, key=key, row=row
            )
        return version_of(row)

    def written(self, key: str, version: str) -> Any:
        """What was written under `version` or, with none, written last."""
        if not version:
            return self._on_disk.get(key, {})
        for row in reversed(self._rows[key]):
            if version_of(row) == version.lower():
                return row
        raise ValueError(
            f"its version, {version}, was not written in this folder. If it is "
            "from another copy, type its changes into this folder's own file"
        )

    def edits(
        self, key: str, typed: Row, now: Row, read: Callable[[str, str], str]
    ) -> Row:
        """The changed cells of `typed`, as `read(column, text)` spells them."""
        version = cell(typed, VERSION)
        before, edits = self.written(key, version), {}
        for column, text in typed.items():
            was = before.get(column, "")
            if column == VERSION or text == was:
                continue
            text = read(column, text)
            if text in (was, now.get(column, "")):
                continue
            if was != now.get(column, ""):
                raise ValueError(
                    f"{column} was {was or 'empty'} when this copy was written, and "
                    f"has become {now.get(column) or 'empty'}. Undo your change to "
                    f"{text or 'empty'}, run again, and make it in the new file"
                )
            if not version and any(row.get(column) == text for row in self._rows[key]):
                raise ValueError(
                    f"{column} is {text or 'empty'}, as in an earlier run, and the row "
                    "has no version to tell a change from an old copy. Delete the file "
                    "to get a new one, and make any change there"
                )
            edits[column] = text
        return edits


class Refusals:
    """Collects what is wrong, row by row, so that one run names all of it."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    @contextmanager
    def row(self, file: str, number: int, student: str = "") -> Iterator[None]:
        try:
            yield
        except ValueError as problem:
            where = f"{file}, row {number}" if number else file
            whose = f" ({student})" if student else ""
            self._lines.append(f"  {where}{whose}: {str(problem).rstrip('.')}.")

    def raise_any(self) -> None:
        if lines := self._lines:
            more = len(lines) - _MOST_REFUSALS
            shown = lines[:_MOST_REFUSALS]
            if more > 0:
                shown.append(f"  and {more:,} more.")
            raise ValueError(
                "\n".join(["Nothing was changed. Fix these first:", *shown])
            )
