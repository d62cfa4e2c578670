"""Figures for lesson 06: what balancing leaves of a million pump readings."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from smotelab.datasets.extreme_imbalance import ROUTINES
from smotelab.plots import marks
from smotelab.plots.style import INK, MAJORITY, MINORITY, PALE, drawing

_MARKS_A_LINE = 50


def what_survives(n_normal: int, n_faults: int) -> None:
    """The rows that undersampling keeps and discards, as a grid of marks."""
    n_marks = round(n_normal / n_faults)
    line, column = np.divmod(np.arange(n_marks + 1), _MARKS_A_LINE)
    grid = np.column_stack([column, -line])
    title = f"Undersampling to 1:1 keeps one normal reading in {n_marks:,}"
    alt = (
        f"A grid of marks, each for {n_faults:,} readings. One is the faults, one is "
        f"the normal readings kept, and the other {n_marks - 1:,} are discarded."
    )
    with drawing(title, alt, size=(7.4, 3.9)) as ax:
        marks.points(ax, grid[0], MINORITY, label="faults", s=60)
        marks.points(ax, grid[1], MAJORITY, label="normal, kept", s=60, alpha=1)
        look = {"color": PALE, "s": 36, "alpha": 1}
        marks.points(ax, grid[2:], MAJORITY, label="normal, discarded", **look)
        ax.set_title(f"Each mark stands for {n_faults:,} readings")
        ax.set_axis_off()
        marks.legend(ax)


def three_forests(
    X: np.ndarray,
    y: np.ndarray,
    training_rows: Mapping[str, np.ndarray],
    forests: Mapping[str, Any],
) -> None:
    title = "A forest trained without the routines predicts that they are faults"
    alt = (
        "Three panels of training rows, shaded where each forest predicts a fault. "
        "With all rows, four small groups of routine readings among the faults are "
        "not shaded. After undersampling, those groups are gone and their places are "
        "shaded. With the routines added again, their places are not shaded."
    )
    with drawing(title, alt, columns=3, size=(9.6, 4), sharey=True) as panels:
        for ax, (name, rows) in zip(panels, training_rows.items(), strict=True):
            ax.set(xlim=(-0.5, 5.5), ylim=(-0.5, 5.5))
            marks.flagged_region(ax, forests[name])
            shown, is_fault = X[rows], y[rows] == 1
            marks.points(ax, shown[~is_fault], MAJORITY, label="normal", s=7)
            marks.points(ax, shown[is_fault], MINORITY, label="fault", s=18)
            rings = {"s": 520, "facecolors": "none", "edgecolors": INK, "zorder": 5}
            places = np.array(list(ROUTINES.values()))
            ax.scatter(
                places[:, 0], places[:, 1], label="where a routine lies", **rings
            )
            ax.set(title=f"{name} ({len(rows):,})", xlabel="vibration (scaled)")
        panels[0].set_ylabel("pressure change (scaled)")
        panels[0].fill([], [], color="#F8DCC6", label="fault predicted")
        marks.legend(panels[0])
