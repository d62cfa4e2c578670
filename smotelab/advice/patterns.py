"""Signs of a leak in a table: copied rows, groups, and one very strong feature."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotelab.advice.columns import FEWEST_FOR_A_PATTERN, Columns
from smotelab.advice.wording import quoted

FEW_DISTINCT_ROWS = 50
SUSPICIOUS_F1 = 0.8  # from one column alone


def row_codes(columns: Collection[np.ndarray], n_rows: int) -> np.ndarray:
    """A number for each distinct row, in order of first appearance."""
    codes = np.zeros(n_rows, dtype=np.int64)
    for values in columns:
        levels = pd.factorize(values, use_na_sentinel=False)[0]
        codes, distinct = pd.factorize(codes * n_rows + levels)
        if len(distinct) == n_rows:
            break
    return codes


def are_copies(columns: Collection[np.ndarray], codes: np.ndarray) -> bool:
    """Whether rows repeat far more than their few possible values would explain."""
    n_rows, n_distinct = len(codes), int(codes.max()) + 1
    if n_distinct == n_rows:
        return False
    if n_distinct < FEW_DISTINCT_ROWS and 4 * n_distinct <= n_rows:
        return False
    # Shuffling each column by itself leaves only the repeats that come by chance.
    rng, distinct = np.random.default_rng(0), np.unique(codes, return_index=True)[1]
    shuffled = row_codes([rng.permutation(c[distinct]) for c in columns], n_distinct)
    share_by_chance = 1 - (shuffled.max() + 1) / n_distinct
    return bool(1 - n_distinct / n_rows > 4 * share_by_chance)


def is_likely_group(values: np.ndarray, is_rare: np.ndarray, is_number: bool) -> bool:
    """Whether many values repeat, and rows that share one mostly share their label."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if not FEWEST_FOR_A_PATTERN <= len(distinct) <= len(values) / 2:
        return False
    sizes, n_rare = np.bincount(codes), np.bincount(codes, is_rare)
    if np.count_nonzero((n_rare > sizes / 2) & (sizes > 1)) < 4:
        return False
    # The chance that another row in a rare row's group is also rare.
    agreement = np.sum(n_rare * (n_rare - 1)) / np.sum(n_rare * (sizes - 1))
    if agreement < (1 + is_rare.mean()) / 2 or sizes.max() > len(values) / 5:
        return False
    # Ages 50 and 51 have similar positive rates, but patients 50 and 51 do not. So a
    # number is a group only if the rate jumps between neighbouring values.
    rates = (n_rare / sizes)[np.argsort(distinct)]
    return not is_number or bool(np.mean(np.diff(rates) ** 2) > 1.2 * rates.var())


@dataclass(frozen=True)
class StrongestFeature:
    name: Hashable
    recall: float
    precision: float

    @property
    def f1(self) -> float:
        return 2 * self.recall * self.precision / (self.recall + self.precision)

    def __str__(self) -> str:
        words = (
            f"The strongest single feature is {quoted(self.name)}: alone, it gives "
            f"{self.recall:.0%} recall at {self.precision:.0%} precision."
        )
        if self.f1 >= SUSPICIOUS_F1:
            words += " Check that it is known before the outcome, and drop it if not."
        return words


def strongest_feature(columns: Columns, y: np.ndarray) -> StrongestFeature | None:
    """The feature with the best F1 score by itself, in two-fold cross-validation."""
    if min(y.sum(), np.sum(~y)) < 4:
        return None
    is_even = np.where(y, np.cumsum(y), np.cumsum(~y)) % 2 == 0  # stratified halves
    found = []
    for name, values in columns.used.items():
        halves = [
            _count_by_bin(values, y, is_training, name in columns.numbers)
            for is_training in (is_even, ~is_even)
        ]
        rate, n_positive, n_rows = np.concatenate(halves, axis=1)
        order = np.argsort(-rate, kind="stable")
        hits, flagged = np.cumsum(n_positive[order]), np.cumsum(n_rows[order])
        best = np.argmax(hits / (flagged + hits[-1]))
        recall, precision = hits[best] / hits[-1], hits[best] / flagged[best]
        found.append(StrongestFeature(name, float(recall), float(precision)))
    return max(found, key=lambda feature: feature.f1, default=None)


def _count_by_bin(
    values: np.ndarray, y: np.ndarray, is_training: np.ndarray, is_number: bool
) -> np.ndarray:
    """For each bin: training positive rate, validation positives, validation rows."""
    bins = values
    if is_number:  # the edges are quantiles of the positive rows, which may be few
        positives = np.sort(values[y & is_training])
        edges = positives[np.linspace(0, len(positives) - 1, 9).astype(int)]
        bins = np.searchsorted(edges, values) + np.searchsorted(edges, values, "right")
    seen_positive, seen, n_positive, n_rows = (
        np.bincount(bins, rows)
        for rows in (y & is_training, is_training, y & ~is_training, ~is_training)
    )
    return np.array([(seen_positive + y.mean()) / (seen + 1), n_positive, n_rows])
