"""`smotelab term`: the totals of several assignments in one table."""

from collections.abc import Sequence
from pathlib import Path

from smotelab.homework.gradebook import EXCUSED
from smotelab.homework.grades import Grade
from smotelab.homework.publishing import changing
from smotelab.homework.roster import Directory, Student, short_list
from smotelab.homework.tables import CsvRow, for_a_spreadsheet, format_points
from smotelab.plurals import counted
from smotelab.saving import write_whole

_OPENING = ["student", "name", "total", "out_of", "percent"]
_SETTLED = ("graded", "overridden", "excused")


def term(folders: Sequence[Path], out: Path) -> str:
    """Write the table to `out`, and return a summary to print."""
    names = [folder.resolve().name for folder in folders]
    _check_names_and_output(names, out)
    messages, worth = [], {}
    graded: dict[str, list[Grade]] = {}
    for name, folder in zip(names, folders, strict=True):
        with changing(
            folder
        ) as command:  # so that marks typed since the last run count
            pass
        messages += [f"{name}: {line}" for line in command.total_changes]
        if all(grade.total is None for grade in command.grades):
            messages.append(f"{folder} has no totals yet, so it is left out.")
        else:
            worth[name], graded[name] = command.assignment.out_of, command.grades

    rows = [_row(student, grades, worth) for student, grades in _by_student(graded)]
    table = for_a_spreadsheet([*_OPENING, *worth, "to_check"], rows)
    write_whole(out, table, mode=0o600)
    messages.append(
        f"Wrote {out}: {counted(len(rows), 'student')}, "
        f"{counted(len(worth), 'assignment')}."
    )
    if unsure := [row["student"] for row in rows if row["to_check"]]:
        messages.append(
            f"Its last column says what to check for: {short_list(unsure)}."
        )
    return "\n".join(messages)


def _check_names_and_output(names: Sequence[str], out: Path) -> None:
    columns = [*names, *_OPENING, "to_check"]
    if len(set(columns)) < len(columns):
        raise ValueError(
            "Each folder's name heads a column, so no two may be the same."
        )
    if out.exists() and ",".join(_OPENING).encode() not in out.read_bytes()[:100]:
        raise ValueError(
            f"{out} is not a table that `term` wrote. Choose another --out."
        )


def _by_student(
    graded: dict[str, list[Grade]],
) -> list[tuple[Student, dict[str, Grade]]]:
    """Each student with their grades by assignment, even if their id has changed."""
    directory = Directory([])
    students: dict[str, Student] = {}
    grades: dict[str, dict[str, Grade]] = {}
    for name, class_grades in graded.items():
        for grade in class_grades:
            student = grade.student
            known = directory.by_id(student.id) or directory.same_as(student)
            if not known or name in grades[known.id]:
                known = students[student.id] = student
            grades.setdefault(known.id, {})[name] = grade
        for student_id, theirs in grades.items():
            if name in theirs:
                directory.add(students[student_id], theirs[name].student)
    return [(students[student_id], theirs) for student_id, theirs in grades.items()]


def _row(student: Student, grades: dict[str, Grade], worth: dict[str, float]) -> CsvRow:
    """Missing work counts as 0. Work that was excused or not set is left out."""
    owed = {name: grade for name, grade in grades.items() if grade.status != "excused"}
    total = sum(grade.total or 0 for grade in owed.values())
    out_of = sum(worth[name] for name in owed)
    checks = [
        f"{name}: {grade.status}"
        for name, grade in grades.items()
        if grade.status not in _SETTLED
    ]
    checks += [f"{name}: not in the class" for name in worth if name not in grades]
    return {
        "student": student.id,
        "name": student.name,
        "total": format_points(total),
        "out_of": format_points(out_of),
        "percent": format_points(100 * total / out_of) if out_of else "",
        "to_check": "; ".join(checks),
    } | {
        name: format_points(grade.total) if name in owed else EXCUSED
        for name, grade in grades.items()
    }
