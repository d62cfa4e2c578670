"""The README's figure is the one that lesson 03 stores."""

import base64

import nbformat

from tools.workbooks import ROOT

README_FIGURE = ROOT / "docs/smote.png"


def stored_figure() -> bytes:
    lesson = nbformat.read(ROOT / "notebooks/03_smote_step_by_step.ipynb", as_version=4)
    cell = next(cell for cell in lesson.cells if "draw.few_and_many" in cell.source)
    return base64.b64decode(cell.outputs[0].data["image/png"])
