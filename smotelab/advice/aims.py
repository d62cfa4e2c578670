"""The user's aim, such as lowest cost: how to score it and choose its threshold."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from smotelab.advice.wording import amount

HEADINGS = {
    "average_precision": "avg precision",
    "roc_auc": "ROC AUC",
    "recall": "recall",
    "precision": "precision",
    "balanced_accuracy": "bal accuracy",
    "brier": "Brier",
    "cost": "cost per 1,000",
    "flagged": "flagged",
}
RANKING = "average_precision"
LOWER_IS_BETTER = ("brier", "cost")


class Counts(NamedTuple):
    """A confusion matrix."""

    passed: float  # true negatives
    false_alarms: float  # false positives
    missed: float  # false negatives
    found: float  # true positives

    @classmethod
    def of(cls, y: np.ndarray, is_flagged: np.ndarray) -> "Counts":
        return cls(*np.bincount(2 * y + is_flagged, minlength=4).tolist())


@dataclass(frozen=True)
class DecisionAim:
    name: str  # "balanced_accuracy", "cost", "budget" or "min_precision"
    cost_false_positive: float
    cost_false_negative: float
    limit: float = math.nan  # the budget, or the minimum precision

    @property
    def measure(self) -> str:
        """The measure by which decisions are judged."""
        return self.name if self.name in HEADINGS else "recall"

    def __str__(self) -> str:
        return {
            "balanced_accuracy": "the highest balanced accuracy",
            "cost": f"the lowest total cost, at {self.costs}",
            "budget": f"the highest recall with at most {100 * self.limit:g}% of rows "
            "flagged",
            "min_precision": "the highest recall with a precision of at least "
            f"{100 * self.limit:g}%",
        }[self.name]

    @property
    def costs(self) -> str:
        return (
            f"{amount(self.cost_false_positive)} for a false alarm and "
            f"{amount(self.cost_false_negative)} for a miss"
        )

    def score_decisions(self, counts: Counts) -> dict[str, float]:
        passed, false_alarms, missed, found = counts
        recall = found / (found + missed)
        cost = self.cost_false_positive * false_alarms
        cost += self.cost_false_negative * missed
        return {
            "recall": recall,
            "precision": found / (found + false_alarms) if found else 0.0,
            "balanced_accuracy": (recall + passed / (passed + false_alarms)) / 2,
            "cost": 1000 * cost / sum(counts),
            "flagged": (found + false_alarms) / sum(counts),
        }

    def without_model(self, class_sizes: np.ndarray) -> dict[str, Counts]:
        """The policies that need no model, among those that the aim allows."""
        shares = {"flag nobody": 0.0}
        if self.name == "budget":
            shares[f"flag {100 * self.limit:g}% at random"] = self.limit
        elif (
            self.name != "min_precision"
            or class_sizes[1] >= self.limit * class_sizes.sum()
        ):
            shares["flag everybody"] = 1.0
        return {
            policy: Counts(*np.outer(class_sizes, [1 - share, share]).ravel().tolist())
            for policy, share in shares.items()
        }

    def threshold(self, y: np.ndarray, score: np.ndarray) -> float:
        """The threshold that should serve the aim best, halfway between two scores.

        Every score is tried. An evenly spaced grid would miss the very small thresholds
        that a rare class can need.
        """
        with config_context(skip_parameter_validation=True):
            false_alarm_rate, recall, thresholds = roc_curve(
                y, score, drop_intermediate=False
            )
        false_alarms = np.rint(false_alarm_rate * np.sum(y == 0))
        best = self._best(false_alarms, found=np.rint(recall * y.sum()))
        if best == 0:
            return 1.01 * max(1.0, float(score.max()))  # flags no row
        if best == len(thresholds) - 1:
            return min(0.0, float(score.min()))  # flags every row
        return float(thresholds[best] + thresholds[best + 1]) / 2

    def _best(self, false_alarms: np.ndarray, found: np.ndarray) -> int:
        """The index of the best threshold. Index 0 is the highest threshold."""
        flagged = false_alarms + found
        if self.name == "budget":
            return int(np.flatnonzero(flagged <= self.limit * flagged[-1])[-1])
        if self.name == "min_precision":
            # Aim one standard error above the minimum. With no margin, the precision
            # on new rows would be below the minimum about half of the time.
            margin = np.sqrt(flagged * self.limit * (1 - self.limit))
            return int(np.argmax(found * (found >= self.limit * flagged + margin)))
        weight = self.cost_false_negative / self.cost_false_positive
        # Rounded, so that ties are the same on every processor.
        cost = np.round(false_alarms - weight * found, 9)
        lowest = np.argmin(cost)
        # The lowest cost is partly noise. Take the middle one of the thresholds whose
        # cost is within half a standard error of it: that does better on new rows.
        variance = abs(false_alarms - false_alarms[lowest])
        variance += weight**2 * abs(found - found[lowest])
        near_best = np.flatnonzero(cost - cost[lowest] <= np.sqrt(variance) / 2)
        return int(near_best[len(near_best) // 2])


def read_aim(
    y: np.ndarray,
    cost_false_positive: float | None,
    cost_false_negative: float | None,
    budget: float | None,
    min_precision: float | None,
) -> DecisionAim:
    costs = {"positive": cost_false_positive, "negative": cost_false_negative}
    has_costs = any(cost is not None for cost in costs.values())
    if has_costs + (budget is not None) + (min_precision is not None) > 1:
        raise ValueError("Give only one aim: costs, a budget or a least precision.")
    for error, cost in costs.items():
        if cost is not None and not _is_positive_and_below(cost, math.inf):
            raise ValueError(
                f"The cost of a false {error} must be a number above 0, not {cost!r}."
            )
    if has_costs:
        return DecisionAim(
            "cost", float(cost_false_positive or 1), float(cost_false_negative or 1)
        )
    # At this cost of a miss, the lowest total cost is the best balanced accuracy.
    balancing_cost = float(np.sum(y == 0) / y.sum())
    for name, limit in [("budget", budget), ("min_precision", min_precision)]:
        if limit is None:
            continue
        if not _is_positive_and_below(limit, 1):
            raise ValueError(
                f"{name} must be a share above 0 and below 1, such as 0.2 for 20%, "
                f"not {limit!r}."
            )
        return DecisionAim(name, 1, balancing_cost, float(limit))
    return DecisionAim("balanced_accuracy", 1, balancing_cost)


def _is_positive_and_below(value: object, end: float) -> bool:
    return isinstance(value, int | float | np.number) and bool(0 < value < end)


def score_ranking(y: np.ndarray, score: np.ndarray, is_probability: bool) -> dict:
    with config_context(skip_parameter_validation=True):
        return {
            "average_precision": average_precision_score(y, score),
            "roc_auc": roc_auc_score(y, score),
            "brier": float(np.mean((score - y) ** 2)) if is_probability else math.nan,
        }


def shortened(threshold: float, score: np.ndarray) -> float:
    """Round a threshold to the fewest digits (3 or more) that flag the same rows."""
    flagged = np.count_nonzero(score >= threshold)
    for digits in range(3, 17):
        short = float(f"{threshold:.{digits}g}")
        if np.count_nonzero(score >= short) == flagged:
            return short
    return threshold
