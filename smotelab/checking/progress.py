"""A learner's progress: where it is kept, and how it is shown.

Format 1 is a folder, `.smotelab/progress-v1`, of empty files named
`<exercise>.tried` and `<exercise>.solved`. Creating an empty file either happens or
does not, so two kernels or a kill cannot damage what is already there.
"""

import html
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from smotelab.checking.exercise import Workbook

FOLDER_VARIABLE = "SMOTELAB_FOLDER"
_MARKER = ".smotelab"

# Marks that a read-only folder would not take still count until the kernel stops.
_unsaved: set[Path] = set()


def learner_folder(start: Path | None = None) -> Path:
    """The nearest folder, at or above `start`, that `smotelab start` set up."""
    if start is None and FOLDER_VARIABLE in os.environ:
        return Path(os.environ[FOLDER_VARIABLE])
    start = (start or Path.cwd()).resolve()
    marked = (at for at in (start, *start.parents) if (at / _MARKER).is_dir())
    return next(marked, start)


def _store(folder: Path) -> Path:
    return folder / _MARKER / "progress-v1"


def record(exercise: str, *, solved: bool) -> None:
    with suppress(OSError):  # a check is worth more than its record
        mark = (
            _store(learner_folder()) / f"{exercise}.{'solved' if solved else 'tried'}"
        )
        _unsaved.add(mark)
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
        _unsaved.discard(mark)


@dataclass(frozen=True, repr=False)
class Progress:
    """Which exercises of some workbooks are solved, and which were only tried."""

    workbooks: Sequence[Workbook]
    solved: frozenset[str]
    tried: frozenset[str]

    @classmethod
    def read(cls, workbooks: Sequence[Workbook], folder: Path) -> "Progress":
        store = _store(folder)
        marks = {*store.glob("*"), *(at for at in _unsaved if at.parent == store)}
        solved = frozenset(mark.stem for mark in marks if mark.suffix == ".solved")
        tried = frozenset(mark.stem for mark in marks if mark.suffix == ".tried")
        return cls(workbooks, solved, tried - solved)

    def _rows(self) -> list[tuple[str, int, int]]:
        return [
            (
                f"{workbook.number} {workbook.title}",
                sum(exercise.name in self.solved for exercise in workbook.exercises),
                len(workbook.exercises),
            )
            for workbook in self.workbooks
        ]

    def _summary(self) -> str:
        _, solved, totals = zip(*self._rows(), strict=True)
        count = f"{sum(solved)} of {sum(totals)} exercises solved."
        for workbook in self.workbooks:
            for exercise in workbook.exercises:
                if exercise.name not in self.solved:
                    verb = "Try again" if exercise.name in self.tried else "Next"
                    where = f"exercises/{workbook.lesson}.ipynb"
                    return f"{count} {verb}: {exercise.name}, in {where}."
        return f"{count} Well done."

    def __repr__(self) -> str:
        width = max(len(title) for title, _, _ in self._rows())
        lines = [
            f"{title:<{width}}  {solved:>2}/{total:<2}  {'#' * solved:.<{total}}"
            for title, solved, total in self._rows()
        ]
        return "\n".join([*lines, "", self._summary()])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><td style="text-align:left">{html.escape(title)}</td>'
            f'<td style="text-align:left;color:#009E73">{"●" * solved:○<{total}}</td>'
            f"<td>{solved} of {total}</td></tr>"
            for title, solved, total in self._rows()
        )
        return f"<table>{rows}</table><p>{html.escape(self._summary())}</p>"
