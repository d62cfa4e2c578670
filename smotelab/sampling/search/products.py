"""Shortlist neighbours among many columns, by matrix products under an error bound."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks, for_each
from smotelab.sampling.search.points import Candidates, Points, padded

Pairs = tuple[NDArray, NDArray, NDArray]  # who asks, the other row, its score

MOST_CANDIDATES = 1 << 18  # pairs held at once


class ProductShortlist:
    """Compares all pairs by matrix products, using |a - b|² = |a|² - 2 a·b + |b|².

    Products round, so the shortlist takes every row that rounding could have moved
    out of the first k. Where float32 makes that too many, float64 takes over.
    """

    rows_at_once = 256

    def __init__(self, points: Points, k: int, tile: int) -> None:
        self.points, self.k, self.tile = points, k, tile
        self.products = Products(points, k, np.float32)

    def __call__(self, rows: NDArray) -> Candidates:
        products = self.products
        limit = len(rows) * (20 * self.k + 200)
        if (candidates := self._scan(products, rows, limit)) is not None:
            yield rows, candidates, None
        elif products.table.dtype == np.float32:
            if self.products is products:  # another thread may have changed it
                self.products = Products(self.points, self.k, np.float64)
            yield from self(rows)
        else:
            yield from self._split(rows)

    def _split(self, rows: NDArray) -> Candidates:
        """For far-off clusters or many ties: take fewer rows, and centre on them."""
        gaps = self.points.squared_distances(rows, rows[:1].repeat(len(rows)))
        near = gaps < 1e-8 * gaps.max()
        parts = [rows[near], rows[~near]] if near.sum() > 1 else np.array_split(rows, 2)
        for part in filter(len, parts):
            products = Products(self.points, self.k, np.float64, centre_row=part[0])
            found = self._scan(products, part, max(MOST_CANDIDATES, len(self.points)))
            del products  # or each level of splitting would hold a copy of the table
            yield from self._split(part) if found is None else [(part, found, None)]

    def _scan(self, products: "Products", rows: NDArray, limit: int) -> NDArray | None:
        """The candidates for `rows`, or None if they would fill over `limit` places."""
        n_groups, n_rows = products.n_groups, len(rows)
        best = np.full((n_rows, n_groups), np.inf, products.table.dtype)
        reach = np.full(n_rows, np.inf, best.dtype)
        found, n_found = [], 0
        for start, scores in products.tiles(rows, self.tile):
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
        by_asker = np.argsort(asker.astype(np.int16), kind="stable")
        return padded(rows, counts, other[by_asker])


def _within(found: list[Pairs], reach: NDArray) -> Pairs:
    asker, other, score = map(np.concatenate, zip(*found, strict=True))
    near = np.flatnonzero(score <= reach[asker])
    return asker[near], other[near], score[near]


class Products:
    """Scores pairs of rows in one precision, and knows how wrong a score can be.

    The score of b, seen from a, is their squared distance less |a|².
    """

    def __init__(
        self,
        points: Points,
        k: int,
        dtype: type[np.floating],
        centre_row: int | None = None,
    ) -> None:
        numbers = points.numbers
        n_rows, n_columns = numbers.shape
        self.n_groups = min(max(64, 8 * k), n_rows)
        # A sum of n terms is off by at most n roundings of the terms' total size.
        self.error = 2 * (n_columns + 8) * float(np.finfo(dtype).eps)
        # Rounding grows with the distance from the origin, so move that to the middle.
        sample = np.sort(numbers[:: 1 + n_rows // 32], axis=0)
        middle = sample[len(sample) // 2] if centre_row is None else numbers[centre_row]
        centre = middle.astype(float)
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
            centred = numbers[part] - centre
            centred *= scale
            self.table[part, :-1] = centred
            squares = np.einsum("ij,ij->i", centred, centred)
            self.table[part, -1] = squares * (1 - self.error)

        for_each(store, blocks(n_rows, n_columns))

    def tiles(self, rows: NDArray, size: int) -> Iterator[tuple[int, NDArray]]:
        """For each run of the table, its start and its scores, a column to a row."""
        queries = -2 * self.table[rows]
        queries[:, -1] = 1
        step = self.n_groups * max(1, size // (len(rows) * self.n_groups))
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
