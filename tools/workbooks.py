"""Render a workbook's definitions as a notebook, blank or solved."""

from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from smotelab.checking import Workbook
from smotelab.checking.exercise import fill
from smotelab.checking.listing import followed_by

ROOT = Path(__file__).resolve().parent.parent
SET_UP = """\
# Run this cell first, each time that you open the workbook.
import numpy as np

from smotelab import check, hint, progress, solution"""


def lessons() -> list[Path]:
    return sorted((ROOT / "notebooks").glob("*.ipynb"))


def workbook_path(workbook: Workbook, *, solved: bool) -> Path:
    folder = "exercises/solutions" if solved else "exercises"
    return ROOT / folder / f"{workbook.lesson}.ipynb"


def render(workbook: Workbook, *, solved: bool) -> NotebookNode:
    to_lessons = "../../notebooks" if solved else "../notebooks"
    file_name = f"{workbook.lesson}.ipynb"
    opening = (
        f"# {'Solutions' if solved else 'Workbook'} {workbook.number}: {workbook.title}"
        f"\n\n{fill(workbook.introduction, {})}\n\n"
        f"This goes with [lesson {workbook.number}]({to_lessons}/{file_name})"
    )
    if solved:
        opening += f". Try the [blank workbook](../{file_name}) first."
    else:
        opening += (
            f" and takes an estimated {workbook.minutes} minutes. Answer in each "
            "exercise's cell, and run it to be checked."
        )
    cells = [new_markdown_cell(opening, id="title"), new_code_cell(SET_UP, id="set-up")]

    for number, exercise in enumerate(workbook.exercises, start=1):
        name, parameters = exercise.name, exercise.parameters()
        question = f"## {number}. {exercise.title}\n\n{exercise.question(parameters)}"
        write = exercise.solution_code if solved else exercise.starter_code
        code = followed_by(write(parameters), f'check("{name}", {exercise.variable})')
        cells.append(new_markdown_cell(question, id=f"{name}-question"))
        cells.append(new_code_cell(code, id=name))
        if not solved:
            offer = f'# hint("{name}")  # stuck? Remove the first # and run'
            cells.append(new_code_cell(offer, id=f"{name}-hint"))

    if not solved:
        cells.append(new_markdown_cell("## How far you are", id="progress-title"))
        cells.append(
            new_code_cell(f"progress(lesson={int(workbook.number)})", id="progress")
        )
        links = f"Compare your working with the [solutions](solutions/{file_name})"
        later = [path.name for path in lessons() if path.name[:2] > workbook.number]
        if later:
            links += f", then go on to [lesson {later[0][:2]}]({to_lessons}/{later[0]})"
        cells.append(new_markdown_cell(f"{links}.", id="links"))
    return new_notebook(cells=cells)
