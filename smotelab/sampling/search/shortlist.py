"""Fast ways to shortlist a row's neighbours. Tuning belongs here and in `products`.

Each yields blocks of (rows, candidates). A row's candidates include every row that
is as near as its k-th neighbour; spare places hold the row itself.
"""

from time import perf_counter
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from smotelab.sampling.blocks import BLOCK, blocks
from smotelab.sampling.search.points import Candidates, Points
from smotelab.sampling.search.products import ProductShortlist

CALL_SECONDS = 80e-6  # what a call to the tree costs before it searches
TILE = 1 << 20  # the most products that a thread holds at once
TILE_SECONDS = 100e-6  # what a tile costs besides its products
LONGEST_SEARCH = 3_600  # estimated seconds on one core


class Shortlist(Protocol):
    rows_at_once: int

    def __call__(self, rows: NDArray) -> Candidates: ...


def choose_shortlist(
    points: Points, k: int, n_asked: int, is_whole_table: bool
) -> Shortlist:
    """The quickest search for `n_asked` rows. The choice never changes the result."""
    n_rows, n_columns = points.numbers.shape
    if n_asked * n_rows * (n_columns + 16) < 30_000:
        return Everyone(n_rows)
    # A small table should not need a working block many times its own size.
    tile = min(TILE, max(BLOCK, points.numbers.size // 3)) if is_whole_table else TILE
    # Rough costs in seconds, as measured on one core.
    pair = 0.3e-9 + 0.02e-9 * n_columns + 0.2e-9 * len(points.categories)
    pair += TILE_SECONDS / tile
    seconds = n_asked * n_rows * pair
    least_for_tree = n_rows * (n_columns + 10) * 30e-9 + n_asked * 1e-6
    if n_columns > 15:
        least_for_tree *= 10  # it seldom wins here, so try it only on long searches
    tree = None
    if not points.categories and n_columns <= 50 and seconds > least_for_tree:
        # A tree's speed depends on how the rows lie, which only a trial can tell.
        tree = TreeShortlist(points, k)
        tree_seconds = n_asked * tree.seconds_per_row()
        tree, seconds = (
            (tree, tree_seconds) if tree_seconds < seconds else (None, seconds)
        )
    if seconds > LONGEST_SEARCH:
        raise ValueError(
            f"Finding neighbours for {n_asked:,} rows among {n_rows:,}, with "
            f"{n_columns + len(points.categories):,} columns, would take about "
            f"{seconds / 3_600:,.1f} hours. Undersample first, or use fewer columns."
        )
    return tree or ProductShortlist(points, k, tile)


class Everyone:
    """For a handful of rows, any cleverness costs more than it saves."""

    def __init__(self, n_rows: int) -> None:
        self.n_rows = n_rows
        self.rows_at_once = 1 + BLOCK // n_rows

    def __call__(self, rows: NDArray) -> Candidates:
        yield rows, np.arange(self.n_rows)[None].repeat(len(rows), axis=0)


class TreeShortlist:
    """A k-d tree, which skips most rows when there are few columns."""

    rows_at_once = 2_048

    def __init__(self, points: Points, k: int) -> None:
        self.k = k
        self.tree = KDTree(points.numbers, leafsize=24, balanced_tree=False)

    def side_by_side(self, rows: NDArray) -> NDArray:
        """`rows` in the tree's order, so that each search finds its rows in cache."""
        is_asked = np.zeros(self.tree.n, dtype=bool)
        is_asked[rows] = True
        return self.tree.indices[is_asked[self.tree.indices]]

    def seconds_per_row(self) -> float:
        sample = np.arange(0, self.tree.n, 1 + self.tree.n // 16)
        times, settled = [], []
        for rows in np.array_split(sample, 2):  # twice, in case one is interrupted
            start = perf_counter()
            settled += self._query(rows, self.k + 2)[1].tolist()
            times.append((perf_counter() - start - CALL_SECONDS) / len(rows))
        return min(times) * (1 + 6 * settled.count(False) / len(settled))

    def __call__(self, rows: NDArray) -> Candidates:
        width = self.k + 2  # the row itself, k others, and one to show a gap
        while len(rows):
            unsettled = []
            for block in blocks(len(rows), width):
                found, settled = self._query(rows[block], width)
                if settled.any():
                    yield rows[block][settled], found[settled]
                unsettled.append(rows[block][~settled])
            rows, width = np.concatenate(unsettled), 3 * width

    def _query(self, rows: NDArray, width: int) -> tuple[NDArray, NDArray]:
        """The `width` nearest to each row, and whether they include all its ties."""
        distances, found = self.tree.query(
            self.tree.data[rows], min(width, self.tree.n)
        )
        reach = distances[:, self.k] * (1 + 1e-9) + 1e-150
        return found, (distances[:, -1] > reach) | (width >= self.tree.n)
