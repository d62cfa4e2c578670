"""Fill in the instructor's own Canvas gradebook or Moodle grading worksheet.

Each system finds rows and columns by ids that only its own download holds.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from smotelab.homework.gradebook import Grade
from smotelab.homework.roster import Directory, layout_of, some, student_in
from smotelab.homework.tables import (
    Row,
    as_csv,
    column_named,
    read_points,
    read_rows,
    spell_points,
)

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")


class Sheet:
    def __init__(self, path: Path, column: str | None, directory: Directory) -> None:
        """Read and check the sheet, and teach `directory` the ids that it holds."""
        self._path, self._rows = path, read_rows(path)
        layout = layout_of(self._rows) if self._rows else None
        if layout not in ("canvas", "worksheet"):
            raise ValueError(
                f"{path} is neither a Canvas gradebook export nor a Moodle grading "
                "worksheet."
            )
        self._system = "canvas" if layout == "canvas" else "moodle"
        self._column = self._find_column(column)
        self._maximum, self._decimal_mark = self._find_maximum()

        listed = [student_in(row, layout) for row in self._rows]
        self._uploads = [at.aliases.get(self._system) if at else None for at in listed]
        self._students = [at and directory.same_as(at) for at in listed]
        taken = {student.id for student in self._students if student}
        in_sheet = Directory(filter(None, listed))
        for place, other in enumerate(listed):
            if other and not self._students[place] and in_sheet.by_name(other.name):
                namesake = directory.by_name(other.name)
                if namesake and namesake.id not in taken:
                    self._students[place] = namesake
        for other, student in zip(listed, self._students, strict=True):
            if other and student:
                directory.add(student, other)

    def _find_column(self, wanted: str | None) -> str:
        columns = list(self._rows[0])
        if self._system == "moodle":
            found = column_named(columns, wanted or "Grade")
            fitting = [found] if found else []
        else:
            titles = list(filter(None, map(_CANVAS_ASSIGNMENT.fullmatch, columns)))
            columns = [title[0] for title in titles]
            fitting = [
                title[0]
                for title in titles
                if not wanted or column_named(title.group(0, 1, 2), wanted)
            ]
            # A column that already has grades may well be another assignment's.
            students = (row for row in self._rows if student_in(row, "canvas"))
            if not wanted and any(row[at] for row in students for at in fitting):
                fitting = []
        if len(fitting) == 1:
            return fitting[0]
        if not columns:
            raise ValueError(
                f"{self._path} has no assignment's column. Create the assignment in "
                "Canvas, and export the gradebook again."
            )
        raise ValueError(
            f"Say with --column which column of {self._path} takes the grade: "
            f"{some(list(map(repr, fitting or columns)), most=40)}."
        )

    def _find_maximum(self) -> tuple[float | None, str]:
        """What the column is out of, if the sheet says, and its decimal mark."""
        rows, column = self._rows, self._column
        columns = list(rows[0])
        if self._system == "canvas":
            rows = [row for row in rows if "Points Possible" in row.values()]
        elif column_named(columns, "Scale"):
            raise ValueError(f"{self._path} grades on a scale. Use points instead.")
        elif named := column_named(columns, "Maximum grade"):
            column = named
        elif column_named(columns, "Identifier") or column == columns[-1]:
            return None, "."
        else:  # in any language, it follows the grade
            column = columns[columns.index(column) + 1]
        if not (text := next((row[column] for row in rows if row[column]), "")):
            return None, "."
        maximum = read_points(text, f"{self._path}, column {column!r}")
        return maximum or None, "," if "," in text else "."

    def filled(self, grades: Sequence[Grade], out_of: float) -> tuple[bytes, str]:
        """The sheet with the totals in it, and what to tell the instructor."""
        by_id = {grade.student.id: grade for grade in grades}
        by_upload = {tuple(grade.result.upload): grade for grade in grades}
        unplaced = {at.student.id: None for at in grades if at.total is not None}
        n_totals, scale = len(unplaced), (self._maximum or out_of) / out_of
        rows: list[Row] = []
        for row, student, upload in zip(
            self._rows, self._students, self._uploads, strict=True
        ):
            grade = by_id[student.id] if student else None
            if not grade and upload:
                grade = by_upload.get((self._system, upload))
                if grade and grade.student in self._students:
                    grade = None  # they have a row of their own
            if grade and grade.total is not None:
                points = spell_points(grade.total * scale)
                row = row | {self._column: points.replace(".", self._decimal_mark)}
                unplaced.pop(grade.student.id, None)
            rows.append(row)
        told = f"{n_totals - len(unplaced):,} totals in {self._column!r}"
        if scale != 1:
            told += f", scaled to {spell_points(self._maximum)} points"
        if unplaced:
            told += f". It has no row for: {some(list(unplaced))}"
        return as_csv(list(self._rows[0]), rows).encode(), told
