"""Read and check the X, y and options that `diagnose` and `compare` share."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from smotelab.advice.columns import (
    LIKELY_GROUP,
    UNUSED,
    Columns,
    as_codes,
    sort_columns,
)
from smotelab.advice.labels import Labels, meaning, read_labels
from smotelab.advice.patterns import are_copies, is_likely_group, row_codes
from smotelab.advice.tidying import as_frame
from smotelab.advice.wording import listed, quoted
from smotelab.plurals import counted

MOST_ROWS = 5_000_000
MOST_CELLS = 100_000_000


@dataclass(frozen=True)
class Problem:
    table: pd.DataFrame  # the rows that have a label, indexed by their position in X
    labels: Labels
    columns: Columns
    groups: np.ndarray | None  # an integer for each group
    time: np.ndarray | None  # ranks, equal for rows from the same moment

    @property
    def y(self) -> np.ndarray:
        return self.labels.is_positive.astype(int)

    @cached_property
    def row_codes(self) -> np.ndarray:
        """An integer for each row, equal for rows whose features are all equal."""
        return row_codes(self.columns.used.values(), len(self.table))

    @cached_property
    def is_repeat(self) -> np.ndarray:
        """For each row, whether an earlier row has the same features."""
        return pd.Series(self.row_codes).duplicated().to_numpy()

    @property
    def has_time_order(self) -> bool:
        return self.time is not None and self.time.max() > 0

    @cached_property
    def has_copies(self) -> bool:
        return are_copies(self.columns.used.values(), self.row_codes)

    @property
    def n_rare_cases(self) -> int:
        """The minority rows, counting copies once."""
        rare = self.row_codes[self.labels.is_minority]
        return len(np.unique(rare) if self.has_copies else rare)

    def with_features(self, names: Collection[Hashable]) -> "Problem":
        """The same table, with the features that the user's pipeline reads."""
        numbers, columns = self.columns.numbers, Columns()
        for name in self.table:
            if name not in names:
                columns.left_out[name] = UNUSED
            elif name in numbers:
                columns.numbers[name] = numbers[name]
            else:
                columns.categories[name] = as_codes(self.table[name])
        return replace(self, columns=columns)


def read_problem(
    X: Any,
    y: Any,
    positive: object = None,
    groups: Any = None,
    time: Any = None,
    keep: Iterable[Hashable] = (),
    categories: Iterable[Hashable] = (),
) -> Problem:
    table = _as_table(X)
    for values, role in [(y, "y"), (groups, "groups"), (time, "time")]:
        _check_order(X, values, role)
    labels = read_labels(_one_per_row(y, "y", table), positive)
    keep, categories = _names(keep, table), _names(categories, table)
    groups, time = (
        None if given is None else _groups_or_time(given, role, table, labels.is_known)
        for given, role in [(groups, "groups"), (time, "time")]
    )
    table = table[labels.is_known]
    not_features = [
        role.name
        for role in (groups, time)
        if role is not None
        and role.name not in keep
        and role.equals(table.get(role.name))
    ]
    features = table.drop(columns=not_features)
    problem = Problem(
        table=table,
        labels=labels,
        columns=sort_columns(features, labels.is_minority, keep, categories),
        groups=None if groups is None else _group_codes(groups),
        time=None if time is None else _time_ranks(time),
    )
    return _without_likely_groups(problem, trusted=[*keep, *categories])


def _without_likely_groups(problem: Problem, trusted: list[Hashable]) -> Problem:
    if problem.groups is not None:
        return problem  # the folds already keep the user's groups apart
    # Ignore copied rows. They share values and a label, so they look like a group.
    is_copy = problem.is_repeat & problem.has_copies
    columns, is_minority = problem.columns, problem.labels.is_minority[~is_copy]
    for name, values in columns.used.items():
        is_number = name in columns.numbers
        if name in trusted:
            continue
        if is_likely_group(values[~is_copy], is_minority, is_number):
            columns.leave_out(name, LIKELY_GROUP)
    return replace(problem)  # a new object, because the cached row codes are outdated


