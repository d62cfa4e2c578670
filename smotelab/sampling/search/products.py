"""Shortlist neighbours among many columns, by matrix products under an error bound."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks, for_each
from smotelab.sampling.search.points import Candidates, Points, padded

# For each pair: the row whose neighbours are wanted, the other row, and its score.
Pairs = tuple[NDArray, NDArray, NDArray]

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
            # Row i of the table is in group i % n_groups. Keep each group's least
            # score. The k + 1 least of these belong to k + 1 different rows, so no
            # neighbour scores more than the highest of them: that is `reach`.
            scores = scores.reshape(-1, n_groups * n_rows)
            least = scores.min(axis=0).reshape(n_groups, n_rows)
            np.minimum(best, least.T, out=best)
            if is_fresh := np.count_nonzero(least <= reach) > n_rows:
                reach = products.reach(rows, np.partition(best, self.k)[:, self.k])
            # Only the few groups with a score within reach are then read in full.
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

    The score of b, seen from a, is their squared distance minus |a|².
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

        # Row b is stored as (b, |b|²), so that one product gives |b|² - 2 a·b. |b|² is
        # made smaller by its possible error. Then a far-off row, whose error is large,
        # does not force a wide margin on all the others.
        n_padded = -(-n_rows // self.n_groups) * self.n_groups
        self.table = np.zeros((n_padded, n_columns + 1), dtype)
        self.table[n_rows:, -1] = np.finfo(dtype).max / 4  # padding is never near

        def store(part: slice) -> None:
            centred = numbers[part] - centre
            centred *= scale
            self.table[part, :-1] = centred
            squares = np.einsum("ij,ij->i", centred, centred)
            self.table[part, -1] = squares * (1 - self.error)

        for_each(store, blocks(n_rows, n_columns))

    def tiles(self, rows: NDArray, size: int) -> Iterator[tuple[int, NDArray]]:
        """Scores for one run of the table at a time: the run's start, and a matrix.

        The matrix has a line for each row of the run, and a column for each of `rows`.
        """
        queries = -2 * self.table[rows]
        queries[:, -1] = 1
        step = self.n_groups * max(1, size // (len(rows) * self.n_groups))
        buffer = np.empty((min(step, len(self.table)), len(rows)), self.table.dtype)
        for start in range(0, len(self.table), step):
            run = self.table[start : start + step]
            scores = np.matmul(run, queries.T, out=buffer[: len(run)])
            if self.levels:
                n_different = np.min_scalar_type(len(self.levels)).type(0)
                for column in self.levels:
                    differs = column[start : start + step, None] != column[rows]
                    n_different += differs.view(np.uint8)
                scores[: len(n_different)] += n_different * self.penalty
            yield start, scores

    def reach(self, rows: NDArray, score: NDArray) -> NDArray:
        """The highest score of any row that is no farther than one with `score`."""
        squares = self.table[rows, -1].astype(float)
        slack = 8 * self.error * (squares + np.abs(score + squares)) + self.underflow
        return (score + slack).astype(self.table.dtype)
