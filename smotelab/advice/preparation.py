"""Impute, scale and encode one fold, once, for all the remedies to share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from smotelab.advice.columns import MOST_LEVELS, Columns
from smotelab.advice.folds import Split
from smotelab.advice.problem import Problem

UNSEEN = -1  # the code of a level that no training row has


@dataclass(frozen=True)
class Fold:
    """Rows as samplers take them: scaled numbers, then a code for each category."""

    training: np.ndarray
    validation: np.ndarray
    n_levels: list[int]
    allow_sparse: bool

    @property
    def categorical(self) -> list[int]:
        width = self.training.shape[1]
        return list(range(width - len(self.n_levels), width))

    def one_hot(self, rows: np.ndarray) -> Any:
        """Rows as models take them, with a column for each level."""
        if not self.n_levels:
            return rows
        n_rows, width = rows.shape
        n_numbers = width - len(self.n_levels)
        starts = n_numbers + np.cumsum([0, *self.n_levels])
        codes = rows[:, n_numbers:].astype(np.int32)
        values, places = np.empty(rows.shape), np.empty(rows.shape, dtype=np.int32)
        values[:, :n_numbers], places[:, :n_numbers] = (
            rows[:, :n_numbers],
            range(n_numbers),
        )
        values[:, n_numbers:] = codes != UNSEEN
        places[:, n_numbers:] = starts[:-1] + np.maximum(codes, 0)
        row_starts = np.arange(0, rows.size + 1, width, dtype=np.int32)
        matrix = sparse.csr_array(
            (values.ravel(), places.ravel(), row_starts), shape=(n_rows, starts[-1])
        )
        is_mostly_zeros = starts[-1] > 3 * width
        return matrix if self.allow_sparse and is_mostly_zeros else matrix.toarray()


def prepare(columns: Columns, split: Split, allow_sparse: bool) -> Fold:
    """Learn medians, scales and levels from the training rows alone."""
    training, validation = split
    rows, n_training = np.concatenate(split), len(training)
    matrix = np.empty((len(rows), len(columns.used)), order="F")
    for place, values in enumerate(columns.numbers.values()):
        matrix[:, place] = _impute(values[rows], n_training)
    n_numbers, n_levels = len(columns.numbers), []
    for place, codes in enumerate(columns.categories.values(), start=n_numbers):
        renumbered = _training_levels(codes[training], codes.max() + 1)
        matrix[:, place] = renumbered[codes[rows]]
        n_levels.append(int(renumbered.max()) + 1)
    if n_numbers:
        numbers = matrix[:, :n_numbers]
        scaler = StandardScaler(copy=False).fit(numbers[:n_training])
        numbers[:] = scaler.transform(numbers)
    matrix = np.ascontiguousarray(matrix)
    return Fold(matrix[:n_training], matrix[n_training:], n_levels, allow_sparse)


def prepare_with(steps: Any, problem: Problem, split: Split) -> Fold:
    """Prepare a fold with the first steps of the user's own pipeline."""
    training, validation = (problem.table.iloc[rows] for rows in split)
    steps, y = clone(steps), problem.labels.is_positive[split[0]].astype(int)
    first, second = (
        np.asarray(part.toarray() if sparse.issparse(part) else part, dtype=float)
        for part in (steps.fit_transform(training, y), steps.transform(validation))
    )
    return Fold(first, second, n_levels=[], allow_sparse=False)


def _impute(values: np.ndarray, n_training: int) -> np.ndarray:
    is_missing = np.isnan(values)
    if is_missing.any():
        known = values[:n_training][~is_missing[:n_training]]
        values[is_missing] = np.median(known) if len(known) else 0
    return values


def _training_levels(codes: np.ndarray, n_codes: int) -> np.ndarray:
    """A new code for each old one, as OrdinalEncoder(max_categories=...) gives."""
    sizes = np.bincount(codes, minlength=n_codes)
    commonest = np.sort(np.argsort(sizes, kind="stable")[1 - MOST_LEVELS :])
    commonest = commonest[sizes[commonest] > 0]
    renumbered = np.where(sizes > 0, len(commonest), UNSEEN)
    renumbered[commonest] = np.arange(len(commonest))
    return renumbered
