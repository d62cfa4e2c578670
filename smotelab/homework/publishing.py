"""Replace a set of files so that an interruption cannot leave half of them changed.

They are written to a draft folder, which one rename declares complete. Only then are
they moved into place, and the next run finishes the move if this one does not.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

_DRAFT, _COMPLETE = ".grading-draft", ".grading-complete"


def publish(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for name, content in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
            if (folder / name).exists():
                # Excel on Windows locks what it has open. Fail while nothing is moved.
                (folder / name).open("ab").close()
        draft.rename(folder / _COMPLETE)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    finish_publishing(folder)


def finish_publishing(folder: Path) -> None:
    complete = folder / _COMPLETE
    if complete.exists():
        for path in [at for at in complete.rglob("*") if at.is_file()]:
            target = folder / path.relative_to(complete)
            target.parent.mkdir(exist_ok=True)
            path.replace(target)
        shutil.rmtree(complete)
