"""Shortlist neighbours by a k-d tree, which skips most rows if columns are few."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from smotelab.sampling.blocks import blocks
from smotelab.sampling.search.points import Candidates, Points

CALL_SECONDS = 40e-6  # what a call to the tree costs before it searches


class TreeShortlist:
    rows_at_once = 1_024

    def __init__(self, points: Points, k: int) -> None:
        self.k = k
        self.tree = KDTree(points.numbers, leafsize=24, balanced_tree=False)

    def in_tree_order(self, rows: NDArray) -> NDArray:
        """`rows` with near ones together, so that each search finds them in cache."""
        return self.tree.indices[np.isin(self.tree.indices, rows, kind="table")]

    def seconds_per_row(self) -> float:
        sample = np.arange(0, self.tree.n, 1 + self.tree.n // 16)
        times = []
        for rows in sample[::2], sample[1::2]:  # twice, in case one is interrupted
            start = perf_counter()
            is_whole = self._query(rows, self.k + 2)[2]
            seconds = (perf_counter() - start - CALL_SECONDS) / len(rows)
            times.append(seconds * (1 + 6 * np.mean(~is_whole)))  # ties are slower
        return min(times)

    def __call__(self, rows: NDArray, width: int = 0) -> Candidates:
        width = width or self.k + 2  # the row itself, k others, and one to show a gap
        for block in blocks(len(rows), width):
            asked = rows[block]
            found, distances, is_whole = self._query(asked, width)
            in_order = (distances[:, 1:] > _reach(distances[:, :-1])).all(axis=1)
            yield asked[in_order], found[in_order, 1:], distances[in_order, 1:]
            if (is_tied := is_whole & ~in_order).any():
                yield asked[is_tied], found[is_tied], None
            yield from self(asked[~is_whole], 3 * width)

    def _query(self, rows: NDArray, width: int) -> tuple[NDArray, NDArray, NDArray]:
        """Each row's nearest, their distances, and whether they hold all its ties."""
        width = min(width, self.tree.n)
        distances, found = self.tree.query(self.tree.data[rows], width)
        passes_ties = distances[:, -1] > _reach(distances[:, self.k])
        return found, distances, passes_ties | (width == self.tree.n)


def _reach(distances: NDArray) -> NDArray:
    """The most that the tree could report for a row that is really as near."""
    return distances * (1 + 1e-9) + 1e-150
