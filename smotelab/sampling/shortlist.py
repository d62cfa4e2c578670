"""Fast ways to shortlist a row's neighbours. All the tuning is here.

Each yields blocks of (rows, candidates). A row's candidates include every row that
is as near as its k-th neighbour; spare places hold the row itself.
"""

from collections.abc import Iterator
from threading import Lock
from time import perf_counter
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from smotelab.sampling.blocks import PART, blocks, for_each
from smotelab.sampling.points import Points

Candidates = Iterator[tuple[NDArray, NDArray]]
Pairs = tuple[NDArray, NDArray, NDArray]  # who asks, the other row, its score

TILE = 1 << 20  # products held at once
MOST_CANDIDATES = 1 << 18  # pairs held at once
CALL_SECONDS = 50e-6  # what a call to the tree costs before it searches
LONGEST_SEARCH = 3_600  # estimated seconds on one core


class Shortlist(Protocol):
    rows_at_once: int

    def __call__(self, rows: NDArray) -> Candidates: ...


def choose_shortlist(points: Points, k: int, n_asked: int) -> Shortlist:
    """The quickest search for `n_asked` rows. The choice never changes the result."""
    n_rows, n_columns = points.numbers.shape
    if n_asked * n_rows * (n_columns + 16) < 30_000:
        return Everyone(n_rows)
    # Rough costs in seconds, as measured on one core.
    pair = 0.4e-9 + 0.02e-9 * n_columns + 0.2e-9 * len(points.categories)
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
    return tree or ProductShortlist(points, k)


class Everyone:
    """For a handful of rows, any cleverness costs more than it saves."""

    def __init__(self, n_rows: int) -> None:
        self.n_rows = n_rows
        self.rows_at_once = 1 + MOST_CANDIDATES // n_rows

    def __call__(self, rows: NDArray) -> Candidates:
        yield rows, np.arange(self.n_rows)[None].repeat(len(rows), axis=0)


