"""Bring a folder of format 1, which had JSON files and no record, into format 2."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smotelab.homework.record import FORMAT, RECORD
from smotelab.homework.roster import Student

if TYPE_CHECKING:
    from smotelab.homework.assignment import Assignment

MANIFEST = "assignment.json"
SOURCE = "format 1"
_UNMOVED = ".grading-complete"  # what a run of format 1 left, if killed at its very end


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        version = stored["format"]
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged. Restore it from a backup.") from None
    if version == FORMAT:
        raise ValueError(f"{path.with_name(RECORD)} is lost. Restore it from a backup.")
    if version != 1:
        raise ValueError(f"{path} has format {version}. Upgrade smotelab.")
    return dict(stored)


def migrate(assignment: "Assignment") -> None:
    """Note all that the old files hold. They stay as they are."""
    folder, note = assignment.folder, assignment.note
    stored = _read(folder / MANIFEST)
    assignment.record.keep(f"{SOURCE} {MANIFEST}", (folder / MANIFEST).read_bytes())
    secret = (folder / "keys/secret.txt").read_text(encoding="utf-8").strip()
    note(SOURCE, "set", secret=secret, names=stored["names"], file_prefix="")
    note(SOURCE, "title", title=stored["title"])
    for question in stored["exercises"]:
        _note_question(assignment, question)
    for student in (Student(**fields) for fields in stored["students"]):
        note(SOURCE, "student", student.id, name=student.name, aliases=student.aliases)
        variants = _read(folder / "keys" / f"{student.file_stem}.json")["exercises"]
        note(SOURCE, "variants", student.id, **variants)
    _note_marks(assignment)


def _note_question(assignment: "Assignment", question: dict[str, Any]) -> None:
    name, copy = question.pop("name"), question.pop("copy", None)
    assignment.note(SOURCE, "question", "", name, **question)
    if copy and not assignment.sources[question["file"]]:
        content = (assignment.folder / copy).read_bytes()
        assignment.store_private_file(SOURCE, question["file"], content)


def _note_marks(assignment: "Assignment") -> None:
    # Imported here because `overrides` imports `assignment`, which imports this module.
    from smotelab.homework.overrides import OVERRIDES, take_over_overrides

    folder, note = assignment.folder, assignment.note

    def versions(name: str) -> list[Path]:
        paths = (folder / name, folder / _UNMOVED / name)
        return [path for path in paths if path.exists()]

    runs = list(map(_read, versions("results.json")))
    for student_id, result in (runs[-1]["results"] if runs else {}).items():
        _note_result(assignment, student_id, result)
    totals = {}
    for run in runs:
        for student_id, row in run["written"].items():
            note(
                SOURCE, "shown", student_id, table="grades.csv", key=student_id, row=row
            )
            totals[student_id] = row["total"]
    for path in versions(OVERRIDES)[-1:]:
        take_over_overrides(assignment, path, SOURCE)
    note(SOURCE, "published", totals=totals, files={}, release=SOURCE)


def _note_result(assignment: "Assignment", student: str, old: dict[str, Any]) -> None:
    """Format 1 kept one result for each student, and not the code that earned it."""
    problem = ""
    if old["status"] == "unreadable":
        problem = old["notes"][0].removeprefix(f"{old['file']} ").removesuffix(".")
    attempt = assignment.note(
        SOURCE,
        "attempt",
        student,
        path=old["file"],
        digest=old["digest"],
        problem=problem,
        flags=old["flags"] if old["status"] == "review" else [],
        upload=old["upload"] or None,
    )
    if not problem:
        result = {part: old[part] for part in ("verdicts", "answers", "notes")}
        if old["status"] == "unfinished":
            result |= {"finished": False, "doubts": [[flag] for flag in old["flags"]]}
        assignment.note(SOURCE, "result", student, attempt=attempt.id, result=result)
