"""SMOTE and SMOTE-NC (Chawla, Bowyer, Hall and Kegelmeyer, 2002)."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from smotelab.sampling.amounts import rows_to_add
from smotelab.sampling.base import Sampler, Seed, check_neighbours, generator
from smotelab.sampling.features import Features
from smotelab.sampling.search import nearest_neighbours
from smotelab.sampling.synthesis import Recipe, origin_of, with_new_rows
from smotelab.sampling.table import Table


class SMOTE(Sampler):
    """Add minority rows on the lines between real ones and their near neighbours.

    To read the whole algorithm in plain NumPy, run `from smotelab import reference`
    and then `reference.smote??`. This class gives the same rows, checks its input, and
    is fast on large tables. In short, for each new row::

        distances = np.sqrt(np.sum((minority - parent) ** 2, axis=1))
        nearest = np.argsort(distances)[1 : k_neighbors + 1]  # 0 is the parent itself
        neighbour = minority[rng.choice(nearest)]
        lam = rng.random()
        new_row = parent + lam * (neighbour - parent)

    Text and category columns take the most common value among the parent's neighbours
    instead (SMOTE-NC: see `reference.smote_nc`). The real rows come back first,
    unchanged.

    Parameters
    ----------
    k_neighbors
        How many of a row's nearest rows in its own class can be its neighbour.
    ratio
        Majority rows for each minority row afterwards: 1 (the default) or more.
    percentage
        Instead of `ratio`: how many rows to add for every 100 minority rows.
    sampling_strategy
        Instead of `ratio`, as in imbalanced-learn: minority rows for each majority
        row, or {label: rows afterwards}.
    categorical_features
        Columns whose numbers are only codes, as names, positions or a mask.
    random_state
        A seed or a NumPy Generator.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [10], [20]], [0, 0, 0, 1, 1]
    >>> smote = SMOTE(k_neighbors=1, random_state=0)
    >>> X_new, y_new = smote.fit_resample(X, y)
    >>> y_new
    array([0, 0, 0, 1, 1, 1])
    >>> list(smote.origin_)
    ['parent', 'neighbour', 'lam']
    """

    _sampling_type = "over-sampling"
    _makes_synthetic_rows = True
    _k_setting = "k_neighbors"  # the parameter that holds k; ADASYN has another name

    def __init__(
        self,
        *,
        k_neighbors: int = 5,
        ratio: float | None = None,
        percentage: float | None = None,
        sampling_strategy: Any = "auto",
        categorical_features: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.percentage = percentage
        self.sampling_strategy = sampling_strategy
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _resample(self, table: Table) -> tuple[Any, Any]:
        rng = generator(self.random_state)
        n_new = rows_to_add(table, self.ratio, self.percentage, self.sampling_strategy)
        table.require_room(sum(n_new.values()), as_floats=True)
        features = Features(table, self.categorical_features)
        recipes = [self._grow(features, c, n, rng) for c, n in n_new.items()]
        X = with_new_rows(features, recipes)
        self._recipes = [recipe._replace(donors=[]) for recipe in recipes]
        self.sampling_strategy_ = table.by_label(n_new)
        self.__dict__.pop("origin_", None)  # built from the recipes on first use
        return table.grown(X, n_new)

    def _grow(
        self, features: Features, class_: int, n_new: int, rng: np.random.Generator
    ) -> Recipe:
        """The steps of `reference.smote`, up to the one that writes the new rows."""
        rows, name = features.table.rows_of(class_), features.table.name(class_)
        k = getattr(self, self._k_setting)
        k = check_neighbours(self._k_setting, k, len(rows), name)
        minority = features.points(rows)
        if minority.all_identical():
            raise ValueError(
                f"{name} has {len(rows):,} rows, but they are all identical, so there "
                "is nothing to interpolate: every new row would be one more copy. "
                "Collect rows that differ."
            )

        # 1. Find each minority row's k nearest minority neighbours.
        nearest = nearest_neighbours(minority, k)
        # 2. Share the new rows out among their parents.
        n_children = share_out(n_new, self._parent_weights(features, class_), rng)
        parent = np.repeat(np.arange(len(rows)), n_children)
        # 3. For each new row, pick one of its parent's neighbours...
        neighbour = nearest.ravel()[k * parent + rng.integers(k, size=n_new)]
        # 4. ...and how far to go towards it: one lam for all the columns.
        lam = rng.random(n_new)
        # 5. Nothing lies between two categories, so the neighbours vote.
        donors = [vote(column, nearest, parent, rng) for column in minority.categories]
        # 6. with_new_rows then writes parent + lam * (neighbour - parent).
        return Recipe(rows, parent, neighbour, lam, donors)

    def _parent_weights(self, features: Features, class_: int) -> NDArray:
        """All rows are parents equally often. SMOTE's variants change only this."""
        return np.ones(features.table.sizes[class_])

    @cached_property
    def origin_(self) -> pd.DataFrame:
        """Each new row's `parent` and `neighbour` (positions in X) and its `lam`."""
        if not hasattr(self, "_recipes"):
            raise AttributeError("origin_ exists only after fit_resample(X, y).")
        return origin_of(self._recipes)


def share_out(total: int, weights: NDArray, rng: np.random.Generator) -> NDArray:
    """Whole shares in proportion to `weights` that add up to exactly `total`."""
    remainders, shares = np.modf(total * weights / weights.sum())
    # What is left over goes to the largest remainders; ties are broken at random.
    shuffled = rng.permutation(len(weights))
    queue = shuffled[np.argsort(-remainders[shuffled], kind="stable")]
    shares[queue[: total - int(shares.sum())]] += 1
    return shares.astype(np.intp)


def vote(
    levels: NDArray, nearest: NDArray, parent: NDArray, rng: np.random.Generator
) -> NDArray:
    """`reference.vote` for all new rows at once. Gives a row that holds each winner.

    `levels` is one categorical column, with a number for each of its values.
    """
    n_rows, k = nearest.shape
    # One number for each (row, level), so that one count serves every row.
    rows = np.arange(n_rows, dtype=np.int64)  # a browser's default has only 32 bits
    ballots = rows[:, None] * (levels.max() + 1) + levels[nearest]
    _, ballot, counts = np.unique(ballots, return_inverse=True, return_counts=True)
    votes = counts[ballot].reshape(n_rows, k)
    wins = votes == votes.max(axis=1, keepdims=True)
    # nearest[wins] lists every row's winners, one row after another.
    n_winners = wins.sum(axis=1)
    first_winner = n_winners.cumsum() - n_winners
    drawn = (rng.random(len(parent)) * n_winners[parent]).astype(np.intp)
    return nearest[wins][first_winner[parent] + drawn]
