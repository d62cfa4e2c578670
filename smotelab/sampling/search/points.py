"""Rows as points, and the one definition of the distance between two of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks

# What a shortlist yields: rows, and for each a line of candidates that includes every
# row as near as its k-th neighbour. If their order is certain, the third array holds
# rising scores. If it is None, a line is in any order and may hold the row itself.
Candidates = Iterator[tuple[NDArray, NDArray, NDArray | None]]


@dataclass
class Points:
    numbers: NDArray  # rows by numeric columns, floats in C order
    categories: list[NDArray]  # for each categorical column, every row's level number
    penalty: float  # what each differing category adds to a squared distance

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: NDArray) -> "Points":
        categories = [column[rows] for column in self.categories]
        return Points(self.numbers.take(rows, axis=0), categories, self.penalty)

    def all_identical(self) -> bool:
        columns = [self.numbers[:2], self.numbers, *self.categories]
        return all((column == column[0]).all() for column in columns)

    def squared_distances(self, a: NDArray, b: NDArray) -> NDArray:
        """From each row in `a` to its partner in `b`, the same on every machine."""
        result = np.empty(len(a))
        for block in blocks(len(a), self.numbers.shape[1]):
            gap = self.numbers.take(a[block], axis=0).astype(float, copy=False)
            gap -= self.numbers.take(b[block], axis=0)
            gap *= gap
            gap.sum(axis=1, out=result[block])
        if self.categories:
            result += self.penalty * sum(c[a] != c[b] for c in self.categories)
        return result


def padded(rows: NDArray, counts: NDArray, others: NDArray) -> NDArray:
    """A line for each row: the next `counts[i]` of `others`, then the row itself."""
    lines = rows[:, None].repeat(counts.max(), axis=1)
    lines[np.arange(lines.shape[1]) < counts[:, None]] = others
    return lines
