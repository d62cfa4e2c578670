"""The figures of `compare`: two for the analyst, and two for the data's owner."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

from smotelab.plots.style import GREY, INK, PALE, PURPLE, REMEDIES, drawing

_PHONE_SIZE = (4.6, 3.8)  # its text can be read on a screen 360 pixels wide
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
    are_probabilities: bool,
) -> None:
    """`scores` has a column for each fitted model; `table`, a row for each remedy."""
    alt = (
        "Precision against recall for each remedy, with a marker where each decides. "
        f"Average precision runs from {table['average_precision'].min():.2f} to "
        f"{table['average_precision'].max():.2f}."
    )
    if are_probabilities:
        alt += (
            " Beside it, the share of positive rows against the predicted "
            f"probability. The Brier score runs from {table['brier'].min():.2f} to "
            f"{table['brier'].max():.2f}."
        )
    size = (9.5 if are_probabilities else 7.5, 4.8)
    with drawing(
        title, alt, columns=1 + are_probabilities, size=size, squeeze=False
    ) as (axes,):
        _draw_ranking(axes[0], actual, scores, table)
        if are_probabilities:
            _draw_reliability(axes[1], actual, scores)
        figure = axes[0].figure
        figure.legend(loc="outside lower center", ncols=4, fontsize=10, handlelength=3)


def _look(remedy: str) -> dict[str, Any]:
    (color, marker), linestyle = REMEDIES[remedy], _LINES.get(remedy, "-")
    return {"color": color, "linestyle": linestyle, "marker": marker, "linewidth": 1.5}


def _draw_ranking(
    axes: Any, actual: pd.Series, scores: pd.DataFrame, table: pd.DataFrame
) -> None:
    for remedy in scores.columns[::-1]:  # the baseline is drawn last, on top
        precision, recall, _ = precision_recall_curve(
            actual, scores[remedy], drop_intermediate=True
        )
        style = _look(remedy) | {"marker": ""}
        # Precision has no meaning until the first true positive, so draw it level.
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


def _draw_reliability(
    axes: Any, actual: pd.Series, probabilities: pd.DataFrame
) -> None:
    axes.plot([0, 1], [0, 1], color=PALE, linestyle="--", zorder=0)
    for remedy in probabilities.columns[::-1]:
        # Use bins of equal width. Bins with equal numbers of rows would all be near 0.
        bins = np.minimum(probabilities[remedy] * 8, 7).astype(int)
        rows = pd.DataFrame(
            {"predicted": probabilities[remedy], "share": actual}
        ).groupby(bins)
        points = rows.mean()[rows.size() >= 10]
        axes.plot(points["predicted"], points["share"], markersize=5, **_look(remedy))
    axes.set(
        title="Below the diagonal, probabilities are too high",
        xlabel="predicted probability",
        ylabel="share that is positive",
        xlim=(-0.03, 1.03),
        ylim=(-0.03, 1.03),
    )


def found_by_effort(actual: pd.Series, scores: pd.Series, threshold: float) -> None:
    """The share of positive rows found, against the share of all rows flagged."""
    false_alarm_rate, recall, _ = roc_curve(actual, scores)
    flagged = recall * actual.mean() + false_alarm_rate * (1 - actual.mean())
    is_flagged = scores >= threshold
    chosen = is_flagged.mean(), is_flagged[actual == 1].mean()
    title = "Flag more cases, and you find more"
    alt = (
        "The share of real cases found, against the share of all cases flagged. A "
        f"marker shows the threshold, which flags about {chosen[0]:.0%} of all cases."
    )
    with drawing(title, alt, size=_PHONE_SIZE) as ax:
        ax.plot(flagged, recall, color=INK, label="the model")
        ax.plot([0, 1], [0, 1], color=GREY, linestyle="--", label="at random")
        ax.plot(*chosen, "D", color=PURPLE, markersize=9, label="the threshold")
        _finish_for_owner(ax, "share of all cases flagged", "share of real cases found")


def calibration(actual: pd.Series, scores: pd.Series) -> None:
    n_bins = int(np.clip(actual.sum() // 10, 3, 10))
    real, predicted = calibration_curve(
        actual, scores, n_bins=n_bins, strategy="quantile"
    )
    title = "Near the line, scores are probabilities"
    alt = (
        "The share of real cases against the mean score, in bands of equal size. In "
        f"the highest band the mean score is {predicted[-1]:.0%}, and "
        f"{real[-1]:.0%} are real."
    )
    top = max(predicted.max(), real.max())
    with drawing(title, alt, size=_PHONE_SIZE) as ax:
        ax.plot(predicted, real, "o-", color=INK, label="the model")
        ax.plot(
            [0, top], [0, top], color=GREY, linestyle="--", label="exact probabilities"
        )
        _finish_for_owner(ax, "mean score in a band of cases", "share that is real")


def _finish_for_owner(ax: Any, xlabel: str, ylabel: str) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="lower right")
