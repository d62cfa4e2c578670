"""The learner's own copy of the course.

`.smotelab/manifest-v1.json` maps each file's path to the fingerprint of the version
that was handed out. A file is replaced only while it still has that fingerprint.
"""

import json
import os
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

DEFAULT_FOLDER = "smotelab-course"
FIRST_LESSON = "notebooks/00_start_here.ipynb"
MANIFEST = Path(".smotelab", "manifest-v1.json")

_PACKAGE = Path(__file__).parent
# A wheel carries the course inside the package, and a checkout has it alongside.
SOURCE = (
    _PACKAGE / "course_files"
    if (_PACKAGE / "course_files").is_dir()
    else _PACKAGE.parent
)


@dataclass
class Delivery:
    """What `copy_course` did with each file."""

    folder: Path
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    current: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # changed by the learner
    outdated: list[str] = field(default_factory=list)  # kept, though ours changed too

    def __str__(self) -> str:
        counts = {
            "added": self.added,
            "updated": self.updated,
            "kept with your changes": self.kept,
        }
        done = [f"{len(names)} {what}" for what, names in counts.items() if names]
        lines = [
            f"Your course is in {self.folder}",
            f"Files: {', '.join(done) or 'all up to date'}.",
        ]
        if self.outdated:
            lines.append(
                "To get the newer version of these, rename yours and start again:"
            )
            lines += [f"  {name}" for name in self.outdated]
        return "\n".join(lines)


def default_folder() -> Path:
    """The course that the working directory lies in, or else ./smotelab-course."""
    here = Path.cwd()
    courses = (at for at in (here, *here.parents) if (at / MANIFEST).is_file())
    return next(courses, here / DEFAULT_FOLDER)


def course_files(source: Path = SOURCE) -> list[str]:
    paths = (
        path.relative_to(source)
        for part in ("notebooks", "exercises")
        for path in (source / part).rglob("*")
        if path.is_file()
    )
    return sorted(
        path.as_posix()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )


def copy_course(folder: Path, source: Path = SOURCE) -> Delivery:
    """Add what is missing and update what is unchanged. The learner's changes stay."""
    names = course_files(source)
    if not names:
        raise FileNotFoundError(
            "This installation has no lessons. Run `smotelab doctor`."
        )
    delivery = Delivery(folder.expanduser().resolve())
    try:
        _deliver(names, source, delivery)
    except OSError as error:
        raise OSError(
            f"Cannot set up the course in {delivery.folder}: {error.strerror} "
            f"({error.filename}). Name another folder: smotelab start DIR"
        ) from None
    return delivery


def _deliver(names: list[str], source: Path, delivery: Delivery) -> None:
    before = _read_manifest(delivery.folder / MANIFEST)
    handed_out = dict(before)
    for name in names:
        content, target = (source / name).read_bytes(), delivery.folder / name
        ours = _fingerprint(content)
        theirs = _fingerprint(target.read_bytes()) if target.is_file() else None
        if theirs == ours:
            delivery.current.append(name)
        elif not os.path.lexists(target):
            _write_whole(target, content)
            delivery.added.append(name)
        elif theirs and theirs == before.get(name):
            _write_whole(target, content)
            delivery.updated.append(name)
        else:
            delivery.kept.append(name)
            if before.get(name) != ours:
                delivery.outdated.append(name)
            continue
        handed_out[name] = ours
    if handed_out != before or not (delivery.folder / MANIFEST).exists():
        _write_whole(
            delivery.folder / MANIFEST, json.dumps(handed_out, indent=1).encode()
        )


def _fingerprint(content: bytes) -> str:
    """A SHA-256 blind to what Jupyter saves into a notebook that was only opened."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # no notebook
        notebook = json.loads(content)
        for key in ("kernelspec", "language_info"):
            notebook["metadata"].pop(key, None)
        content = json.dumps(notebook, sort_keys=True).encode()
    return sha256(content).hexdigest()


def _read_manifest(path: Path) -> dict[str, str]:
    """Without a readable manifest, every file that differs counts as the learner's."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _write_whole(path: Path, content: bytes) -> None:
    """A half-written file would pass for the learner's work, and never be mended."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def trust(names: Iterable[str], source: Path = SOURCE) -> None:
    """Sign our own notebooks, so that Jupyter shows their stored outputs in full.

    A signature vouches for content, not for a path, so it covers the learner's
    identical copy and nothing that anyone else has altered.
    """
    from jupyter_core.paths import jupyter_data_dir
    from nbformat.reader import reads
    from nbformat.sign import NotebookNotary

    with suppress(OSError):  # unsigned, a notebook still opens and runs
        Path(jupyter_data_dir()).mkdir(parents=True, exist_ok=True, mode=0o700)
        notary = NotebookNotary(data_dir=jupyter_data_dir())
        with closing(notary.store):
            for name in names:
                if name.endswith(".ipynb"):
                    notary.sign(reads((source / name).read_text(encoding="utf-8")))
