"""Figures for lesson 08: one synthetic tumour, and where others land."""

import numpy as np

from smotelab.plots import marks
from smotelab.plots.marks import spell_row
from smotelab.plots.style import GREY, INK, MINORITY, SYNTHETIC, drawing


def arrow_and_dot(
    x: np.ndarray, neighbour: np.ndarray, new: np.ndarray, reversed_row: np.ndarray
) -> None:
    title = "The correct step goes toward the neighbour, not away from it"
    alt = (
        "Irregularity against size. An arrow runs from the parent toward the neighbour "
        f"and stops at the new row, {spell_row(new)}. A grey arrow of the same length "
        f"runs the opposite way, to {spell_row(reversed_row)}."
    )
    rows = {"parent": x, "neighbour": neighbour, "new row": new}
    rows["reversed: wrong"] = reversed_row
    start, end, right, wrong = (row[[0, -1]] for row in rows.values())
    with drawing(title, alt) as ax:
        marks.segments(ax, start, end, linestyle="--")
        marks.arrow(ax, start, right, INK)
        marks.arrow(ax, start, wrong, GREY)
        marks.points(ax, [start, end], MINORITY, label="malignant", s=150, zorder=6)
        marks.points(ax, right, SYNTHETIC, s=150, zorder=6)
        for name, row in rows.items():
            marks.label(ax, row[[0, -1]], f"{name}\n{spell_row(row)}", (8, 6))
        ax.update_datalim([wrong + (wrong - start) / 3, end + (end - start) / 2])
        ax.margins(y=0.12)
        ax.set(xlabel="size (cm)", ylabel="irregularity")
        marks.legend(ax)


def strays(
    X: np.ndarray, y: np.ndarray, synthetic: np.ndarray, is_stray: np.ndarray
) -> None:
    """The synthetic rows whose nearest real row is a majority row."""
    title = "Some synthetic malignant rows lie among benign tumours"
    alt = (
        "Concavity against radius. Benign tumours fill the lower left, and lines of "
        f"synthetic rows join {y.sum()} malignant ones. {is_stray.sum()} synthetic "
        "rows are circled, where those lines enter the benign region."
    )
    with drawing(title, alt, size=(7.4, 5)) as ax:
        marks.classes(ax, X, y, synthetic, names=("benign", "malignant"))
        rings = {"s": 62, "facecolors": "none", "edgecolors": INK, "linewidths": 0.8}
        ax.scatter(*synthetic[is_stray].T, label="stray", zorder=3, **rings)
        ax.set(xlabel="radius (scaled)", ylabel="concavity (scaled)")
        marks.legend(ax)
