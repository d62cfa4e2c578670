"""One student's notebook."""

import json
import re

import numpy as np

from smotelab.checking import Calculation, Choice, Estimator, Exercise, Function
from smotelab.checking.exercise import Parameters
from smotelab.checking.listing import followed_by
from smotelab.homework.assignment import Assignment, Variants
from smotelab.homework.roster import Student
from smotelab.homework.tables import spell_points

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FORMAT = {"nbformat": 4, "nbformat_minor": 5}
_INSTRUCTIONS = """\
Each student has their own numbers, so work in this copy and hand it in as an \
`.ipynb` file.

- Run the next cell first. Then answer in each question's cell, under the name that \
it gives.
- `check_form` tells you whether an answer can be graded. It does not know whether \
the answer is right.
- Your cells are run again from the top for grading, with no network, no files of \
yours and no `input()`. Before you hand in, restart the kernel and run all cells."""


def _as_text(text: str) -> str:
    """Text that Markdown, HTML and MathJax all leave alone."""
    line = " ".join(text.split()).replace("$", "\N{FULLWIDTH DOLLAR SIGN}")
    return re.sub(r"[\\`*\[\]<>&#~|]|\b_|_\b", lambda at: f"&#{ord(at[0])};", line)


def _form(exercise: Exercise, parameters: Parameters, key: object) -> str:
    """The arguments of `check_form`. They say no more than the question does."""
    if isinstance(exercise, Calculation) and isinstance(key, dict):
        return f", shape={np.shape(key['expected'])}"
    if isinstance(exercise, Choice):
        return f", options={len(exercise.options(parameters))}"
    if isinstance(exercise, Function):
        names = exercise.solution.__code__.co_varnames
        taken = names[: exercise.solution.__code__.co_argcount]
        return f", takes={list(taken)}".replace("'", '"')
    return ", estimator=True" * isinstance(exercise, Estimator)


def _cell(kind: str, source: str, name: str) -> dict[str, object]:
    """Plain JSON: nbformat would validate each cell, doubling the time to assign."""
    unrun = {"execution_count": None, "outputs": ()} if kind == "code" else {}
    lines = source.splitlines(keepends=True)
    return {"cell_type": kind, "id": name, "metadata": {}, "source": lines, **unrun}


def points_text(points: float) -> str:
    return f"{spell_points(points)} point{'s' * (points != 1)}"


def render(assignment: Assignment, student: Student, variants: Variants) -> str:
    code = assignment.code(student)
    opening = (
        f"# {_as_text(assignment.title)}\n\n"
        f"This copy belongs to **{_as_text(student.label)}**. Its handout code is "
        f"{code}: leave that in place.\n\n{_INSTRUCTIONS}"
    )
    set_up = (
        f"# Handout {code}\nimport numpy as np\n\n"
        "from smotelab.homework import check_form"
    )
    cells = [
        _cell("markdown", opening, "title"),
        _cell("code", set_up, "set-up"),
    ]
    for number, item in enumerate(assignment.items, start=1):
        exercise, variant = item.exercise, variants[item.name]
        parameters = variant["parameters"]
        heading = f"## {number}. {exercise.title} ({points_text(item.points)})"
        question = f"{heading}\n\n{exercise.question(parameters)}"
        starter = exercise.starter_code(parameters)
        form = _form(exercise, parameters, variant["key"])
        answer = followed_by(starter, f"check_form({exercise.variable}{form})")
        cells.append(_cell("markdown", question, f"question-{number}"))
        cells.append(_cell("code", answer, f"answer-{number}"))
    notebook = {"cells": cells, "metadata": {"kernelspec": _KERNEL}, **_FORMAT}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
