"""Figures for lesson 09: a class of one, and a class of five cut into folds."""

from collections.abc import Mapping, Sequence

import numpy as np

from smotelab.plots import marks
from smotelab.plots.style import GREY, MINORITY, drawing

Turn = tuple[np.ndarray, np.ndarray]


def batches(X: np.ndarray, y: np.ndarray) -> None:
    alt = (
        f"Moisture against pH. {np.sum(y == 0)} fine batches form one cloud. The "
        "single spoiled batch stands alone, above it and to the right."
    )
    with drawing("One spoiled batch is all that we have", alt, size=(6.6, 4)) as ax:
        marks.classes(ax, X, y, names=("fine", "spoiled"))
        ax.set(xlabel="pH (lower is more acid)", ylabel="moisture (%)")
        marks.legend(ax)


def folds(is_rare: np.ndarray, turns: Mapping[int, Sequence[Turn]]) -> None:
    rare = np.flatnonzero(is_rare)
    title = "The turn with the fewest training rows limits k"
    alt = f"Which of the {len(rare)} rare proteins each turn trains on. " + " ".join(
        f"With {n_folds} folds, the fewest in any turn is "
        f"{min(is_rare[train].sum() for train, _ in splits)}."
        for n_folds, splits in turns.items()
    )
    held_back = {"color": "none", "edgecolors": GREY, "linewidths": 1.2, "s": 170}
    with drawing(title, alt, columns=len(turns), size=(8.6, 3.6)) as panels:
        for ax, (n_folds, splits) in zip(panels, turns.items(), strict=True):
            for turn, (train, _) in enumerate(splits, start=1):
                places = np.array([(at + 1, turn) for at in range(len(rare))])
                used = np.isin(rare, train)
                marks.points(ax, places[used], MINORITY, label="trained on", s=200)
                marks.points(
                    ax, places[~used], MINORITY, label="held back", **held_back
                )
                ax.text(len(rare) + 0.6, turn, f"k ≤ {used.sum() - 1}", va="center")
            ax.set(title=f"{n_folds} folds", xlabel="rare protein", ylabel="turn")
            ax.set(xticks=range(1, len(rare) + 1), yticks=range(1, n_folds + 1))
            ax.set(xlim=(0.4, len(rare) + 1.6), ylim=(max(turns) + 0.6, 0.4))
        marks.legend(panels[0])


def real_rows_help(runs: Mapping[str, Sequence[float]]) -> None:
    alt = "A dot for each split's test ROC AUC. " + " ".join(
        f"{name}: from {min(aucs):.2f} to {max(aucs):.2f}."
        for name, aucs in runs.items()
    )
    with drawing("Real rows help, and copies do not", alt, size=(7.4, 3.6)) as ax:
        marks.strips(ax, runs)
        ax.axvline(0.5, color=GREY, linestyle="--", linewidth=1)
        ax.text(0.495, len(runs) - 0.6, "guessing", ha="right", color=GREY)
        ax.set_xlabel("test ROC AUC (a dot for each split, a bar for the mean)")
