"""Figures for lesson 18: curves, paired folds and intervals.

Lesson 21 also imports `decisions` from here.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from smotelab.plots import marks
from smotelab.plots.style import GREY, PALE, REMEDIES, drawing

# Curves whose recall differs by less than this, on average, look like one curve.
_VISIBLE_GAP = 0.02
_LOOKS = REMEDIES | {
    "no resampling": REMEDIES["nothing"],
    "lower threshold": REMEDIES["moved threshold"],
    "threshold": REMEDIES["moved threshold"],
}


def _recall_along(curve: np.ndarray, false_positive_rates: np.ndarray) -> np.ndarray:
    in_order = curve[curve[:, 0].argsort()]
    return np.interp(false_positive_rates, in_order[:, 0], in_order[:, 1])


def paper_curves(alone: np.ndarray, with_smote: np.ndarray) -> None:
    """Each curve runs from no resampling, through the levels, to (1, 1)."""
    rates = np.linspace(alone[0, 0], 1, 200)
    gap = np.abs(_recall_along(with_smote, rates) - _recall_along(alone, rates)).mean()
    is_farther = with_smote[1:-1, 0] > alone[1:-1, 0]
    alt = (
        "Two ROC curves on Satimage, for undersampling alone and with SMOTE at 200%. "
        f"Their recall differs by {gap:.3f} on average. SMOTE's point lies farther "
        f"along at {is_farther.sum()} of the {len(is_farther)} levels of undersampling."
    )
    if gap < _VISIBLE_GAP:
        title = "With SMOTE, the trees lie on nearly the same curve"
    else:
        title = "With SMOTE, the trees lie on a different curve"
    lines = {
        "undersampling": ("undersampling alone", alone),
        "SMOTE": ("SMOTE at 200%, then undersampling", with_smote),
    }
    with drawing(title, alt) as ax:
        for remedy, (name, points) in lines.items():
            colour, marker = REMEDIES[remedy]
            ax.plot(
                *points.T, color=colour, marker=marker, label=name, markevery=slice(-1)
            )
        marks.label(ax, alone[0], "no resampling", (9, -3))
        ax.set(xlabel="false positive rate", ylabel="recall", xlim=(0, 1))
        ax.grid()
        marks.legend(ax)


def pairs(without: np.ndarray, with_smote: np.ndarray) -> None:
    """Each fold's score with and without SMOTE, joined by a line."""
    n_better = int(np.sum(with_smote > without))
    alt = (
        f"The areas with and without SMOTE in each of {len(without)} folds, joined in "
        f"pairs. SMOTE is ahead in {n_better} of them."
    )
    title = f"SMOTE is ahead in {n_better} folds of {len(without)}"
    folds = np.arange(1, len(without) + 1)
    with drawing(title, alt, size=(7, 3.4)) as ax:
        ax.hlines(folds, without, with_smote, color=GREY, linewidth=1)
        for remedy, name, areas in (
            ("undersampling", "undersampling alone", without),
            ("SMOTE", "with SMOTE at 200%", with_smote),
        ):
            colour, marker = REMEDIES[remedy]
            ax.scatter(areas, folds, color=colour, marker=marker, label=name, zorder=3)
        ax.set(xlabel="area under the curve", ylabel="fold", yticks=folds)
        ax.invert_yaxis()
        marks.legend(ax)


def intervals(found: Mapping, models: Sequence[str], remedies: Sequence[str]) -> None:
    """`found` maps each (table, model, method) to a gain's (mean, low, high)."""
    found = dict(found)
    n_across = sum(low <= 0 <= high for _, low, high in found.values())
    alt = (
        "A panel for each model, with the gain in average precision on each table and "
        f"its 95% confidence interval. {n_across} of {len(found)} contain zero."
    )
    title = f"{n_across} of {len(found)} intervals for the gain contain zero"
    tables = sorted({table for table, _, _ in found})
    shifts = 0.27 * (np.arange(len(remedies)) - (len(remedies) - 1) / 2)
    rows = np.arange(len(tables))
    with drawing(
        title, alt, columns=len(models), size=(10, 4.6), sharex=True, sharey=True
    ) as panels:
        for ax, model in zip(panels, models, strict=True):
            for row in rows[::2]:
                ax.axhspan(row - 0.5, row + 0.5, color="#F4F4F4", zorder=0)
            ax.axvline(0, color=GREY, linewidth=1)
            for shift, remedy in zip(shifts, remedies, strict=True):
                colour, marker = REMEDIES[remedy]
                mean, low, high = np.array([found[t, model, remedy] for t in tables]).T
                ax.hlines(rows + shift, low, high, color=colour)
                ax.scatter(mean, rows + shift, 28, colour, marker=marker, label=remedy)
            ax.set_title(model)
        panels[0].set_yticks(rows, tables)
        panels[0].set_ylim(len(tables) - 0.5, -0.5)
        for ax in panels:
            ax.set_xlabel("gain in average precision", fontsize=10)
            ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5])
            ax.tick_params(axis="x", labelsize=9)
        marks.legend(panels[0])


def decisions(balanced: pd.DataFrame) -> None:
    """A row for each model, and a column for each method, the baseline first."""
    n_lowest = (balanced.idxmin(axis=1) == balanced.columns[0]).sum()
    alt = (
        "Balanced accuracy for each model and method, averaged over the tables. The "
        f"baseline has the lowest score for {n_lowest} of the {len(balanced)} models."
    )
    title = "A moved threshold and SMOTE both raise balanced accuracy"
    rows = np.arange(len(balanced))
    with drawing(title, alt, size=(8.4, 3.8)) as ax:
        ax.hlines(
            rows, balanced.min(axis=1), balanced.max(axis=1), color=PALE, zorder=0
        )
        shifts = np.linspace(-0.1, 0.1, balanced.shape[1] - 1)
        for shift, remedy in zip([0, *shifts], balanced, strict=True):
            colour, marker = _LOOKS[remedy]
            size = 150 if marker == "*" else 55
            ax.scatter(
                balanced[remedy],
                rows + shift,
                size,
                colour,
                marker=marker,
                label=remedy,
            )
        ax.set_yticks(rows, balanced.index)
        ax.invert_yaxis()
        ax.set_xlabel("balanced accuracy, mean over the tables")
        marks.legend(ax, columns=5)
