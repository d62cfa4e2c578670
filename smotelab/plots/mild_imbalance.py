"""Figures for lesson 05: a mild ratio, and what matters more than the ratio."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from smotelab.plots import marks
from smotelab.plots.style import GREY, INK, MAJORITY, MINORITY, drawing


def ruler(ratios: Mapping[str, float], warning_level: float) -> None:
    """Named ratios on one scale. The first is the case in hand."""
    alt = (
        f"A scale of imbalance ratios, shaded from {warning_level:g} to 1 upward. "
        + " ".join(f"{name}: {ratio:.3g} to 1." for name, ratio in ratios.items())
    )
    title = "The gym is well short of the usual warning level"
    with drawing(title, alt, size=(7.4, 2.3)) as ax:
        ax.axvspan(warning_level, 150, color="#EAEAEA")
        ax.text(warning_level * 1.06, 0.85, "past the warning level")
        for place, (name, ratio) in enumerate(ratios.items()):
            colour, weight = (GREY, "normal") if place else (INK, "bold")
            ax.plot([ratio, ratio], [0, 0.3], "-o", color=colour, markevery=[1])
            caption = f"{name}\n{ratio:.3g}:1"
            marks.label(ax, (ratio, 0.3), caption, (0, 8), ha="center", weight=weight)
        ticks = [1, 2, 5, 10, 20, 50, 100]
        ax.set(xscale="log", xlim=(1, 150), ylim=(0, 1.05), yticks=[])
        ax.set_xticks(ticks, [f"{tick}:1" for tick in ticks])
        ax.set_xlabel("majority rows for each minority row")
        ax.spines["left"].set_visible(False)


def remedies(scores: pd.DataFrame) -> None:
    """`scores` has a row a run, and a column for the remedy and for each score."""
    runs = scores.groupby("remedy", sort=False)
    means = runs.mean()
    alt = "A panel for each score and a dot for each split. " + " ".join(
        f"Mean {score}: "
        + ", ".join(f"{name} {mean:.2f}" for name, mean in means[score].items())
        + "."
        for score in means
    )
    title = "Resampling trades precision for recall, and ranks no better"
    shared = {"sharex": True, "sharey": True}
    with drawing(title, alt, columns=means.shape[1], size=(9.4, 3.8), **shared) as axes:
        for ax, score in zip(axes, means, strict=True):
            marks.strips(ax, {str(name): run[score] for name, run in runs})
            ax.set_xlabel(score)


def four_tables(tables: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    alt = (
        f"Four scatter plots: {', '.join(tables)}. The second has a far denser "
        "majority, the third has only a sprinkling of rows, and in the fourth the "
        "two classes lie almost on top of each other."
    )
    title = "Three ways to make a table worse, and only one changes the ratio"
    shared = {"sharex": True, "sharey": True}
    with drawing(title, alt, columns=len(tables), size=(10, 3.5), **shared) as panels:
        for ax, (name, (X, y)) in zip(panels, tables.items(), strict=True):
            # Every column carries the same signal, so two averages show all of it.
            view = np.column_stack([half.mean(axis=1) for half in np.hsplit(X, 2)])
            marks.points(ax, view[y == 0], MAJORITY, s=9, label="stay")
            marks.points(ax, view[y == 1], MINORITY, s=12, label="leave")
            ax.set_title(f"{name}\n{np.sum(y == 0):,} and {y.sum()}")
            ax.set(xlabel="mean of first half\nof the columns", xticks=[], yticks=[])
        panels[0].set_ylabel("mean of second half")
        marks.legend(panels[0])


def what_hurts(scores: pd.DataFrame) -> None:
    """`scores` has a row a run, and a column of average precision for each table."""
    alt = "A dot for each run. Mean average precision: " + ", ".join(
        f"{name} {mean:.2f}" for name, mean in scores.mean().items()
    )
    title = "Few rows and overlap spoil the ranking. The ratio does not"
    with drawing(title, alt, size=(7.8, 3.6)) as ax:
        marks.strips(ax, dict(scores.items()))
        ax.set_xlabel("average precision, always on test rows of which 30% leave")
