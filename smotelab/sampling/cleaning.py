"""Two samplers that remove the rows where classes mix. Row order never matters."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.amounts import classes_to_clean
from smotelab.sampling.base import Sampler, check_neighbours
from smotelab.sampling.features import Features
from smotelab.sampling.search import Points, class_votes, in_tomek_link
from smotelab.sampling.table import Table


class Cleaner(Sampler):
    """Removes rows that lie among other classes, from the classes that may lose any."""

    _sampling_type = "clean-sampling"

    sampling_strategy: Any
    categorical_features: Any

    def _resample(self, table: Table) -> tuple[Any, Any]:
        may_lose = np.zeros(len(table.sizes), dtype=bool)
        cleaned = classes_to_clean(table, self.sampling_strategy)
        may_lose[cleaned] = True
        rows = np.flatnonzero(may_lose[table.classes])
        points = Features(table, self.categorical_features).all_points()
        removed = rows[self._should_go(points, table, rows)]
        del points, rows  # make room for the result
        losses = np.bincount(table.classes[removed], minlength=len(table.sizes))
        if (erased := losses == table.sizes).any():
            class_ = int(erased.argmax())
            raise ValueError(
                f"{table.name(class_)} would lose every row ({table.sizes[class_]:,}) "
                f"to {type(self).__name__}, because each lies among other classes. "
                "To keep it, list only the other labels in sampling_strategy."
            )
        n_kept = {c: table.sizes[c] - int(losses[c]) for c in cleaned}
        self.sampling_strategy_ = table.by_label(n_kept)
        self.sample_indices_ = np.delete(np.arange(len(table)), removed)
        return table.select(self.sample_indices_)

    def _should_go(self, points: Points, table: Table, rows: NDArray) -> NDArray:
        """For each of `rows`, whether to remove it."""
        raise NotImplementedError


class TomekLinks(Cleaner):
    """Remove rows that are in a Tomek link (Tomek, 1976).

    A link is two rows of different classes with no other row nearer to either.
    With `sampling_strategy="auto"` the smallest class keeps its rows, unless all
    classes are the same size; "all" removes both ends, and a list names the classes
    to clean. Afterwards `sample_indices_` holds the positions of the rows that stay.
    The algorithm to read is `smotelab.reference.tomek_links`.

    >>> TomekLinks().fit([[0], [1], [5], [5.5]], [0, 0, 0, 1]).sample_indices_
    array([0, 1, 3])
    """

    def __init__(
        self, *, sampling_strategy: Any = "auto", categorical_features: Any = None
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.categorical_features = categorical_features

    def _should_go(self, points: Points, table: Table, rows: NDArray) -> NDArray:
        return in_tomek_link(points, table.classes)[rows]


class EditedNearestNeighbours(Cleaner):
    """Remove rows that their `n_neighbors` nearest rows outvote (Wilson, 1972).

    `kind_sel="mode"` is Wilson's rule: a row goes if another class has more votes
    than its own. With "all", imbalanced-learn's default, one vote against is enough.
    `sampling_strategy` and `sample_indices_` are as for TomekLinks.
    The algorithm to read is `smotelab.reference.edited_nearest_neighbours`.

    >>> X, y = [[0], [1], [2], [3], [8], [9], [10]], [0, 0, 0, 0, 1, 0, 1]
    >>> EditedNearestNeighbours().fit(X, y).sample_indices_
    array([0, 1, 2, 3, 4, 6])
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 3,
        kind_sel: str = "mode",
        sampling_strategy: Any = "auto",
        categorical_features: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.kind_sel = kind_sel
        self.sampling_strategy = sampling_strategy
        self.categorical_features = categorical_features

    def _should_go(self, points: Points, table: Table, rows: NDArray) -> NDArray:
        if self.kind_sel not in ("mode", "all"):
            raise ValueError(
                f'kind_sel must be "mode" or "all", but it is {self.kind_sel!r}.'
            )
        k = check_neighbours("n_neighbors", self.n_neighbors, len(table), "X")
        votes = class_votes(points, table.classes, k, rows)
        own_votes = votes[np.arange(len(rows)), table.classes[rows]]
        needed = votes.max(axis=1) if self.kind_sel == "mode" else k
        return own_votes < needed
