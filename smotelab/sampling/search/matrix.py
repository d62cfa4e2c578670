"""Shortlist neighbours among a few hundred rows, from a matrix of all distances."""

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import BLOCK
from smotelab.sampling.search.points import Candidates, Points, padded


class MatrixShortlist:
    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k
        self.rows_at_once = 1 + 4 * BLOCK // len(points)

    def __call__(self, rows: NDArray) -> Candidates:
        centred = np.subtract(self.points.numbers, self.points.numbers[0], dtype=float)
        squares = np.vecdot(centred, centred)
        scores = (-2 * centred[rows]) @ centred.T  # |a - b|² = |a|² - 2 a·b + |b|²
        scores += squares
        for column in self.points.categories:
            scores += self.points.penalty * (column[rows, None] != column)

        # Take out the nearest k + 2 in turn: the row itself, k others, and one to show
        # a gap. That is several times as fast as sorting or partitioning.
        starts = np.arange(0, scores.size, len(centred))
        found = np.empty((min(self.k + 2, len(centred)), len(rows)), dtype=np.intp)
        distances = np.empty(found.shape)
        for nearest, distance in zip(found, distances, strict=True):
            cells = scores.argmin(axis=1, out=nearest) + starts
            distance[:] = scores.take(cells)
            scores.put(cells, np.inf)

        error = 1e-14 * (centred.shape[1] + 8)  # far more than rounding can add
        reach = distances + error * (distances + 3 * squares[rows]) + 1e-300
        in_order = (distances[1:] > reach[:-1]).all(axis=0)
        yield rows[in_order], found.T[in_order, 1:], distances.T[in_order, 1:]
        if len(tied := np.flatnonzero(~in_order)):
            scores.put(found + starts, distances)
            asker, other = np.nonzero(scores[tied] <= reach[self.k, tied, None])
            yield rows[tied], padded(rows[tied], np.bincount(asker), other), None
