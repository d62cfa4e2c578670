"""The assignment folder: what was set, and each student's numbers."""

import hmac
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from smotelab.homework.catalogue import Item, course_items, private_items
from smotelab.homework.roster import Student

FORMAT = 1
MANIFEST = "assignment.json"
_CODE = re.compile(r"HW(?:-[0-9A-F]{4}){3}")

# For each exercise's name, one student's "parameters" and "key".
Variants = dict[str, dict[str, Any]]


def codes_in(texts: Iterable[str]) -> list[str]:
    """The handout codes that some text shows, in order."""
    return list(dict.fromkeys(code for text in texts for code in _CODE.findall(text)))


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one or the new one."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        version = stored["format"]
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged. Restore it from a backup.") from None
    if version != FORMAT:
        raise ValueError(
            f"{path} has format {version}, and this smotelab reads format {FORMAT}. "
            "Upgrade smotelab."
        )
    return stored


def versioned(**content: Any) -> bytes:
    return json.dumps({"format": FORMAT, **content}, indent=1).encode()


@dataclass
class Assignment:
    folder: Path
    title: str
    secret: str
    names: list[str]  # as typed
    items: list[Item]
    students: list[Student]

    @property
    def out_of(self) -> float:
        return sum(item.points for item in self.items)

    def _digest(self, *words: str) -> bytes:
        return hmac.digest(self.secret.encode(), json.dumps(words).encode(), "sha256")

    def seed(self, *words: str) -> int:
        return int.from_bytes(self._digest("seed", *words)[:7])

    def code(self, student: Student) -> str:
        """What a handout shows, so that its owner is found however it is edited."""
        return "HW-" + self._digest("code", student.id)[:6].hex("-", 2).upper()

    @cached_property
    def owners(self) -> dict[str, Student]:
        return {self.code(student): student for student in self.students}

    def key_file(self, student: Student) -> Path:
        return self.folder / "keys" / f"{student.file_stem}.json"

    def variants(self, student: Student) -> Variants:
        return read_versioned(self.key_file(student))["exercises"]

    def save(self) -> None:
        exercises = []
        copies: dict[Path, str] = {}
        for item in self.items:
            entry: dict[str, Any] = {
                "name": item.name,
                "revision": item.exercise.revision,
                "variable": item.exercise.variable,
                "points": item.points,
            }
            if item.file:
                entry["file"] = _relative(item.file, self.folder.resolve())
                copy = f"keys/private-{len(copies) + 1}.py"
                entry["copy"] = copies.setdefault(item.file, copy)
                write_whole(self.folder / entry["copy"], item.file.read_bytes())
            exercises.append(entry)
        students = [asdict(student) for student in self.students]
        manifest = versioned(
            title=self.title, names=self.names, exercises=exercises, students=students
        )
        write_whole(self.folder / MANIFEST, manifest)

    @classmethod
    def load(cls, folder: Path) -> "Assignment":
        if not (folder / MANIFEST).is_file():
            raise ValueError(
                f"{folder} is not an assignment folder: it has no {MANIFEST}. Give "
                "the folder that `smotelab assign --out` wrote."
            )
        stored = read_versioned(folder / MANIFEST)
        return cls(
            folder,
            stored["title"],
            secret_file(folder).read_text(encoding="utf-8").strip(),
            stored["names"],
            _items(folder, stored["exercises"]),
            [Student(**student) for student in stored["students"]],
        )


def secret_file(folder: Path) -> Path:
    return folder / "keys" / "secret.txt"


def _relative(file: Path, folder: Path) -> str:
    """A path that still leads to `file` when it and `folder` are moved together."""
    if file.anchor != folder.anchor:
        return file.as_posix()
    return Path(os.path.relpath(file, folder)).as_posix()


def _items(folder: Path, entries: Sequence[dict[str, Any]]) -> list[Item]:
    """Today's definitions of the stored exercises, if they still mean the same."""
    course, private = course_items(), cache(private_items)
    items, changed = [], []
    for entry in entries:
        name, known = entry["name"], course
        if "file" in entry:
            original = folder.resolve() / entry["file"]
            known = private(original if original.is_file() else folder / entry["copy"])
        if name not in known:
            changed.append(f"{name!r} no longer exists")
            continue
        item = known[name]
        if item.exercise.revision != entry["revision"]:
            changed.append(
                f"{name!r} was set at revision {entry['revision']} and is now at "
                f"revision {item.exercise.revision}"
            )
        elif item.exercise.variable != entry["variable"]:
            changed.append(f"{name!r} no longer asks for `{entry['variable']}`")
        items.append(Item(item.exercise, item.workbook, item.file, entry["points"]))
    if changed:
        raise ValueError(
            f"An exercise has changed since {folder} was handed out: "
            f"{'; '.join(changed)}. Use the version of smotelab, or of your exercise "
            "file, that set it."
        )
    return items
