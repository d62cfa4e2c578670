"""Figures for lesson 02: what dropping rows costs, and what copying them costs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from smotelab.plots import marks
from smotelab.plots.style import GREY, INK, MINORITY, ORANGE, drawing

_NAMES = ("good", "bad")


def _set_stage(ax: Axes) -> None:
    ax.set(xlabel="income spent on rent (%)", ylabel="income spent on debts (%)")
    ax.set(xlim=(12, 54), ylim=(0, 35))


def dropped(X: np.ndarray, y: np.ndarray, kept: np.ndarray) -> None:
    gone = np.delete(X, kept, axis=0)
    alt = (
        f"Scatter plot of rent against debts. {y.sum()} bad customers lie in "
        f"and beside a cloud of good ones. {len(gone)} good customers, from all "
        "over the cloud, are drawn hollow because they were dropped."
    )
    with drawing("Undersampling drops good customers at random", alt) as ax:
        marks.classes(ax, X[kept], y[kept], names=("good, kept", "bad"))
        ax.scatter(*gone.T, facecolor="none", edgecolor=GREY, label="good, dropped")
        _set_stage(ax)
        marks.legend(ax)


def borders(X: np.ndarray, y: np.ndarray, models: Mapping[str, Sequence[Any]]) -> None:
    """For each named batch of models, the line where each one's risk is 0.5."""
    alt = (
        f"Two panels of straight borders over the customers: {' and '.join(models)}. "
        "In the first they form a narrow bundle. In the second they fan out widely."
    )
    title = "The fewer rows stay, the more the model depends on luck"
    with drawing(title, alt, columns=2, size=(8.6, 4.1)) as panels:
        for ax, (name, batch) in zip(panels, models.items(), strict=True):
            marks.classes(ax, X, y, names=_NAMES)
            _set_stage(ax)
            corners = np.meshgrid(ax.get_xlim(), ax.get_ylim())
            for model in batch:
                # A linear model's score is a plane, so four corners fix its border.
                score = model.decision_function(np.reshape(corners, (2, -1)).T)
                look = {"colors": INK, "linewidths": 1, "alpha": 0.45}
                ax.contour(*corners, score.reshape(2, 2), levels=[0], **look)
            ax.plot([], [], color=GREY, linewidth=1, label="one model's border")
            ax.set_title(name)
        marks.legend(panels[0])


def _shade(ax: Axes, tree: Any) -> None:
    """Outline each flagged box. Some are too thin for `marks.flagged_region`."""
    _set_stage(ax)
    nodes = tree.tree_
    waiting = [(0, np.full(2, -10.0), np.full(2, 110.0))]
    while waiting:
        node, low, high = waiting.pop()
        if nodes.children_left[node] >= 0:
            is_cut, cut = np.arange(2) == nodes.feature[node], nodes.threshold[node]
            waiting.append(
                (nodes.children_left[node], low, np.where(is_cut, cut, high))
            )
            waiting.append(
                (nodes.children_right[node], np.where(is_cut, cut, low), high)
            )
        elif nodes.value[node].argmax() == 1:
            box = Rectangle(tuple(low), *(high - low), label="flagged as bad")
            box.set(facecolor="#F8DCC6", edgecolor=ORANGE, linewidth=0.8)
            ax.add_patch(box)


def regions(
    X: np.ndarray, y: np.ndarray, rows: np.ndarray, trees: Sequence[Any]
) -> None:
    """Trees fitted before and after copying. `rows` are the positions after copying."""
    alt = (
        "Two panels. Without copies the tree flags no region. With copies it flags "
        "a corner that holds three bad customers, and a thin sliver for each of the "
        "other two. Each is marked with the number of times that they now appear."
    )
    title = "With copies, the tree draws boxes around individuals"
    names = (f"{y.sum()} bad rows", f"the same {y.sum()}, copied up to {y[rows].sum()}")
    with drawing(title, alt, columns=2, size=(8.6, 4.1)) as panels:
        for ax, tree, name in zip(panels, trees, names, strict=True):
            marks.classes(ax, X, y, names=_NAMES)
            _shade(ax, tree)
            ax.set_title(name)
        for customer, times in zip(X[y == 1], np.bincount(rows)[y == 1], strict=True):
            marks.label(panels[1], customer, f"×{times}", (6, 2), weight="bold")
        marks.legend(panels[0])


def newcomers(tree: Any, new_bad: np.ndarray) -> None:
    caught = tree.predict(new_bad).sum()
    alt = (
        f"{len(new_bad)} new bad customers spread in a wide cloud over the tree's "
        f"boxes. Only {caught} of them fall inside one."
    )
    with drawing("Most new bad customers land outside the boxes", alt) as ax:
        marks.points(ax, new_bad, MINORITY, label="new bad customers")
        _shade(ax, tree)
        marks.legend(ax)


def contest(scores: Mapping[str, pd.DataFrame]) -> None:
    """A panel for each model. Its table has a row a split and a column a remedy."""
    alt = "Dots show ROC AUC on each split. " + " ".join(
        f"Means for the {name}: "
        + ", ".join(f"{remedy} {mean:.2f}" for remedy, mean in table.mean().items())
        + "."
        for name, table in scores.items()
    )
    title = "Which remedy wins depends on the model"
    with drawing(title, alt, rows=2, size=(7.4, 5), sharex=True) as panels:
        for ax, (name, table) in zip(panels, scores.items(), strict=True):
            marks.strips(ax, dict(table.items()))
            ax.set_title(name, loc="left", weight="bold")
        panels[-1].set_xlabel("ROC AUC on the test rows, a dot for each split")
