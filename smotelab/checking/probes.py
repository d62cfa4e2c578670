"""Probes call an answer and return a report of plain data. They hold no solutions.

A probe is a picklable callable, so homework can run it in a student's process and score
its report in the grader's.
"""

import copy
import dis
import inspect
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from types import CodeType
from typing import Any, cast

import numpy as np

from smotelab.checking.crashes import describe_crash
from smotelab.checking.plain import describe, is_blank, to_plain
from smotelab.checking.reports import (
    CallReport,
    EstimatorReport,
    FunctionReport,
    ModelUse,
    Report,
    ReportT,
    ValueReport,
)

Probe = Callable[[Any], ReportT]

# How each `RecordingClassifier` was used during the current call: see `recorder.py`.
recorded: list[ModelUse] = []


def run_probe(probe: Probe[ReportT], answer: Any) -> ReportT:
    """The probe's report, or a report of the crash. An interrupt still stops it."""
    failure: Report = {"blank": True}
    if answer is not ... and answer is not None:
        try:
            return probe(answer)
        except (Exception, SystemExit) as error:
            failure = {"crash": describe_crash(error, "__main__")}
    return cast(ReportT, failure)  # every kind of report has these fields


def value_probe(answer: Any) -> ValueReport:
    value = to_plain(answer)
    return {"blank": True} if is_blank(value) else {"value": value}


def bytecode_summary(code: CodeType) -> str:
    """A summary of a function's bytecode, ignoring comments, layout and line numbers.

    Comparing it with the starter's shows whether the learner has changed the code, even
    when its source is not available.
    """
    steps = [
        step
        for step in dis.get_instructions(code)
        if step.opcode in dis.hasconst
        or step.opname.startswith(("UNARY", "BINARY"))
        or (step.argval is not None and step.opname != "EXTENDED_ARG")
    ]
    offsets = [step.offset for step in steps]
    words = []
    for step in steps:
        if isinstance(step.argval, CodeType):
            words.append(bytecode_summary(step.argval))
        elif step.opcode in dis.hasconst and step.arg is not None:
            words.append(repr(code.co_consts[step.arg]))  # includes keyword names
        elif step.opcode in dis.hasjrel:  # a jump's target reflects the indentation
            words.append(f"{step.opname} {bisect_left(offsets, step.argval)}")
        else:
            words.append(step.opname if step.argval is None else repr(step.argval))
    return " ".join(words)


def _describe_argument(argument: Any) -> str:
    if hasattr(argument, "shape") and np.size(argument) > 10:
        return f"<{type(argument).__name__} of shape {argument.shape}>"
    data = to_plain(argument)
    if isinstance(data, dict):
        return f"<{type(argument).__name__}>"
    if isinstance(data, int | float):
        return repr(round(data, 10))
    as_text = describe(data)
    return as_text if len(as_text) <= 90 else f"<{type(argument).__name__}>"


def describe_call(name: str, parameters: Sequence[str], arguments: tuple) -> str:
    pairs = zip(parameters, map(_describe_argument, arguments), strict=True)
    return f"`{name}({', '.join(f'{key}={value}' for key, value in pairs)})`"


@dataclass(frozen=True)
class FunctionProbe:
    """Calls a function on a fresh copy of each case."""

    name: str
    parameters: tuple[str, ...]
    cases: Sequence[tuple]

    def form_problem(self, answer: Any) -> str | None:
        """Why `answer` cannot be called as the prompt says, if it cannot."""
        call = f"`{self.name}({', '.join(self.parameters)})`"
        if not callable(answer):
            return f"Pass the function {call} itself, by its name, without calling it."
        try:
            inspect.signature(answer).bind(*self.parameters)
        except (TypeError, ValueError):
            return f"Your function must accept the call {call}."
        return None

    def __call__(self, answer: Any) -> FunctionReport:
        if problem := self.form_problem(answer):
            return {"form": problem}
        code = bytecode_summary(answer.__code__) if inspect.isfunction(answer) else None
        calls = []
        for case in self.cases:
            try:
                calls.append(self._call(answer, case))
            except (Exception, SystemExit) as error:
                crash = describe_crash(error, getattr(answer, "__module__", None))
                call = describe_call(self.name, self.parameters, case)
                crash["text"] += f"\nThe call was {call}."
                return {"crash": crash, "code": code}
        return {"calls": calls, "code": code, "was_run": True}

    def _call(self, answer: Callable, case: tuple) -> CallReport:
        arguments = copy.deepcopy(case)
        recorded.clear()
        with _in_one_process(case), np.errstate(all="ignore"):
            result = answer(*arguments)
        changed = [
            name
            for name, before, after in zip(
                self.parameters, case, arguments, strict=True
            )
            if _was_changed(before, after)
        ]
        return {"result": to_plain(result), "changed": changed, "seen": list(recorded)}


def _was_changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray) and before.dtype.kind != "O":
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    if hasattr(before, "equals"):
        return not before.equals(after)
    return repr(to_plain(before)) != repr(to_plain(after))


def _in_one_process(case: tuple) -> Any:
    """Make joblib ignore `n_jobs`: a model in another process could not be recorded."""
    if not any(hasattr(argument, "fit") for argument in case):
        return nullcontext()
    from joblib import parallel_config

    return parallel_config(backend="sequential")


def estimator_problem(answer: Any) -> str | None:
    """Why `answer` is not a usable estimator, as far as shows without fitting it."""
    from sklearn.pipeline import Pipeline

    for step in _steps(answer):
        if isinstance(step, type):
            name = step.__name__
            return f"`{name}` needs its brackets, to make a step of it: `{name}()`."
        if isinstance(step, list):
            return "Give each step by itself, not in a list."
    if not hasattr(answer, "get_params"):
        return "Pass an estimator, such as the result of `make_pipeline`."
    has_sampler = any(hasattr(step, "fit_resample") for step in _steps(answer))
    if type(answer) is Pipeline and has_sampler:
        return "scikit-learn's pipeline takes no sampler. Use imbalanced-learn's."
    return None


def _steps(estimator: Any) -> list:
    return [step for _, step in getattr(estimator, "steps", [("", estimator)])]


@dataclass(frozen=True)
class EstimatorProbe:
    """Lists an estimator's steps, and shows that a clone of it can be fitted."""

    X: Any
    y: Any

    def __call__(self, answer: Any) -> EstimatorReport:
        from sklearn.base import clone

        if problem := estimator_problem(answer):
            return {"form": problem}
        steps = [
            (type(step).__name__, to_plain(step.get_params()))
            for step in _steps(answer)
            if hasattr(step, "get_params")
        ]
        try:
            clone(answer).fit(copy.deepcopy(self.X), copy.deepcopy(self.y))
        except Exception as error:
            return {"steps": steps, "crash": describe_crash(error, "__main__")}
        return {"steps": steps, "was_run": True}