class TreeShortlist:
    """A k-d tree, which skips most rows when there are few columns."""

    rows_at_once = 2_048

    def __init__(self, points: Points, k: int) -> None:
        self.k = k
        self.tree = KDTree(points.numbers, leafsize=24, balanced_tree=False)

    def seconds_per_row(self) -> float:
        sample = self.tree.data[:: 1 + self.tree.n // 16]
        times = []
        for rows in sample[::2], sample[1::2]:  # twice, in case one is interrupted
            start = perf_counter()
            self.tree.query(rows, self.k + 2)
            times.append((perf_counter() - start - CALL_SECONDS) / len(rows))
        return min(times)

    def __call__(self, rows: NDArray) -> Candidates:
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
    """Compares all pairs by matrix products, using |a - b|² = |a|² - 2 a·b + |b|².

    Products round, so the shortlist takes every row that rounding could have moved
    out of the first k. Where float32 makes that too many, float64 takes over.
    """

    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k
        self.products = Products(points, np.float32, n_groups=max(64, 8 * k))
        self.lock = Lock()
        is_small = len(points) <= 700 and points.numbers.size <= 50_000
        self.rows_at_once = len(points) if is_small else 256

    def __call__(self, rows: NDArray) -> Candidates:
        products = self.products
        is_rough = products.table.dtype == np.float32
        usual = len(rows) * (20 * self.k + 200)
        limit = usual if is_rough else max(MOST_CANDIDATES, usual, len(products.table))
        candidates = self._scan(products, rows, limit)
        if candidates is not None:
            yield rows, candidates
        elif is_rough:
            with self.lock:
                if self.products is products:
                    self.products = Products(self.points, np.float64, products.n_groups)
            yield from self(rows)
        else:
            for half in np.array_split(rows, 2):
                yield from self(half)

    def _scan(self, products: "Products", rows: NDArray, limit: int) -> NDArray | None:
        """The candidates for `rows`, or None if they would fill over `limit` places."""
        n_groups, n_rows = products.n_groups, len(rows)
        best = np.full((n_rows, n_groups), np.inf, products.table.dtype)
        reach = np.full(n_rows, np.inf, best.dtype)
        found, n_found = [], 0
        for start, scores in products.tiles(rows):
            # One pass keeps the least score in each group of the table's rows. The
            # best k + 1 groups hold k + 1 rows, so no neighbour lies beyond those.
            scores = scores.reshape(-1, n_groups * n_rows)
            least = scores.min(axis=0).reshape(n_groups, n_rows)
            np.minimum(best, least.T, out=best)
            if is_fresh := np.count_nonzero(least <= reach) > n_rows:
                reach = products.reach(rows, np.partition(best, self.k)[:, self.k])
            # Then only the few groups within reach are looked into.
            cells = np.flatnonzero(least <= reach)
            scores = scores.take(cells, axis=1)
            is_near = scores <= reach[cells % n_rows]
            if np.count_nonzero(is_near) > limit:
                return None
            hits = np.flatnonzero(is_near)
            layer, cell = np.divmod(hits, len(cells))
            group, asker = np.divmod(cells[cell], n_rows)
            found.append((asker, start + layer * n_groups + group, scores.take(hits)))
            if (n_found := n_found + len(hits)) > limit:
                found = [_within(found, reach)]
                if (n_found := len(found[0][0])) > limit:
                    return None
        if not is_fresh:
            reach = products.reach(rows, np.partition(best, self.k)[:, self.k])
        asker, other, _ = _within(found, reach)
        counts = np.bincount(asker, minlength=n_rows)
        if counts.max() * n_rows > max(limit, MOST_CANDIDATES):
            return None
        candidates = rows[:, None].repeat(counts.max(), axis=1)
        by_asker = np.argsort(asker.astype(np.int16), kind="stable")
        candidates[np.arange(counts.max()) < counts[:, None]] = other[by_asker]
        return candidates


def _within(found: list[Pairs], reach: NDArray) -> Pairs:
    asker, other, score = map(np.concatenate, zip(*found, strict=True))
    near = np.flatnonzero(score <= reach[asker])
    return asker[near], other[near], score[near]


class Products:
    """Scores pairs of rows in one precision, and knows how wrong a score can be.

    The score of b, seen from a, is their squared distance less |a|².
    """

    def __init__(self, points: Points, dtype: type[np.floating], n_groups: int) -> None:
        numbers = points.numbers
        n_rows, n_columns = numbers.shape
        self.n_groups = min(n_groups, n_rows)
        # A sum of n terms is off by at most n roundings of the terms' total size.
        self.error = 2 * (n_columns + 8) * float(np.finfo(dtype).eps)
        # Rounding grows with the distance from the origin, so move that to the middle.
        sample = np.sort(numbers[:: 1 + n_rows // 32], axis=0)
        centre = sample[len(sample) // 2].astype(float)
        largest = max(float(numbers.max()), -float(numbers.min()), points.penalty**0.5)
        scale = 0.5 ** int(np.frexp(largest)[1])  # so that nothing overflows
        tiny = float(np.finfo(dtype).tiny) + 5e-324 * scale * scale
        self.underflow = 16 * (n_columns + 8) * tiny
        self.penalty = dtype(points.penalty * scale * scale)
        self.levels = [c.astype(np.min_scalar_type(c.max())) for c in points.categories]

        # Row b is stored as (b, |b|²), with |b|² cut by its own share of the error,
        # so that an outlier widens no other row's reach.
        n_padded = -(-n_rows // self.n_groups) * self.n_groups
        self.table = np.zeros((n_padded, n_columns + 1), dtype)
        self.table[n_rows:, -1] = np.finfo(dtype).max / 4

        def store(part: slice) -> None:
            for block in blocks(part.stop, n_columns, start=part.start):
                centred = numbers[block] - centre
                centred *= scale
                self.table[block, :-1] = centred
                squares = np.einsum("ij,ij->i", centred, centred)
                self.table[block, -1] = squares * (1 - self.error)

        for_each(store, blocks(n_rows, n_columns, PART))

    def tiles(self, rows: NDArray) -> Iterator[tuple[int, NDArray]]:
        """For each run of the table, its start and its scores, a column to a row."""
        queries = -2 * self.table[rows]
        queries[:, -1] = 1
        step = self.n_groups * max(1, TILE // (len(rows) * self.n_groups))
        buffer = np.empty((min(step, len(self.table)), len(rows)), self.table.dtype)
        for start in range(0, len(self.table), step):
            run = self.table[start : start + step]
            scores = np.matmul(run, queries.T, out=buffer[: len(run)])
            if self.levels:
                differing = self._differing(slice(start, start + step), rows)
                scores[: len(differing)] += differing * self.penalty
            yield start, scores

    def reach(self, rows: NDArray, score: NDArray) -> NDArray:
        """The highest score of any row that is no farther than one with `score`."""
        squares = self.table[rows, -1].astype(float)
        slack = 8 * self.error * (squares + np.abs(score + squares)) + self.underflow
        return (score + slack).astype(self.table.dtype)

    def _differing(self, run: slice, rows: NDArray) -> NDArray:
        shape = len(self.levels[0][run]), len(rows)
        total = np.zeros(shape, np.min_scalar_type(len(self.levels)))
        for column in self.levels:
            total += (column[run, None] != column[rows]).view(np.uint8)
        return total
