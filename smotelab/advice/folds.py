"""Split rows into folds so that no model is validated on what it has seen."""

import heapq
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedKFold

from smotelab.advice.problem import Problem

Split = tuple[np.ndarray, np.ndarray]  # positions of training and validation rows


@dataclass(frozen=True)
class Splitter:
    """The rules for a table's folds, which hold for the folds inside a fold too."""

    y: np.ndarray
    blocks: np.ndarray | None  # rows with one code stay on one side of every split
    time: np.ndarray | None
    seed: int

    def within(self, rows: np.ndarray) -> "Splitter":
        blocks = None if self.blocks is None else self.blocks[rows]
        time = None if self.time is None else self.time[rows]
        return Splitter(self.y[rows], blocks, time, self.seed)

    def split(self, most_folds: int, fewest_to_train: int = 2) -> list[Split]:
        """As many folds as can each hold both classes; none if two cannot."""
        n_minority = np.bincount(self.y, minlength=2).min()
        for n_folds in range(min(most_folds, n_minority), 1, -1):
            for splits in self._candidates(n_folds):
                if all(
                    self._smaller_class(training) >= fewest_to_train
                    and self._smaller_class(validation) >= 1
                    for training, validation in splits
                ):
                    return splits
        return []

    def _smaller_class(self, rows: np.ndarray) -> int:
        return np.bincount(self.y[rows], minlength=2).min()

    def _candidates(self, n_folds: int) -> list[list[Split]]:
        if self.time is not None:
            # Periods of equal size if they will do, else of equally many rare rows.
            is_minority = self.y == np.bincount(self.y).argmin()
            return [
                self._forward(self.time, np.sort(moments), n_folds)
                for moments in (self.time, self.time[is_minority])
            ]
        if self.blocks is not None:
            fold = _deal_blocks(self.y, self.blocks, n_folds, self.seed)
            masks = [fold == number for number in range(n_folds)]
            return [[(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]]
        folds = StratifiedKFold(n_folds, shuffle=True, random_state=self.seed)
        return [list(folds.split(self.y, self.y))]

    def _forward(
        self, time: np.ndarray, moments: np.ndarray, n_folds: int
    ) -> list[Split]:
        """Validate on each period but the first, having trained on all before it."""
        size = max(len(moments) // (n_folds + 1), 1)
        starts = moments[len(moments) - size * np.arange(n_folds, 0, -1)]
        period = np.searchsorted(starts, time, side="right")
        splits = []
        for number in range(1, n_folds + 1):
            training, validation = period < number, period == number
            if self.blocks is not None:
                training &= ~np.isin(self.blocks, self.blocks[validation])
            splits.append((np.flatnonzero(training), np.flatnonzero(validation)))
        return splits


def plan_folds(problem: Problem, seed: int) -> tuple[Splitter, str]:
    """The splitter for a table, and what it does with repeated rows, in words."""
    y, rows, groups = problem.labels.is_positive, problem.row_codes, problem.groups
    blocks, n_distinct = groups, rows.max() + 1
    apart = "Repeated rows can fall in different folds"
    if n_distinct == len(y):
        remark = ""
    elif problem.time is not None:
        remark = f"{apart}, because time order comes first."
    elif problem.has_few_distinct_rows:
        remark = f"{apart}, because the table has only {n_distinct} distinct rows."
    else:
        blocks = rows if groups is None else _join(groups, rows)
        remark = "Repeated rows stay in one fold."
        if groups is not None and _is_too_joined(y, blocks, groups):
            blocks = groups
            remark = f"{apart}, because they link too many groups to stay together."
    return Splitter(y.astype(int), blocks, problem.time, seed), remark


def _join(groups: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Merge groups that share a repeated row, however long the chain."""
    n = len(rows)
    links = coo_array((np.ones(n), (groups, n + rows)), shape=(2 * n, 2 * n))
    return connected_components(links, directed=False)[1][groups]


def _is_too_joined(y: np.ndarray, blocks: np.ndarray, groups: np.ndarray) -> bool:
    """Whether joining left one block with most of a class, where no group had."""

    def holds_most(codes: np.ndarray) -> bool:
        return any(np.bincount(codes[of]).max() > 0.75 * of.sum() for of in (y, ~y))

    return holds_most(blocks) and not holds_most(groups)


def _deal_blocks(
    y: np.ndarray, blocks: np.ndarray, n_folds: int, seed: int
) -> np.ndarray:
    """Each row's fold: blocks go, largest first, to the fold with the fewest rows.

    StratifiedGroupKFold has the same aim, but is slow when nearly every row is a
    block of its own, as in a table with a few repeats.
    """
    blocks = np.unique(blocks, return_inverse=True)[1]
    rare = np.bincount(blocks, y == np.bincount(y).argmin())
    common = np.bincount(blocks) - rare
    lots = np.random.default_rng(seed).permutation(len(rare))
    fold_of = np.full(len(rare), n_folds)  # one past the last fold: not dealt yet
    for is_due, sizes in [(rare > 0, rare), (rare == 0, common)]:
        dealt = lots[is_due[lots]]
        dealt = dealt[np.argsort(-sizes[dealt], kind="stable")]
        held = np.bincount(fold_of, sizes, minlength=n_folds)
        loads = sorted(zip(held.tolist(), range(n_folds), strict=False))
        for block, size in zip(dealt.tolist(), sizes[dealt].tolist(), strict=True):
            load, fold = loads[0]
            heapq.heapreplace(loads, (load + size, fold))
            fold_of[block] = fold
    return fold_of[blocks]


def largest_k(y: np.ndarray, splits: list[Split]) -> int:
    """The most neighbours that every rare row has in every training fold."""
    sizes = [np.bincount(y[training], minlength=2).min() for training, _ in splits]
    return int(min(sizes, default=1)) - 1
