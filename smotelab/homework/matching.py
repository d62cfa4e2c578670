"""Decide whose each file is.

Canvas and Moodle record who uploaded a file, and that settles it. Otherwise the
handout code in the cells does. A name that a student typed is the last resort.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote

from smotelab.homework.assignment import Assignment
from smotelab.homework.roster import Directory, Student
from smotelab.homework.submissions import File

MOST_NOTEBOOKS = 5

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>.*?)_(?:LATE_)?(?P<id>\d+)_(?:\d+_|(?:text|link)\.html)"
)


@dataclass
class Entry:
    """A file, and the evidence about whose it is."""

    file: File
    digest: str
    problem: str | None
    has_code: bool
    owners: list[Student]  # of the handout codes that it shows
    upload: tuple[str, str] | None  # the system, and its id for the uploader
    uploader: Student | None
    named: Student | None


@dataclass
class Bundle:
    """What one student handed in."""

    student: Student
    notebooks: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def _entry(file: File, assignment: Assignment, directory: Directory) -> Entry:
    contents, path = file.read(), PurePosixPath(file.path)
    owners = [assignment.owners[at] for at in contents.codes if at in assignment.owners]
    upload = uploader = named = None
    patterns = [("moodle", _MOODLE.match(part)) for part in path.parts]
    for system, found in [*patterns, ("canvas", _CANVAS.match(path.name))]:
        if found and not upload:
            upload = (system, found["id"])
            uploader = directory.find(*upload) or directory.by_name(found["name"])
            # Someone else of that name, or a student's own `ada_2027_01_hw.ipynb`.
            if uploader and uploader.aliases.get(system, found["id"]) != found["id"]:
                uploader = None
            named = directory.find("id", found["name"]) or directory.find(
                "id", found["id"]
            )
    stem = re.sub(
        r"\s*\(\d+\)$", "", PurePosixPath(path.name.removesuffix(".txt")).stem
    )
    for word in [*path.parts[:-1], stem]:
        named = named or directory.find("id", unquote(word)) or directory.by_name(word)
    return Entry(
        file,
        contents.digest,
        contents.problem,
        bool(contents.codes),
        owners,
        upload,
        uploader,
        named,
    )


def match(
    files: Sequence[File], assignment: Assignment, directory: Directory
) -> tuple[list[Bundle], list[Entry]]:
    """Each student's files, and the files that are nobody's."""
    entries = [_entry(file, assignment, directory) for file in files]
    # How many notebooks each student has, before any name is looked at.
    held = Counter(
        student.id
        for entry in entries
        if not entry.problem
        for student in ([entry.uploader] if entry.uploader else entry.owners[:1])
    )
    bundles: dict[str, Bundle] = {}
    strays = []
    for entry in entries:
        student = _sender(entry, held)
        if student is None:
            strays.append(entry)
            continue
        bundle = bundles.setdefault(student.id, Bundle(student))
        if entry.problem:
            bundle.others.append(entry)
        elif all(entry.digest != other.digest for other in bundle.notebooks):
            bundle.notebooks.append(entry)
            bundle.flags += _doubts(entry, student, held)
    for bundle in bundles.values():
        if (count := len(bundle.notebooks)) > 1:
            names = ", ".join(entry.file.path for entry in bundle.notebooks[:10])
            which = f" of the last {MOST_NOTEBOOKS}" * (count > MOST_NOTEBOOKS)
            bundle.flags.append(
                f"Has {count} notebooks: {names}. The best{which} counts."
            )
            del bundle.notebooks[:-MOST_NOTEBOOKS]
    return list(bundles.values()), strays


def _sender(entry: Entry, held: Counter[str]) -> Student | None:
    if entry.uploader or not entry.owners:
        return entry.uploader or entry.named
    owner, named = entry.owners[0], entry.named
    # A spare copy of one student's handout, in the name of another who has none.
    spare = entry.problem or held[owner.id] > 1
    if named and (named in entry.owners or (spare and not held[named.id])):
        return named
    return owner


def _doubts(entry: Entry, student: Student, held: Counter[str]) -> list[str]:
    path = entry.file.path
    others = [owner.label for owner in entry.owners if owner.id != student.id]
    if others:
        doubt = f"{path} shows another student's handout: that of {', '.join(others)}."
    elif entry.owners:
        if entry.uploader or not entry.named or held[entry.named.id]:
            return []
        return [f"{path} is this student's handout, named for {entry.named.label}."]
    elif entry.has_code:
        doubt = f"{path} is a handout of another assignment."
    else:
        doubt = f"{path} has lost its handout code."
    return [f"{doubt} It is graded against this student's own numbers."]
