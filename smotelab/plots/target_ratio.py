"""Figures for lesson 07: what a target ratio does to the loss and to the odds."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from smotelab.formulas import undersampling_loss
from smotelab.plots import marks
from smotelab.plots.style import GREY, INK, PURPLE, drawing


def loss_by_ratio(n_majority: int, n_minority: int, marked: Sequence[int]) -> None:
    ratios = range(1, n_majority // n_minority + 1)
    losses = [undersampling_loss(n_majority, n_minority, r) for r in ratios]
    names = " and ".join(f"r = {r}" for r in marked)
    alt = (
        f"The loss falls in a straight line, from {losses[0]:.0%} at r = 1 to zero at "
        f"r = {ratios[-1]}. The dots for {names} almost touch, at the very top."
    )
    with drawing("A small r loses almost as much as balance does", alt) as ax:
        ax.plot(ratios, losses)
        for place, ratio in enumerate(marked):
            at = (ratio, losses[ratio - 1])
            ax.scatter(*at, color=PURPLE, s=55, zorder=3)
            pointer = {"arrowprops": {"arrowstyle": "-", "color": GREY}, "va": "center"}
            text = f"r = {ratio}: {at[1]:.2%}"
            marks.label(ax, at, text, (70, 10 - 15 * place), **pointer)
        ax.set(xlabel="r: legitimate payments kept for each fraud", ylim=(0, 1.08))
        ax.set_ylabel("share of legitimate payments discarded")
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.grid()


def inflated_risks(from_all: np.ndarray, from_sample: np.ndarray, times: float) -> None:
    def inflate(risk: np.ndarray | float) -> np.ndarray | float:
        return times * risk / (times * risk + 1 - risk)

    example = 0.03
    alt = (
        "Each payment's risk from the undersampled model, against its risk from the "
        "model trained on all rows. The dots lie far above the diagonal, along the "
        f"curve for odds multiplied by {times:.0f}, which takes {example:.0%} to "
        f"{inflate(example):.0%}."
    )
    with drawing("Undersampling raises the risk of every payment", alt) as ax:
        risks = np.linspace(0, 1, 500)
        ax.scatter(from_all, from_sample, s=14, color=PURPLE, lw=0, label="a payment")
        ax.plot(risks, inflate(risks), color=INK, lw=1.2, label=f"odds × {times:.0f}")
        ax.plot(risks, risks, color=GREY, ls="--", lw=1.2, label="no change")
        at = (example, inflate(example))
        ax.scatter(*at, color=INK, zorder=3)
        marks.label(ax, at, f"{at[0]:.0%} becomes {at[1]:.0%}", (24, -4))
        ax.set(xlabel="risk, trained on all rows", ylabel="risk, trained on the sample")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
        marks.legend(ax)
