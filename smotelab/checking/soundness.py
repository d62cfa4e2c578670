"""Test an exercise with its own solution and mistakes, to find its author's errors."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from smotelab.checking.calculation import Calculation
from smotelab.checking.choice import Choice
from smotelab.checking.estimator import Estimator
from smotelab.checking.exercise import Exercise, Parameters, UnexpectedForm
from smotelab.checking.function import Function
from smotelab.checking.lab import Lab
from smotelab.checking.probes import run_probe
from smotelab.checking.templates import fill, unfilled_field

_MOST_DRAWS = 20


def _known_answers(
    exercise: Exercise, parameters: Parameters, key: Any
) -> Iterator[tuple[str | None, Any]]:
    """The solution, with None for a name, and then each known mistake."""
    if isinstance(exercise, Calculation):
        yield None, key["expected"]
        yield from key["mistakes"].items()
    elif isinstance(exercise, Choice):
        yield None, key
        wrong = [letter for letter in exercise.options(parameters) if letter != key]
        yield from zip(wrong, wrong, strict=True)
    elif isinstance(exercise, Function):
        yield None, exercise.solution
        # `partial` hides the code. Otherwise the starter of a find-the-bug exercise
        # would be recognised, and judged as not attempted.
        yield from (
            (known.name, partial(known.solution)) for known in exercise.mistakes
        )
    elif isinstance(exercise, Lab):
        yield None, exercise.answer_by(exercise.solution, parameters)
        for known in exercise.mistakes:
            yield known.name, exercise.answer_by(known.solution, parameters)
    elif isinstance(exercise, Estimator):
        yield None, exercise.solution()
        yield from ((known.name, known.solution()) for known in exercise.mistakes)


def fault_in(exercise: Exercise, parameters: Parameters) -> str | None:
    """What is wrong with a variant, such as "accepts the mistake 'x'.", or None."""
    key, probe = exercise.key(parameters), exercise.probe(parameters)
    texts = [exercise.question(parameters)]
    texts += [fill(hint, exercise.fields(parameters)) for hint in exercise.hints]
    for mistake, answer in _known_answers(exercise, parameters, key):
        verdict = exercise.score(parameters, key, run_probe(probe, answer))
        if verdict.status == "unjudged":
            return f"cannot judge the mistake {mistake!r}: {verdict.message}"
        if mistake is None and not verdict:
            return f"refuses its solution: {verdict.message}"
        if mistake is not None and verdict:
            return f"accepts the mistake {mistake!r}."
        if isinstance(verdict, UnexpectedForm):
            return f"fails while it judges the mistake {mistake!r}."
        texts.append(verdict.message)
    if field := next(filter(None, map(unfilled_field, texts)), None):
        return f"has {field} in its text, but no number of that name."
    return None


def fresh_variant(exercise: Exercise, seeds: Iterable[int]) -> tuple[int, Parameters]:
    """The first of `seeds` whose variant has no fault, and its parameters.

    A variant with the same numbers as the workbook is used only if no other is found.
    """
    fault, usable = None, None
    for seed in islice(seeds, _MOST_DRAWS):
        try:
            parameters = exercise.parameters(seed)
            fault = fault_in(exercise, parameters)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise ValueError(f"Exercise {exercise.name!r} failed: {problem}") from error
        if fault is None:
            usable = seed, parameters
            # Avoid the workbook's own numbers, whose answer is published. A choice with
            # no numbers may keep the workbook's order: avoiding it would make one
            # letter less likely to be right.
            fields = exercise.fields(parameters)
            if not fields or fields != exercise.fields(exercise.parameters()):
                break
    if usable is None:
        raise ValueError(f"Exercise {exercise.name!r} {fault}")
    return usable
