"""The two simplest samplers: copy minority rows, or drop majority rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.amounts import rows_to_add, rows_to_keep
from smotelab.sampling.base import Sampler, Seed, generator
from smotelab.sampling.table import Table


class RandomOverSampler(Sampler):
    """Add copies of minority rows, drawn at random with replacement.

    Give at most one of `ratio`, `percentage` and `sampling_strategy`, as for SMOTE.
    Afterwards `sample_indices_` holds each returned row's position in X.
    The algorithm to read is `smotelab.reference.random_oversample`.

    >>> X, y = [[1], [2], [3], [9]], ["good", "good", "good", "bad"]
    >>> RandomOverSampler(random_state=0).fit(X, y).sample_indices_
    array([0, 1, 2, 3, 3, 3])
    """

    _sampling_type = "over-sampling"
    _needs_distances = False

    def __init__(
        self,
        *,
        ratio: float | None = None,
        percentage: float | None = None,
        sampling_strategy: Any = "auto",
        random_state: Seed = None,
    ) -> None:
        self.ratio = ratio
        self.percentage = percentage
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def _resample(self, table: Table) -> tuple[Any, Any]:
        rng = generator(self.random_state)
        n_new = rows_to_add(table, self.ratio, self.percentage, self.sampling_strategy)
        table.require_room(sum(n_new.values()))
        self.sampling_strategy_ = table.by_label(n_new)
        copies = [rng.choice(table.rows_of(c), size=n) for c, n in n_new.items()]
        self.sample_indices_ = np.concatenate([np.arange(len(table)), *copies])
        return table.repeat(self.sample_indices_)


class RandomUnderSampler(Sampler):
    """Keep a random part of the majority: `ratio` rows for each minority row.

    `ratio` is 1 unless it or imbalanced-learn's `sampling_strategy` is given.
    Afterwards `sample_indices_` holds the positions in X of the rows that stay.
    The algorithm to read is `smotelab.reference.random_undersample`.

    >>> X, y = [[1], [2], [3], [9]], [0, 0, 0, 1]
    >>> RandomUnderSampler(ratio=2, random_state=0).fit_resample(X, y)[1]
    array([0, 0, 1])
    """

    _sampling_type = "under-sampling"
    _needs_distances = False

    def __init__(
        self,
        *,
        ratio: float | None = None,
        sampling_strategy: Any = "auto",
        random_state: Seed = None,
    ) -> None:
        self.ratio = ratio
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def _resample(self, table: Table) -> tuple[Any, Any]:
        self.sample_indices_ = self._rows_that_stay(table)
        return table.select(self.sample_indices_)

    def _rows_that_stay(self, table: Table) -> NDArray:
        rng = generator(self.random_state)
        n_kept = rows_to_keep(table, self.ratio, self.sampling_strategy)
        self.sampling_strategy_ = table.by_label(n_kept)
        stays = np.ones(len(table), dtype=bool)
        for class_, n in n_kept.items():
            rows = table.rows_of(class_)
            stays[rows] = False
            stays[rng.choice(rows, size=n, replace=False, shuffle=False)] = True
        return np.flatnonzero(stays)
