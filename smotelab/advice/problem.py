"""Check a user's table once, for both diagnose and compare."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from smotelab.advice.columns import Columns, sort_columns
from smotelab.advice.labels import Labels, meaning, read_labels
from smotelab.advice.wording import counted, listed, quoted

MOST_ROWS = 5_000_000
MOST_CELLS = 100_000_000
FEW_DISTINCT_ROWS = 50


@dataclass(frozen=True)
class Problem:
    table: pd.DataFrame  # as it was given
    labels: Labels
    columns: Columns
    row_codes: np.ndarray  # equal for rows that a model cannot tell apart
    groups: np.ndarray | None  # codes
    time: np.ndarray | None  # ranks, equal for rows from the same moment

    @property
    def has_few_distinct_rows(self) -> bool:
        """Whether rows are alike for want of ways to differ, not by being copied."""
        n_distinct = int(self.row_codes.max()) + 1
        return n_distinct < FEW_DISTINCT_ROWS and 4 * n_distinct <= len(self.table)

    @property
    def n_rare_cases(self) -> int:
        """The minority rows, counting copies once."""
        rare = self.row_codes[self.labels.is_minority]
        return len(rare if self.has_few_distinct_rows else np.unique(rare))


def read_problem(
    X: Any,
    y: Any,
    positive: object = None,
    groups: Any = None,
    time: Any = None,
    keep: Iterable[Hashable] = (),
) -> Problem:
    table = _as_table(X)
    for values, role in [(y, "y"), (groups, "groups"), (time, "time")]:
        _check_order(X, values, role)
    labels = read_labels(_one_per_row(y, "y", table), positive)
    keep = [keep] if isinstance(keep, str) else list(keep)
    for name in keep:
        _column(table, name)
    groups, time = (
        None if given is None else _role(given, role, table)
        for given, role in [(groups, "groups"), (time, "time")]
    )
    spoken_for = [
        role.name
        for role in (groups, time)
        if role is not None
        and role.name not in keep
        and role.equals(table.get(role.name))
    ]
    columns = sort_columns(table.drop(columns=spoken_for), labels.is_minority, keep)
    return Problem(
        table=table,
        labels=labels,
        columns=columns,
        row_codes=_row_codes(columns, len(table)),
        groups=None if groups is None else _group_codes(groups),
        time=None if time is None else _time_ranks(time),
    )


def _as_table(X: Any) -> pd.DataFrame:
    if sparse.issparse(X):
        raise ValueError("X is a sparse matrix, so pass X.toarray() instead.")
    if not isinstance(X, pd.DataFrame | pd.Series | dict) and np.ndim(X) != 2:
        raise ValueError("X must be a table, with a row for each case.")
    table = pd.DataFrame(X, copy=False)
    if table.empty:
        lacking = "columns to predict from" if len(table) else "rows"
        raise ValueError(f"The table has no {lacking}.")
    if len(table) > MOST_ROWS or table.size > MOST_CELLS:
        raise ValueError(
            f"The table has {len(table):,} rows and {table.size:,} cells, past the "
            f"limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells, so use a sample."
        )
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are named {quoted(name)}, so rename one.")
    return table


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
    return pd.Series(values)


def _role(given: Any, role: str, table: pd.DataFrame) -> pd.Series:
    """The groups or the time order, given as a column's name or as values."""
    if isinstance(given, str | int) and not isinstance(given, bool):
        values = _column(table, given)
    else:
        values = _one_per_row(given, role, table)
    empty = np.flatnonzero(values.isna())
    if len(empty):
        raise ValueError(
            f"The {role} column is empty in {counted(len(empty), 'row')} (the first "
            f"is data row {empty[0] + 1:,}), so fill it in or remove those rows."
        )
    return values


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


def _row_codes(columns: Columns, n_rows: int) -> np.ndarray:
    codes = np.zeros(n_rows, dtype=np.int64)
    for values in columns.used.values():
        levels = pd.factorize(values, use_na_sentinel=False)[0]
        codes, distinct = pd.factorize(codes * n_rows + levels)
        if len(distinct) == n_rows:
            break
    return codes
