"""Two variants of SMOTE that prefer parents near the other classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.base import Seed, check_neighbours
from smotelab.sampling.features import Features
from smotelab.sampling.search import class_votes
from smotelab.sampling.smote import SMOTE
from smotelab.sampling.table import Table


class NoBoundaryError(ValueError):
    """No minority row is near the other classes, so there are no parents to prefer."""


class BorderlineSMOTE(SMOTE):
    """SMOTE whose only parents are the rows in danger (Han, Wang and Mao, 2005).

    A minority row is in danger when at least half of its `m_neighbors` nearest rows
    belong to other classes, but not all of them: then it counts as noise.
    Afterwards `in_danger_indices` maps each grown class's label to the positions in
    X of those rows. The other parameters and `origin_` are as for SMOTE.
    The algorithm to read is `smotelab.reference.borderline_smote`.
    """

    def __init__(
        self,
        *,
        k_neighbors: int = 5,
        m_neighbors: int = 10,
        kind: str = "borderline-1",
        ratio: float | None = None,
        percentage: float | None = None,
        sampling_strategy: Any = "auto",
        categorical_features: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.kind = kind
        self.ratio = ratio
        self.percentage = percentage
        self.sampling_strategy = sampling_strategy
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _resample(self, table: Table) -> tuple[Any, Any]:
        if self.kind != "borderline-1":
            raise ValueError(
                f'kind must be "borderline-1", but it is {self.kind!r}. '
                'For "borderline-2", use imbalanced-learn\'s BorderlineSMOTE.'
            )
        self.in_danger_indices: dict[Any, NDArray] = {}
        return super()._resample(table)

    def _parent_weights(self, features: Features, class_: int) -> NDArray:
        table = features.table
        m = check_neighbours("m_neighbors", self.m_neighbors, len(table), "X")
        n_others = count_other_classes(features, class_, m)
        in_danger = (m / 2 <= n_others) & (n_others < m)
        if not in_danger.any():
            n_noise = np.count_nonzero(n_others == m)
            raise NoBoundaryError(
                f"{table.name(class_)} has no row near the class boundary, so "
                f"Borderline-SMOTE has no parents: {len(n_others) - n_noise:,} are "
                f"among their own class, and {n_noise:,} have only other classes "
                "around them. Use SMOTE."
            )
        self.in_danger_indices[table.labels[class_]] = table.rows_of(class_)[in_danger]
        return in_danger.astype(float)


class ADASYN(SMOTE):
    """SMOTE that gives harder rows more children (He, Bai, Garcia and Li, 2008).

    A minority row's share of the new rows is in proportion to how many of its
    `n_neighbors` nearest rows belong to other classes. `n_neighbors` is also
    SMOTE's k. The other parameters and `origin_` are as for SMOTE.
    The algorithm to read is `smotelab.reference.adasyn`.
    """

    _k_setting = "n_neighbors"

    def __init__(
        self,
        *,
        n_neighbors: int = 5,
        ratio: float | None = None,
        percentage: float | None = None,
        sampling_strategy: Any = "auto",
        categorical_features: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.ratio = ratio
        self.percentage = percentage
        self.sampling_strategy = sampling_strategy
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _parent_weights(self, features: Features, class_: int) -> NDArray:
        n_others = count_other_classes(features, class_, int(self.n_neighbors))
        if not n_others.any():
            raise NoBoundaryError(
                f"{features.table.name(class_)} has no row near the class boundary: "
                f"none has another class among its {self.n_neighbors} nearest "
                "neighbours, so ADASYN has no hard rows to favour. Use SMOTE."
            )
        return n_others


def count_other_classes(features: Features, class_: int, k: int) -> NDArray:
    """For each row of a class, how many of its k nearest rows are of other classes."""
    rows = features.table.rows_of(class_)
    is_other = (features.table.classes != class_).view(np.uint8)
    votes = class_votes(features.all_points(penalty_from=rows), is_other, k, rows)
    return votes[:, 1]
