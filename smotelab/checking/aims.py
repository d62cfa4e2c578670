"""The metrics by which a lab can be scored."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

Needs = Literal["decisions", "scores", "probabilities", "classes"]


@dataclass(frozen=True)
class Aim:
    """A metric, and the kind of prediction that it `needs`.

    `measure(y, predicted)` returns the score. If `column` is set, that column's values
    are passed as a third argument.
    """

    name: str
    needs: Needs
    measure: Callable[..., float]
    best: float = 1  # the score of perfect predictions
    column: str | None = None  # of `X_new`, such as each row's cost
    budget: int | None = None  # the most rows that decisions may flag
    values: np.ndarray | None = field(default=None, compare=False)  # from `for_rows`

    def for_rows(self, X_new: Any) -> "Aim":
        """A copy whose `measure` takes two arguments, for these rows of `X_new`."""
        if self.column is None:
            return self
        values = X_new[self.column].to_numpy()
        return replace(
            self,
            measure=lambda y, predicted: self.measure(y, predicted, values),
            column=None,
            values=values,
        )

    def baseline(self, y: np.ndarray) -> float:
        """The best score that needs no model."""
        if self.needs == "classes":
            constants = list(np.unique(y))
        elif self.needs == "decisions":
            constants = [0] if self.budget else [0, 1]
        else:
            constants = [y.mean()]
        scores = [self.measure(y, np.full(len(y), value)) for value in constants]
        # Add the mean score of flagging `budget` rows without a model: the first rows,
        # then the next ones, and so on.
        if self.budget:
            first = (np.arange(len(y)) < self.budget).astype(int)
            starts = range(0, len(y), self.budget)
            unranked = [self.measure(y, np.roll(first, start)) for start in starts]
            scores.append(float(np.mean(unranked)))
            if self.values is not None:  # and of flagging the most valuable rows
                place = np.argsort(np.argsort(-self.values, kind="stable"))
                scores.append(self.measure(y, (place < self.budget).astype(int)))
        return min(scores, key=lambda score: abs(score - self.best))


def _metric(name: str) -> Callable[[np.ndarray, np.ndarray], float]:
    def measure(y: np.ndarray, predicted: np.ndarray) -> float:
        from sklearn import metrics  # imported late, so that `check` loads quickly

        return float(getattr(metrics, name)(y, predicted))

    return measure


BALANCED_ACCURACY = Aim(
    "balanced accuracy", "decisions", _metric("balanced_accuracy_score")
)
MACRO_RECALL = Aim("macro recall", "classes", _metric("balanced_accuracy_score"))
F1 = Aim("F1 score", "decisions", _metric("f1_score"))
ROC_AUC = Aim("ROC AUC", "scores", _metric("roc_auc_score"))
AVERAGE_PRECISION = Aim(
    "average precision", "scores", _metric("average_precision_score")
)
BRIER_SCORE = Aim("Brier score", "probabilities", _metric("brier_score_loss"), best=0)


def average_cost(*, false_positive: float, false_negative: float) -> Aim:
    """The total cost of the errors, divided by the number of rows."""

    def measure(y: np.ndarray, predicted: np.ndarray) -> float:
        costs = np.where(y == 1, false_negative, false_positive)
        return float(np.mean(costs * (predicted != y)))

    return Aim("average cost per row", "decisions", measure, best=0)


def value_found(column: str, *, budget: int) -> Aim:
    """The value of the flagged positive rows, as a share of the highest possible.

    With positive rows worth 60, 30 and 10 and a budget of 2, the highest possible is
    90. Flagging the rows worth 60 and 10 scores 70 / 90.
    """

    def measure(y: np.ndarray, predicted: np.ndarray, value: np.ndarray) -> float:
        positive_value = y * value
        return float(
            positive_value @ predicted / np.sort(positive_value)[-budget:].sum()
        )

    name = "share of the best possible value"
    return Aim(name, "decisions", measure, column=column, budget=budget)
