"""One sitting of an exam: answers are saved with no feedback, and scored once.

Format 1 is a folder, `.smotelab/exams-v1/<sitting>`. It has `<exercise>.json` for the
last answer checked, and `result.json` once the exam is handed in.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smotelab.checking import Exercise, Verdict
from smotelab.checking.exercise import Parameters
from smotelab.checking.form import GoodForm, check_form
from smotelab.checking.probes import value_probe
from smotelab.checking.verdict import Note, message_html
from smotelab.saving import write_whole
from smotelab.study import journal
from smotelab.study.folder import HIDDEN, Link
from smotelab.study.route import lesson_link
from smotelab.study.set_up import seed_of, version_of
from smotelab.workbook import EXERCISES
from smotelab.workbook.exams import EXAMS

_UNANSWERED = {"right": False, "answer": "", "message": "You gave no answer."}


@dataclass(frozen=True, repr=False)
class ExamResult:
    """The score, and for each mistake what went wrong and what to reread."""

    folder: Path
    exam: str
    questions: list[dict[str, Any]]
    n_asked: int

    @property
    def score(self) -> int:
        return sum(question["right"] for question in self.questions)

    def _paragraphs(
        self, link: Callable[[Link], str], text: Callable[[str], str]
    ) -> list[str]:
        paragraphs = [f"You got {self.score} of {len(self.questions)} right."]
        if len(self.questions) < self.n_asked:
            paragraphs.append(
                f"The exam had {self.n_asked} questions. Those that an upgrade changed "
                "before you answered them do not count."
            )
        for question in self.questions:
            if not question["right"]:
                heading = f"Question {question['number']}"
                said = question["answer"] and f"You answered: {question['answer']}"
                lines = filter(None, [heading, said, question["message"]])
                reread = link(lesson_link(question["lesson"]))
                paragraphs.append(text("\n".join(lines)) + f"\nReread {reread}")
        again = (
            "The score is final, but `check`, `hint` and `solution` now work in this "
            "notebook. To sit the exam again with other numbers, run "
            f'`exam("{self.exam}")`.'
        )
        return [*paragraphs, text(again)]

    def __repr__(self) -> str:
        return "\n\n".join(self._paragraphs(str, str))

    def _repr_html_(self) -> str:
        score, *rest = self._paragraphs(
            lambda link: link.html(self.folder), message_html
        )
        style = "white-space:pre-wrap;max-width:46em;margin:0.8em 0"
        body = "".join(f'<p style="{style}">{paragraph}</p>' for paragraph in rest)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><h3>{score}</h3>{body}</div>'
        )


class ExamPaper:
    def __init__(self, folder: Path, sitting: str, versions: Mapping[str, str]) -> None:
        self._folder, self._sitting, self._versions = folder, sitting, versions
        self._exam = sitting.split("-")[1]
        self._store = folder / HIDDEN / "exams-v1" / sitting
        self._result = self._store / "result.json"

    @property
    def is_handed_in(self) -> bool:
        return self._result.exists()

    def take(
        self, exercise: Exercise, parameters: Parameters, answer: Any, verdict: Verdict
    ) -> Verdict:
        """Save the verdict, and say only whether the answer could be read."""
        path = self._answer_file(exercise.name)
        if verdict.status == "unattempted":
            path.unlink(missing_ok=True)
            return verdict
        entry = {
            "right": bool(verdict),
            "answer": exercise.answer_text(
                parameters, value_probe(answer).get("value")
            ),
            "message": verdict.message,
        }
        write_whole(path, json.dumps(entry).encode())
        journal.record(self._folder, self._exam, "begun", self._sitting)
        if verdict.status == "crashed":
            return verdict
        form = check_form(answer, **exercise.form(parameters))
        if not isinstance(form, GoodForm):
            return Verdict(
                "unjudged", 0.0, f"Your answer has the wrong form. {form.text}"
            )
        message = "Your answer is saved. You can change it until you hand in."
        return Verdict("unjudged", 0.0, message)

    def _answer_file(self, name: str) -> Path:
        return self._store / f"{name}.json"

    def _questions(self) -> list[dict[str, Any]]:
        """Each question that counts, with its saved answer."""
        lessons = {
            name: place.lesson
            for place in EXAMS[self._exam].places
            for name in place.exercises
        }
        questions = []
        for number, (name, version) in enumerate(self._versions.items(), start=1):
            path, exercise = self._answer_file(name), EXERCISES.get(name)
            if path.exists():
                entry = json.loads(path.read_bytes())
            elif exercise and version == version_of(exercise, seed_of(version)):
                entry = _UNANSWERED
            else:  # an upgrade changed it before it was answered
                continue
            about = {"number": number, "name": name}
            questions.append(about | {"lesson": lessons.get(name, "00")} | entry)
        return questions

    def status(self) -> Note:
        blank = [
            str(question["number"])
            for question in self._questions()
            if not self._answer_file(question["name"]).exists()
        ]
        state = "Every question has an answer."
        if blank:
            state = f"Questions with no answer yet: {', '.join(blank)}."
        return Note(
            "Not handed in",
            f"{state} An answer counts once you have run its cell. To hand in, change "
            "`False` to `True` and run this cell again.",
        )

    def hand_in(self) -> ExamResult:
        if not self.is_handed_in:
            questions = self._questions()
            for question in questions:
                what: journal.What = "right" if question["right"] else "wrong"
                journal.record(self._folder, question["name"], what, self._sitting)
            journal.record(self._folder, self._exam, "finished", self._sitting)
            write_whole(self._result, json.dumps(questions, indent=1).encode())
        questions = json.loads(self._result.read_bytes())
        return ExamResult(self._folder, self._exam, questions, len(self._versions))
