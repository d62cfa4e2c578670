"""What every kind of exercise has in common."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from smotelab.checking.plain import WrongForm
from smotelab.checking.probes import Probe, Report, run_probe
from smotelab.checking.verdict import Verdict

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Mistake:
    """A wrong solution, and the sentence that explains it without giving the answer.

    `name` is a short phrase for the class report. `credit` is its score, 0 to 1.
    """

    name: str
    solution: Callable
    message: str
    credit: float = 0.0

    def verdict(self, **fields: Any) -> Verdict:
        return Verdict("incorrect", self.credit, fill(self.message, fields), self.name)


def fill(template: str, parameters: Parameters) -> str:
    """Fill in `{fields}`. Without parameters, braces are ordinary characters."""
    text = inspect.cleandoc(template)
    return text.format(**parameters) if parameters else text


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """One definition, from which a workbook, its solution and homework are rendered.

    Raise `revision` when the meaning changes, so that old homework is refused
    rather than graded against another question.
    """

    name: str
    title: str
    prompt: str
    hints: Sequence[str]
    explanation: str  # shown with a right answer: what to take from it
    revision: int = 1

    @property
    def variable(self) -> str:
        """The name under which a notebook holds the answer."""
        return self.name.replace("-", "_")

    @abstractmethod
    def parameters(self, seed: int | None = None) -> Parameters:
        """Plain data that fixes one variant. No seed gives the practice workbook's."""

    def fields(self, parameters: Parameters) -> Parameters:
        """The values that the prompt, hints and messages may mention."""
        return {}

    def question(self, parameters: Parameters) -> str:
        """The prompt, as Markdown."""
        return fill(self.prompt, self.fields(parameters))

    @abstractmethod
    def starter_code(self, parameters: Parameters) -> str:
        """The cell that a learner begins with. It expects NumPy as `np`."""

    @abstractmethod
    def solution_code(self, parameters: Parameters) -> str:
        """That cell, solved."""

    def key(self, parameters: Parameters) -> Any:
        """Expected values, as plain data, where they can be stored ahead of time."""
        return None

    @abstractmethod
    def probe(self, parameters: Parameters) -> Probe:
        """The first step of judging: see `probes.py`."""

    def score(self, parameters: Parameters, key: Any, report: Report) -> Verdict:
        """The second step: a verdict from the probe's report and nothing else."""
        if report.get("blank"):
            return self._unattempted()
        if "form" in report:
            return Verdict("incorrect", 0.0, str(report["form"]))
        if "crash" in report:
            return Verdict("crashed", 0.0, str(report["crash"]))
        try:
            with np.errstate(all="ignore"):
                return self._score(parameters, key, report)
        except WrongForm as problem:
            return Verdict("incorrect", 0.0, str(problem))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            # A review cannot foresee every shape that a wrong result may take.
            message = "The result does not have the form that the prompt asks for."
            return Verdict("incorrect", 0.0, message)

    def judge(self, answer: Any, parameters: Parameters) -> Verdict:
        """Both steps, in this process."""
        report = run_probe(self.probe(parameters), answer)
        return self.score(parameters, self.key(parameters), report)

    @abstractmethod
    def _score(self, parameters: Parameters, key: Any, report: Report) -> Verdict: ...

    def _correct(self, parameters: Parameters) -> Verdict:
        return Verdict("correct", 1.0, fill(self.explanation, self.fields(parameters)))

    def _unattempted(self) -> Verdict:
        return Verdict("unattempted", 0.0, "Replace the `...` with your answer.")


@dataclass(frozen=True, kw_only=True)
class Workbook:
    """A lesson's exercises, in order. `lesson` is its file name without the suffix."""

    lesson: str
    title: str
    introduction: str
    minutes: int  # an estimate
    exercises: Sequence[Exercise]

    @property
    def number(self) -> str:
        return self.lesson[:2]


def named_mistake(mistakes: Sequence[Mistake], finding: str) -> Verdict:
    """The verdict for a review's finding: a mistake's name, or its own sentence."""
    for mistake in mistakes:
        if mistake.name == finding:
            return mistake.verdict()
    return Verdict("incorrect", 0.0, finding)
