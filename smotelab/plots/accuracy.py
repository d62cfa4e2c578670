"""Figures for lesson 01: what accuracy hides, and the scores that show it."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import FormatStrFormatter
from numpy.typing import ArrayLike

from smotelab.plots import marks
from smotelab.plots.style import BLUE, INK, MAJORITY, MINORITY, ORANGE, PALE, drawing

_OUTCOMES = [
    ["true negatives", "false positives"],
    ["false negatives", "true positives"],
]


def card_holders(defaulted: np.ndarray, rules: Mapping[str, np.ndarray]) -> None:
    """A grid of 100 card holders for each rule, with a ring on those that it flags."""
    captions = [
        f"{name}: {np.mean(flags == defaulted):.0%} accurate,\n"
        f"finds {np.sum(flags * defaulted)} of {defaulted.sum()} defaulters"
        for name, flags in rules.items()
    ]
    alt = "Grids of 100 card holders, with rings around those flagged. " + " ".join(
        caption.replace("\n", " ") + "." for caption in captions
    )
    seats = np.column_stack(np.divmod(np.arange(len(defaulted)), 10))
    title = "The more accurate rule is the one that finds nobody"
    with drawing(title, alt, columns=len(rules), size=(7.6, 4.4)) as panels:
        for ax, flags, caption in zip(panels, rules.values(), captions, strict=True):
            marks.points(ax, seats[defaulted == 0], MAJORITY, label="paid", s=55)
            marks.points(ax, seats[defaulted == 1], MINORITY, label="defaulted")
            ring = {"s": 330, "facecolor": "none", "edgecolor": INK, "linewidth": 1.5}
            ax.scatter(*seats[flags == 1].T, label="flagged", **ring)
            ax.set(title=caption, aspect="equal", xlim=(-0.7, 9.7), ylim=(-0.7, 9.7))
            ax.set_axis_off()
        marks.legend(panels[0])


def row_and_column(matrix: np.ndarray) -> None:
    """The confusion matrix's row for recall, and its column for precision."""
    (_, false_positives), (missed, found) = matrix
    n_flagged = found + false_positives
    views = {
        f"recall = {found} of {found + missed} defaulters": ((-0.5, 0.5), 2, 1),
        f"precision = {found} of {n_flagged} flagged": ((0.5, -0.5), 1, 2),
    }
    alt = (
        "The confusion matrix, twice. In the first the bottom row is outlined, and in "
        f"the second the right-hand column: {', and '.join(views)}."
    )
    title = "Recall uses a row of the matrix, and precision uses a column"
    with drawing(title, alt, columns=2, size=(8.6, 3.5)) as panels:
        for ax, (caption, outline) in zip(panels, views.items(), strict=True):
            for (row, column), count in np.ndenumerate(matrix):
                fill = "#F8DCC6" if row == column == 1 else "white"
                corner = (column - 0.5, row - 0.5)
                ax.add_patch(Rectangle(corner, 1, 1, facecolor=fill, edgecolor=PALE))
                ax.text(column, row, str(count), ha="center", size=20, weight="bold")
                ax.text(column, row + 0.27, _OUTCOMES[row][column], ha="center")
            ax.add_patch(Rectangle(*outline, fill=False, lw=3, clip_on=False, zorder=5))
            ax.set_xticks([0, 1], ["not flagged", "flagged"])
            ax.set_yticks([0, 1], ["paid", "defaulted"])
            ax.set(title=caption, xlim=(-0.5, 1.5), ylim=(1.5, -0.5), frame_on=False)
            ax.set(xlabel="predicted label", ylabel="true label")
            ax.tick_params(length=0)


def risks(y: ArrayLike, probability: np.ndarray, thresholds: Sequence[float]) -> None:
    """The predicted probabilities of each class, with the thresholds."""
    old = np.asarray(y) == 1
    alt = (
        "A strip of predicted probabilities for each class, on a log scale. Old "
        "abalone are far to the right of most younger ones. "
    ) + " ".join(
        f"{np.sum(probability[old] > threshold)} of {old.sum()} are above {threshold}."
        for threshold in thresholds
    )
    height = old + np.random.default_rng(0).uniform(-0.3, 0.3, len(old))
    title = "Old abalone get higher probabilities, but rarely above 0.5"
    with drawing(title, alt, size=(8, 3.7)) as ax:
        spots = np.column_stack([np.maximum(probability, 1e-4), height])
        marks.points(ax, spots[~old], MAJORITY, s=9)
        marks.points(ax, spots[old], MINORITY)
        for threshold in thresholds:
            ax.axvline(threshold, color=INK, linestyle="--", linewidth=1.5)
            marks.label(
                ax, (threshold, 1.45), f"threshold {threshold}", (-5, 0), ha="right"
            )
        ax.set(xscale="log", xlim=(8e-5, 1.2), ylim=(-0.45, 1.65))
        ax.set_xlabel(
            "predicted probability of being old (log scale: each step is × 10)"
        )
        ax.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        ax.set_yticks([0, 1], ["younger", "old"])


def who_is_flagged(matrices: Mapping[str, np.ndarray]) -> None:
    """The flagged rows of each test set, split into true and false positives."""
    false_positives, found = np.array([matrix[:, 1] for matrix in matrices.values()]).T
    alt = "A bar of flagged abalone for each test set. " + " ".join(
        f"With {name}, {right} are old and {wrong} are false positives."
        for name, right, wrong in zip(matrices, found, false_positives, strict=True)
    )
    title = "A balanced test set hides most of the false positives"
    with drawing(title, alt, size=(8, 2.9)) as ax:
        names = list(matrices)
        ax.barh(names, found, 0.6, color=ORANGE, label="old: true positives")
        rest = ax.barh(
            names,
            false_positives,
            0.6,
            found,
            color=BLUE,
            label="younger: false positives",
        )
        shares = found / (found + false_positives)
        ax.bar_label(rest, [f"precision {share:.2f}" for share in shares], padding=5)
        ax.set_xlabel("abalone flagged by the same model")
        ax.margins(x=0.25)
        ax.invert_yaxis()
        marks.legend(ax)
