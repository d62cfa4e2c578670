"""End a command: save its events, and bring the folder's files into line with them.

The files are written to a draft folder first, so a full disk stops the command while
nothing has changed. If it is killed after the events are saved, the next command
writes the files again.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from sqlite3 import OperationalError

from smotelab.homework import handout, history, pages, returning
from smotelab.homework.assignment import Assignment, opened
from smotelab.homework.gradebook import GRADES, grades_csv
from smotelab.homework.grades import Grade, all_grades
from smotelab.homework.marking import marking_csv, sheet_name, written_questions
from smotelab.homework.migration import MANIFEST
from smotelab.homework.overrides import OVERRIDES, overrides_csv
from smotelab.homework.record import FORMAT, Event
from smotelab.homework.sheets import UPLOAD, Sheet
from smotelab.homework.typed import digest, note_edits, tables_on_disk

REPORT = "report.html"
_DRAFT = ".draft"


@dataclass
class Run:
    """One command on one folder. What it puts in `told` is said to the instructor."""

    assignment: Assignment
    told: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    hands_out: bool = False
    # These two are set when the command ends.
    grades: list[Grade] = field(default_factory=list)
    total_changes: list[str] = field(default_factory=list)  # also part of `told`


@contextmanager
def changing(folder: Path, *, may_be_new: bool = False) -> Iterator[Run]:
    """Take in what was typed, let a command add its events, and publish."""
    with opened(folder, may_be_new=may_be_new) as assignment:
        run, draft = Run(assignment), folder / _DRAFT
        seen = {}
        if assignment.events:
            seen = note_edits(assignment, assignment.published_files, run.told)
        yield run
        try:
            _publish(run, draft, seen)
        except OSError as error:
            if not error.strerror:
                raise
            raise OSError(
                f"Cannot write in {folder}: {error.strerror}. "
                "Nothing is lost. Make room, or close the file, and run this again."
            ) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _publish(run: Run, draft: Path, seen: dict[str, str]) -> None:
    assignment, folder = run.assignment, run.assignment.folder
    while True:
        seen = note_edits(assignment, seen, run.told)
        run.grades = all_grades(assignment)
        told: list[str] = []
        totals = history.changed_totals(assignment, run.grades)
        names = _write_draft(draft, folder, _files(run, draft, told))
        if tables_on_disk(assignment) == seen:  # else one was saved in the meantime
            break
    run.total_changes = history.explain_totals(assignment, run.grades, totals)
    run.told += run.total_changes
    run.told += history.other_remarks(assignment, run.grades, totals) + told
    tables = {
        name: digest((draft / name).read_bytes())
        for name in names
        if name.endswith(".csv")
    }
    outdated = _outdated_files(run, totals)

    folder.chmod(0o700)
    assignment.record.commit()
    for name in sorted(names, key=lambda name: name not in tables):  # the tables first
        (folder / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(folder / name)
    for name in outdated:
        (folder / name).unlink(missing_ok=True)
    with suppress(OperationalError):  # the next command then writes the files again
        assignment.note(
            "", "published", totals=totals, files=tables, release=version("smotelab")
        )
        assignment.record.commit()


def _outdated_files(run: Run, changed_totals: dict[str, str]) -> list[str]:
    """The files to delete: those of removed students, and an upload with old totals."""
    assignment, upload = run.assignment, run.assignment.folder / UPLOAD
    outdated = [
        name
        for student in assignment.everyone.values()
        if assignment.standings[student.id].is_removed
        for name in (assignment.handout_name(student), pages.feedback_name(student))
    ]
    kinds = {event.kind for event in history.unpublished(assignment)}
    has_changed = changed_totals or kinds & {"points", "excuse", "restore"}
    if has_changed and not run.sheet and upload.exists():
        outdated.append(UPLOAD)
        run.told.append(f"{upload} had old totals, and is deleted. --sheet renews it.")
    return outdated


def _write_draft(
    draft: Path, folder: Path, files: Iterator[tuple[str, bytes]]
) -> list[str]:
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    names = []
    for name, content in files:
        (draft / name).parent.mkdir(exist_ok=True)
        (draft / name).write_bytes(content)
        if not name.startswith("handouts/"):  # a copy of one must be readable by others
            (draft / name).chmod(0o600)
        if (folder / name).exists():
            # Excel on Windows locks what it has open. Fail while nothing is moved.
            (folder / name).open("ab").close()
        names.append(name)
    return names


def _files(run: Run, draft: Path, told: list[str]) -> Iterator[tuple[str, bytes]]:
    assignment, folder = run.assignment, run.assignment.folder
    news = history.unpublished(assignment)
    # An older smotelab reads this, and stops.
    yield MANIFEST, json.dumps({"format": FORMAT}).encode()
    if not (folder / ".gitignore").exists():
        yield ".gitignore", b"# Marks and answer keys must not reach a repository.\n*\n"
    yield OVERRIDES, overrides_csv(assignment)
    yield from handout.files(assignment, news, restore=run.hands_out)
    if run.hands_out and not (folder / GRADES).exists():
        return

    yield GRADES, grades_csv(assignment, run.grades)
    for exercise in written_questions(assignment):
        yield sheet_name(exercise), marking_csv(assignment, exercise)
        yield f"marking/{exercise.name}.html", pages.marking(assignment, exercise)
    for grade in _with_old_pages(assignment, run.grades, news):
        yield pages.feedback_name(grade.student), pages.feedback(assignment, grade)
    yield REPORT, pages.class_report(assignment, run.grades)
    if archive := returning.feedback_zip(run.grades, [draft, folder], told):
        yield returning.FEEDBACK_ZIP, archive
    if run.sheet:
        yield UPLOAD, run.sheet.filled(assignment, run.grades, told)


def _with_old_pages(
    assignment: Assignment, grades: Sequence[Grade], news: Sequence[Event]
) -> Sequence[Grade]:
    """One late notebook should not cost the time of the whole class's pages."""
    concerned = {event.student for event in news}
    if "" in concerned or assignment.published_release != version("smotelab"):
        return grades
    return [
        grade
        for grade in grades
        if grade.student.id in concerned
        or not (assignment.folder / pages.feedback_name(grade.student)).exists()
    ]
