"""The four calls that a learner makes, over any set of workbooks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from smotelab.checking.exercise import Exercise, Workbook, fill
from smotelab.checking.progress import Progress, learner_folder, record
from smotelab.checking.verdict import Note, Verdict


def nearest_name(name: object, known: Iterable[str]) -> str:
    spelled = str(name).strip().lower().replace("_", "-")
    return get_close_matches(spelled, list(known), n=1, cutoff=0)[0]


class Tutor:
    def __init__(self, workbooks: Sequence[Workbook]) -> None:
        self.workbooks = workbooks
        self.exercises = {
            exercise.name: exercise
            for workbook in workbooks
            for exercise in workbook.exercises
        }
        self._hints_given: Counter[str] = Counter()

    def find(self, name: str) -> Exercise:
        if not isinstance(name, str):
            raise ValueError("Give the exercise's name first, in quotes.")
        if name not in self.exercises:
            nearest = nearest_name(name, self.exercises)
            raise ValueError(
                f"No exercise is named {name!r}. Did you mean {nearest!r}?"
            )
        return self.exercises[name]

    def check(self, name: str, answer: Any = ...) -> Verdict:
        """Judge a number, a choice letter, an array, a function or an estimator."""
        exercise = self.find(name)
        verdict = exercise.judge(answer, exercise.parameters())
        if verdict.status != "unattempted":
            record(name, solved=verdict.status == "correct")
        if verdict.status == "incorrect" and not verdict.mistake:
            offer = f'For a nudge, run `hint("{name}")`.'
            return replace(verdict, message=f"{verdict.message} {offer}")
        return verdict

    def hint(self, name: str) -> Note:
        """The next hint for an exercise. After the last, they start again."""
        exercise = self.find(name)
        stage, stages = (
            self._hints_given[name] % len(exercise.hints),
            len(exercise.hints),
        )
        self._hints_given[name] += 1
        text = fill(exercise.hints[stage], exercise.fields(exercise.parameters()))
        if stage + 1 == stages:
            text += f'\nStill stuck? `solution("{name}")` shows a worked answer.'
        return Note(f"Hint {stage + 1} of {stages}", text)

    def solution(self, name: str) -> Note:
        """A worked answer to an exercise. Looking does not mark it as solved."""
        exercise = self.find(name)
        code = exercise.solution_code(exercise.parameters())
        return Note("Solution", "Check it to see the explanation.", code)

    def progress(
        self, folder: str | Path | None = None, *, lesson: int | None = None
    ) -> Progress:
        """What is solved and what to do next, in the course or in one lesson."""
        if folder is not None and not Path(folder).is_dir():
            raise ValueError(f"There is no folder named {str(folder)!r}.")
        shown = [book for book in self.workbooks if lesson in (None, int(book.number))]
        if not shown:
            raise ValueError(f"Lesson {lesson!r} has no workbook.")
        start = None if folder is None else Path(folder)
        return Progress.read(shown, learner_folder(start))
