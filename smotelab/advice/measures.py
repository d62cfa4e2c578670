"""Score one fold's predictions, and choose a threshold."""

import math
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from smotelab.advice.labels import Labels

HEADINGS = {
    "average_precision": "avg precision",
    "roc_auc": "ROC AUC",
    "recall": "recall",
    "precision": "precision",
    "balanced_accuracy": "bal accuracy",
    "brier": "Brier",
    "cost": "cost",
}
LOWER_IS_BETTER = ("brier", "cost")


@dataclass(frozen=True)
class Costs:
    false_positive: float
    false_negative: float
    are_given: bool

    @property
    def aim(self) -> str:
        """The measure by which decisions are judged."""
        return "cost" if self.are_given else "balanced_accuracy"


def read_costs(
    false_positive: float | None, false_negative: float | None, labels: Labels
) -> Costs:
    if false_positive is None and false_negative is None:
        # At these costs, the cheapest decisions have the best balanced accuracy.
        share = float(labels.is_positive.mean())
        return Costs(1, (1 - share) / share, are_given=False)
    costs = [1 if cost is None else cost for cost in (false_positive, false_negative)]
    for error, cost in zip(("positive", "negative"), costs, strict=True):
        if not (isinstance(cost, int | float | np.number) and 0 < cost < math.inf):
            raise ValueError(
                f"The cost of a false {error} must be a number above 0, not {cost!r}."
            )
    return Costs(float(costs[0]), float(costs[1]), are_given=True)


def measure(
    y: np.ndarray, score: np.ndarray, flag: np.ndarray, costs: Costs, is_risk: bool
) -> dict[str, float]:
    passed, false_alarms, misses, hits = np.bincount(2 * y + flag, minlength=4).tolist()
    recall = hits / (hits + misses)
    cost = false_alarms * costs.false_positive + misses * costs.false_negative
    with config_context(skip_parameter_validation=True):
        return {
            "average_precision": average_precision_score(y, score),
            "roc_auc": roc_auc_score(y, score),
            "recall": recall,
            "precision": hits / max(hits + false_alarms, 1),
            "balanced_accuracy": (recall + passed / (passed + false_alarms)) / 2,
            "brier": float(np.mean((score - y) ** 2)) if is_risk else math.nan,
            "cost": 1000 * cost / len(y),
        }


def best_threshold(y: np.ndarray, score: np.ndarray, costs: Costs) -> float:
    """The cut that serves the aim best, halfway between two scores.

    Every cut is tried: an even grid would miss the small ones that rare classes need.
    """
    false_alarm_rate, recall, cuts = roc_curve(y, score, drop_intermediate=False)
    weight = 1.0
    if costs.are_given:
        weight = costs.false_negative * y.mean() / costs.false_positive / (1 - y.mean())
    # Rounding lets the highest of equally good cuts win on every processor.
    best = np.argmin(np.round(false_alarm_rate + weight * (1 - recall), 12))
    if best == 0:
        return 1.01 * max(1.0, float(score.max()))  # flags no row
    if best == len(cuts) - 1:
        return min(0.0, float(score.min()))  # flags every row
    return float(cuts[best] + cuts[best + 1]) / 2


def shortened(threshold: float, score: np.ndarray) -> float:
    """Round a threshold as far as it can go while nearly the same rows pass it."""
    flagged = np.count_nonzero(score >= threshold)
    for digits in range(3, 17):
        short = float(f"{threshold:.{digits}g}")
        if abs(np.count_nonzero(score >= short) - flagged) <= flagged / 100:
            return short
    return threshold