def _as_table(X: Any) -> pd.DataFrame:
    if sparse.issparse(X):
        raise ValueError("X is a sparse matrix, so pass X.toarray() instead.")
    is_named = isinstance(X, pd.Series | dict) or hasattr(X, "columns")
    if not is_named and np.ndim(X) != 2:
        raise ValueError("X must be a table, with a row for each case.")
    table = as_frame(X)
    if table.empty:
        lacking = "features to predict from" if len(table) else "rows"
        raise ValueError(f"The table has no {lacking}.")
    if len(table) > MOST_ROWS or table.size > MOST_CELLS:
        raise ValueError(
            f"The table has {len(table):,} rows and {table.size:,} cells, past the "
            f"limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells, so use a sample."
        )
    names = pd.Index([*map(str, table.columns)])
    if names.has_duplicates:
        name = names[names.duplicated()][0]
        raise ValueError(f"Two columns are named {quoted(name)}, so rename one.")
    return table.reset_index(drop=True)


def _names(given: Iterable[Hashable], table: pd.DataFrame) -> list[Hashable]:
    names = [given] if isinstance(given, str) else given
    return [_column(table, name).name for name in names]


def _column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    if name not in table:
        raise ValueError(
            f"X has no column {quoted(name)}, only {listed(map(quoted, table))}."
        )
    return table[name]


def _check_order(X: Any, values: Any, role: str) -> None:
    if not all(isinstance(given, pd.DataFrame | pd.Series) for given in (X, values)):
        return
    if len(X) != len(values) or X.index.equals(values.index):
        return
    if X.index.isin(values.index).all():
        raise ValueError(
            f"X and {role} hold the same index labels in different orders, so line "
            f"them up with {role}.loc[X.index]."
        )


def _one_per_row(values: Any, role: str, table: pd.DataFrame) -> pd.Series:
    if isinstance(values, pd.DataFrame):
        values = values.squeeze(axis="columns")
    elif isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values.ravel()
    if np.ndim(values) != 1:
        raise ValueError(f"{role} must be one column, with a value for each row of X.")
    if len(values) != len(table):
        raise ValueError(f"X has {len(table):,} rows but {role} has {len(values):,}.")
    return pd.Series(values).reset_index(drop=True)


def _groups_or_time(
    given: Any, role: str, table: pd.DataFrame, is_known: np.ndarray
) -> pd.Series:
    """The groups or the time order, given as a column's name or as values."""
    if isinstance(given, str | int) and not isinstance(given, bool):
        values = _column(table, given)
    else:
        values = _one_per_row(given, role, table)
    empty = np.flatnonzero(values.isna() & is_known)
    if len(empty):
        raise ValueError(
            f"The {role} column is empty in {counted(len(empty), 'row')} (the first "
            f"is data row {empty[0] + 1:,}), so fill it in or remove those rows."
        )
    return values[is_known]


def _group_codes(groups: pd.Series) -> np.ndarray:
    codes, names = pd.factorize(groups)
    return pd.factorize(np.array([*map(meaning, names)], dtype=object))[0][codes]


def _time_ranks(time: pd.Series) -> np.ndarray:
    is_ordered = time.dtype == "category" and time.cat.ordered
    time = time.cat.codes if is_ordered else time
    if time.dtype == "category":
        time = time.astype(time.cat.categories.dtype)
    if pd.api.types.infer_dtype(time) in ("string", "mixed", "mixed-integer"):
        dates = pd.to_datetime(time, format="ISO8601", errors="coerce", utc=True)
        if dates.isna().any():
            raise ValueError(
                f"The time column holds {quoted(time[dates.isna()].iloc[0])}, whose "
                "place in time is not certain, so use numbers or dates like 2024-01-31."
            )
        time = dates
    return pd.factorize(time, sort=True)[0]
