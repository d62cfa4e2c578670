"""The two figures of `compare`: how each remedy ranks, and how honest its risks are."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve

from smotelab.plots.style import PALE, REMEDIES, drawing

_LINES = {
    "tuned threshold": "none",  # its curve is that of "nothing"
    "undersampling": "--",
    "oversampling": ":",
    "SMOTE + undersampling": "--",
}


def plot_comparison(
    actual: pd.Series,
    scores: pd.DataFrame,
    table: pd.DataFrame,
    *,
    title: str,
    are_risks: bool,
) -> None:
    """`scores` has a column for each fitted model, and `table` a row a remedy."""
    alt = (
        "Precision against recall for each remedy, with a marker where each decides. "
        f"Average precision runs from {table['average_precision'].min():.2f} to "
        f"{table['average_precision'].max():.2f}."
    )
    if are_risks:
        alt += (
            " Beside it, the share of positive rows against the predicted risk. The "
            f"Brier score runs from {table['brier'].min():.2f} to "
            f"{table['brier'].max():.2f}."
        )
    size = (9.5 if are_risks else 7.5, 4.8)
    with drawing(title, alt, columns=1 + are_risks, size=size, squeeze=False) as (
        axes,
    ):
        _draw_ranking(axes[0], actual, scores, table)
        if are_risks:
            _draw_reliability(axes[1], actual, scores)
        figure = axes[0].figure
        figure.legend(loc="outside lower center", ncols=4, fontsize=10, handlelength=3)


def _look(remedy: str) -> dict[str, Any]:
    (color, marker), linestyle = REMEDIES[remedy], _LINES.get(remedy, "-")
    return {"color": color, "linestyle": linestyle, "marker": marker, "linewidth": 1.5}


def _draw_ranking(
    axes: Any, actual: pd.Series, scores: pd.DataFrame, table: pd.DataFrame
) -> None:
    for remedy in scores.columns[::-1]:  # the baseline last, and so on top
        precision, recall, _ = precision_recall_curve(
            actual, scores[remedy], drop_intermediate=True
        )
        style = _look(remedy) | {"marker": ""}
        # Until the first hit, precision is a spike that says nothing.
        precision[recall == 0] = precision[recall > 0][-1]
        axes.plot(recall, precision, drawstyle="steps-post", **style)
    for remedy, row in table.iterrows():
        axes.plot(
            row["recall"],
            row["precision"],
            label=remedy,
            markersize=15 if remedy == "tuned threshold" else 9,
            markeredgecolor="white",
            zorder=4 if remedy == "tuned threshold" else 3,
            **_look(remedy),
        )
    axes.axhline(actual.mean(), color=PALE, zorder=0, label="chance")
    axes.set(
        title="Higher curves rank better; markers are decisions",
        xlabel="recall",
        ylabel="precision",
        xlim=(-0.03, 1.03),
        ylim=(-0.03, 1.03),
    )


def _draw_reliability(axes: Any, actual: pd.Series, risks: pd.DataFrame) -> None:
    axes.plot([0, 1], [0, 1], color=PALE, linestyle="--", zorder=0)
    for remedy in risks.columns[::-1]:
        # Bins of equal width, since bins of equal size would all sit near zero.
        bins = np.minimum(risks[remedy] * 8, 7).astype(int)
        rows = pd.DataFrame({"risk": risks[remedy], "share": actual}).groupby(bins)
        points = rows.mean()[rows.size() >= 10]
        axes.plot(points["risk"], points["share"], markersize=5, **_look(remedy))
    axes.set(
        title="Below the diagonal, risks are overstated",
        xlabel="predicted risk",
        ylabel="share that is positive",
        xlim=(-0.03, 1.03),
        ylim=(-0.03, 1.03),
    )
