"""`smotelab grade`: run the submissions, score them, and write everything out."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from smotelab.homework import pages
from smotelab.homework.assignment import FORMAT, Assignment, read_versioned
from smotelab.homework.batch import run_all
from smotelab.homework.gradebook import GRADES, OVERRIDES, Gradebook, grade_of
from smotelab.homework.matching import Entry, match
from smotelab.homework.publishing import finish_publishing, publish
from smotelab.homework.results import Result
from smotelab.homework.roster import Directory, some
from smotelab.homework.running import limits
from smotelab.homework.running.runner import Runner
from smotelab.homework.sheets import Sheet
from smotelab.homework.submissions import open_submissions

RESULTS = "results.json"
REPORT = "report.html"
UPLOAD = "upload.csv"
_MOST_WORKERS = 8


def grade(
    folder: Path,
    submissions: Path,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    sandbox: bool = True,
    seconds: float = limits.SECONDS,
    workers: int | None = None,
    fresh: bool = False,
) -> str:
    """Grade a folder or zip of notebooks. Returns what to tell the user."""
    assignment = Assignment.load(folder)
    if column and not sheet:
        raise ValueError("--column names a column of the --sheet, so give that too.")
    finish_publishing(folder)
    results, written = _earlier(folder)
    Gradebook(assignment, written)  # a slip in it should not wait until the end
    directory = Directory(assignment.students)
    upload = Sheet(sheet, column, directory) if sheet else None
    private = [item.file for item in assignment.items if item.file]
    hidden = [folder, submissions, *private, *filter(None, [sheet])]

    with open_submissions(submissions, skip=folder) as files:
        if not files:
            raise ValueError(f"{submissions} holds no files.")
        with Runner(hidden, confined=sandbox, seconds=seconds) as runner:
            bundles, strays = match(files, assignment, directory)
            if not bundles:
                raise ValueError(
                    f"No file in {submissions} belongs to a student of {folder}. Are "
                    "they for another assignment?"
                )
            workers = workers or min(os.cpu_count() or 1, _MOST_WORKERS)
            new = run_all(assignment, bundles, runner, workers)

    # An earlier result stands, unless its file has turned out to be someone else's.
    seen = {entry.digest for at in bundles for entry in at.notebooks + at.others}
    kept = {
        student: result
        for student, result in results.items()
        if not fresh and student not in new and result.digest not in seen
    }
    results = kept | new
    book = Gradebook(assignment, written)  # again, for what was typed meanwhile
    grades = [
        grade_of(
            assignment, at, results.get(at.id, Result()), book.overrides.get(at.id, {})
        )
        for at in assignment.students
    ]
    tables = book.files(grades)
    told = [
        f"{len(grades):,} student{'s' * (len(grades) != 1)}: {pages.tally(grades)}.",
        f"Grades:    {folder / GRADES}",
        f"Feedback:  {folder / 'feedback'}",
        f"Report:    {folder / REPORT}",
    ]
    if upload:
        tables[UPLOAD], filled = upload.filled(grades, assignment.out_of)
        told.append(f"To upload: {folder / UPLOAD}, with {filled}.")
    elif (folder / UPLOAD).exists():
        told.append(f"{folder / UPLOAD} is from an earlier run. --sheet renews it.")
    if strays:
        paths = [entry.file.path for entry in strays]
        told.append(f"Files that match no student: {some(list(map(ascii, paths)), 5)}.")
    if kept:
        told.append(f"No file this time, so earlier grades stand: {some(list(kept))}.")
    if book.n_edits:
        told.append(f"Your changes to {GRADES} are now in {folder / OVERRIDES}.")

    def outputs() -> Iterator[tuple[str, bytes]]:
        for at in grades:
            yield (
                f"feedback/{at.student.file_stem}.html",
                pages.feedback(assignment, at),
            )
        yield REPORT, pages.class_report(assignment, grades, list(map(_stray, strays)))
        rows = {at.student.id: at.row() for at in grades}
        stored = {"format": FORMAT, "results": results, "written": rows}
        yield RESULTS, json.dumps(stored, default=asdict).encode()
        yield from tables.items()

    publish(folder, outputs())
    return "\n".join(told)


def _earlier(folder: Path) -> tuple[dict[str, Result], dict[str, dict[str, str]]]:
    """The last run's results, and the points that it wrote to GRADES."""
    if not (folder / RESULTS).exists():
        return {}, {}
    stored = read_versioned(folder / RESULTS)
    results = {name: Result.from_plain(at) for name, at in stored["results"].items()}
    return results, stored["written"]


def _stray(entry: Entry) -> str:
    why = "shows no handout code"
    if entry.has_code:
        why = "is a handout of another assignment"
    return (
        f"{entry.file.path} matches no student: it {entry.problem or why}. If you know "
        "whose it is, name it after their id and grade again."
    )
