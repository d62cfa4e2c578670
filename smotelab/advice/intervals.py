"""A confidence interval for a cross-validated difference."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def paired_interval(
    differences: ArrayLike,
    *,
    n_comparisons: int = 1,
    confidence: float = 0.95,
    test_to_train: float | None = None,
) -> Interval:
    """The mean of fold-by-fold differences between two methods, with its interval.

    `test_to_train` is validation rows per training row. The default, 1 / (k - 1),
    fits one round of k folds; with repeated folds, pass it yourself.

    >>> [round(end, 3) for end in paired_interval([0.01, 0.02, 0.03, 0.04, 0.05])]
    [0.03, 0.001, 0.059]
    """
    values = np.asarray(differences, dtype=float)
    if values.ndim != 1 or len(values) < 2:
        raise ValueError("An interval needs one difference from each of 2+ folds.")
    if n_comparisons < 1 or not 0 < confidence < 1:
        raise ValueError("n_comparisons must be 1 or more, and confidence in 0 to 1.")
    n_folds = len(values)
    if test_to_train is None:
        test_to_train = 1 / (n_folds - 1)

    # Folds share training rows, so they agree more than fresh samples would.
    # Nadeau and Bengio add test_to_train to the usual 1 / n.
    standard_error = values.std(ddof=1) * np.sqrt(1 / n_folds + test_to_train)
    # Each comparison is one more chance of a false discovery. The Bonferroni
    # correction divides the error rate by the number of comparisons.
    alpha = (1 - confidence) / n_comparisons
    margin = float(stats.t.isf(alpha / 2, df=n_folds - 1) * standard_error)
    mean = float(values.mean())
    return Interval(mean, mean - margin, mean + margin)
