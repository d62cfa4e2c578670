"""Figures for lesson 14: predicted risks against what happens."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from smotelab.plots import marks
from smotelab.plots.style import AMBER, GREY, INK, REMEDIES, drawing

# What `calibration_curve` returns: shares that burst, and mean predicted risks.
Curves = Mapping[str, tuple[np.ndarray, np.ndarray]]


def _diagonal(ax: Axes, reach: float) -> None:
    ax.plot([0, reach], [0, reach], ":", color=GREY, linewidth=1.5, label="calibrated")


def too_high(curves: Curves) -> None:
    alt = (
        "Reliability curves. The plain model follows the diagonal. Undersampling, "
        "SMOTE and class weights lie together far below it: of the pipes that they "
        "rate above 80%, about a fifth burst."
    )
    title = "All three remedies promise bursts that never come"
    with drawing(title, alt, size=(8, 4.2)) as ax:
        for name, (burst, risk) in curves.items():
            colour, marker = REMEDIES[name]
            ax.plot(risk, burst, c=colour, marker=marker, ms=5, lw=1.3, label=name)
        _diagonal(ax, 0.4)
        ax.set(xlabel="predicted risk", ylabel="share that burst", xlim=(0, 1))
        marks.legend(ax, columns=5)


def repaired(true_risk: np.ndarray, raw: np.ndarray, corrected: np.ndarray) -> None:
    alt = (
        "True against predicted risk, a dot for each pipe. The undersampled model's "
        "dots curve far below the diagonal. After correction they lie along it."
    )
    shown = slice(1_500)
    title = "The correction brings the risks back to the truth"
    with drawing(title, alt, columns=2, size=(8, 4.2), sharey=True) as panels:
        stages = {"undersampled": (raw, AMBER), "then corrected": (corrected, INK)}
        for ax, (name, (risk, colour)) in zip(panels, stages.items(), strict=True):
            ax.scatter(
                risk[shown], true_risk[shown], s=9, color=colour, alpha=0.5, lw=0
            )
            _diagonal(ax, 1)
            ax.set(title=name, xlabel="predicted risk", xlim=(0, 1), ylim=(0, 1))
        panels[0].set_ylabel("true risk")
        marks.legend(panels[0])


def two_repairs(curves: Curves) -> None:
    alt = (
        "Three reliability curves for a forest after SMOTE. Raw, it is far below the "
        "diagonal. With the prior correction it is above. Recalibrated, it is close."
    )
    title = "For this forest the formula overshoots, and recalibration works"
    with drawing(title, alt, columns=3, size=(8.6, 3.6), sharey=True) as panels:
        for ax, (name, (burst, risk)) in zip(panels, curves.items(), strict=True):
            ax.plot(risk, burst, marker="o", markersize=5, linewidth=1.3)
            _diagonal(ax, 0.18)
            ax.set(title=name, xlabel="predicted risk")
        panels[0].set_xlabel("predicted risk (a wider scale)")
        panels[0].set_ylabel("share that burst")
        marks.legend(panels[0])


def bills(millions: Mapping[str, float]) -> None:
    alt = "Bars of cost. " + " ".join(f"{n}: £{m:.2f}m." for n, m in millions.items())
    title = "Inflated risks cost more than having no model"
    with drawing(title, alt, size=(7, 3.2)) as ax:
        marks.bars(ax, millions, "£{:.2f}m")
        ax.set_xlabel("the winter's bill (millions of pounds)")
