"""Rows as points, and the one definition of the distance between two of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks

Candidates = Iterator[tuple[NDArray, NDArray]]  # rows, and who may be their neighbours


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


def category_penalty(numbers: NDArray) -> float:
    """SMOTE-NC's Med²: the median of the numeric columns' spreads, squared.

    Where that is zero, categories would not count at all, so the median is taken
    over the columns that vary, and is 1 if none does.
    """
    # Sorted and shifted: row order cannot matter, and a constant gives exactly 0.
    columns = np.array(numbers.T, dtype=float, order="C")
    columns.sort(axis=1)
    columns -= columns[:, :1].copy()
    spreads = columns.std(axis=1)
    median = np.median(spreads)
    if median == 0:
        median = np.median(spreads[spreads > 0]) if spreads.any() else 1
    return float(median * median)
