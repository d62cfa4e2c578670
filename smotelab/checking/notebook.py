"""Write exercises as a notebook: a workbook, a review, an exam or a handout.

The cells are plain dictionaries. nbformat would validate each one, which doubles the
time needed to write a class's handouts.
"""

import json
from collections.abc import Sequence
from typing import Any

from smotelab.checking.cell_code import followed_by
from smotelab.checking.exercise import Exercise, Parameters
from smotelab.checking.templates import fill
from smotelab.checking.written import Written

Cell = dict[str, Any]
Notebook = dict[str, Any]

_WRITE_HERE = "*Double-click here, and write your answer below this line.*\n\n"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def text_cell(name: str, text: str) -> Cell:
    lines = text.splitlines(keepends=True)
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": lines}


def code_cell(name: str, code: str, tags: Sequence[str] = ()) -> Cell:
    return text_cell(name, code) | {
        "cell_type": "code",
        "metadata": {"tags": list(tags)} if tags else {},
        "execution_count": None,
        "outputs": [],
    }


def source_of(cell: Cell) -> str:
    """A cell's text. A notebook may store it as one string or as a list of lines."""
    return "".join(cell["source"])


def exercise_cells(
    exercise: Exercise,
    parameters: Parameters,
    heading: str,
    *,
    call: str | None = None,
    solved: bool = False,
    name: str | None = None,
) -> list[Cell]:
    """The question's cell and the answer's, which ends with `call` or `check`."""
    name = name or exercise.name
    write = exercise.solution_code if solved else exercise.starter_code
    call = call or f'check("{exercise.name}", {exercise.variable})'
    question = f"## {heading}\n\n{exercise.question(parameters)}"
    if isinstance(exercise, Written):
        model_answer = f"**A good answer**\n\n{fill(exercise.explanation, parameters)}"
        answer = text_cell(name, model_answer if solved else _WRITE_HERE)
    else:
        answer = code_cell(name, followed_by(write(parameters), call))
    return [text_cell(f"{name}-question", question), answer]


def new_notebook(cells: Sequence[Cell], **about: Any) -> Notebook:
    """`about` is kept in the metadata. Its `kind` names the tab in JupyterLab."""
    metadata = {"kernelspec": _KERNEL, "smotelab": about}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def to_bytes(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    # A lone surrogate (half of an emoji) is not valid UTF-8, so write it as an escape.
    return text.encode(errors="backslashreplace")
