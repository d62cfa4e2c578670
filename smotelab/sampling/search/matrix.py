"""Shortlist neighbours among a few hundred rows, from a matrix of all distances."""

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.search.points import Candidates, Points, padded


def seconds_per_row(points: Points, k: int) -> float:
    """A rough cost, as measured on one core."""
    return len(points) * (points.numbers.shape[1] + 5 * k + 15) * 0.025e-9


class MatrixShortlist:
    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k
        self.rows_at_once = 1 + int(0.3e-3 / seconds_per_row(points, k))

    def __call__(self, rows: NDArray) -> Candidates:
        centred = np.subtract(self.points.numbers, self.points.numbers[0], dtype=float)
        squares = np.vecdot(centred, centred)
        # |a - b|² = |a|² - 2 a·b + |b|². The score of b leaves out |a|², as it is the
        # same for every b.
        scores = (-2 * centred[rows]) @ centred.T
        scores += squares
        for column in self.points.categories:
            scores += self.points.penalty * (column[rows, None] != column)

        # Take out the nearest k + 2 in turn: the row itself, k others, and one to show
        # a gap. That is several times as fast as sorting or partitioning.
        starts = np.arange(0, scores.size, len(centred))
        found = np.empty((min(self.k + 2, len(centred)), len(rows)), dtype=np.intp)
        least = np.empty(found.shape)
        for nearest, score in zip(found, least, strict=True):
            cells = scores.argmin(axis=1, out=nearest) + starts
            score[:] = scores.take(cells)
            scores.put(cells, np.inf)

        # `reach` is the highest score that rounding could give to an equally near row.
        error = 1e-14 * (centred.shape[1] + 8)  # far more than rounding can add
        reach = least + error * (least + 3 * squares[rows]) + 1e-300
        in_order = (least[1:] > reach[:-1]).all(axis=0)
        yield rows[in_order], found.T[in_order, 1:], least.T[in_order, 1:]
        if len(tied := np.flatnonzero(~in_order)):
            scores.put(found + starts, least)
            is_near = scores[tied] <= reach[self.k, tied, None]
            asker, other = np.divmod(np.flatnonzero(is_near), len(centred))
            yield rows[tied], padded(rows[tied], np.bincount(asker), other), None
