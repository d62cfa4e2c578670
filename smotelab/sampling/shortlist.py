"""Two fast ways to shortlist a row's neighbours. All the tuning is here.

Each yields blocks of (rows, candidates). A row's candidates include every row that
is as near as its k-th neighbour; spare places hold the row itself.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from smotelab.sampling.points import Points, blocks

Shortlists = Iterator[tuple[NDArray, NDArray]]


def choose_shortlist(points: Points, k: int) -> Callable[[NDArray], Shortlists]:
    if not points.categories and points.numbers.shape[1] <= 7:
        return TreeShortlist(points, k)
    return ProductShortlist(points, k)


class TreeShortlist:
    """A k-d tree, which skips most rows when there are few columns."""

    def __init__(self, points: Points, k: int) -> None:
        self.k = k
        self.tree = KDTree(points.numbers, leafsize=16, balanced_tree=False)

    def __call__(self, rows: NDArray) -> Shortlists:
        width = self.k + 2  # the row itself, k others, and one to show a gap
        while len(rows):
            width = min(width, self.tree.n)
            unsettled = []
            for block in blocks(len(rows), width):
                asked = rows[block]
                distances, found = self.tree.query(self.tree.data[asked], width)
                reach = distances[:, self.k] * (1 + 1e-9) + 1e-150
                settled = (distances[:, -1] > reach) | (width == self.tree.n)
                if settled.any():
                    yield asked[settled], found[settled]
                unsettled.append(asked[~settled])
            rows, width = np.concatenate(unsettled), 3 * width


class ProductShortlist:
    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k

    def __call__(self, rows: NDArray) -> Shortlists:
        from scipy.spatial.distance import cdist

        p = self.points
        for block in blocks(len(rows), len(p), 1 << 20):
            asked = rows[block]
            d = cdist(p.numbers[asked], p.numbers, "sqeuclidean")
            if p.categories:
                d += p.penalty * sum(c[asked, None] != c for c in p.categories)
            reach = np.partition(d, self.k, axis=1)[:, self.k] * (1 + 1e-9) + 1e-300
            yield asked, _padded(asked, *np.nonzero(d <= reach[:, None]))


def _padded(rows: NDArray, asker: NDArray, found: NDArray) -> NDArray:
    """Pairs, sorted by `asker` (a position in `rows`), as a line for each row."""
    counts = np.bincount(asker, minlength=len(rows))
    candidates = rows[:, None].repeat(counts.max(), axis=1)
    candidates[np.arange(candidates.shape[1]) < counts[:, None]] = found
    return candidates
