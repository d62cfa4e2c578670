"""The first step of every model: fix differences of case, spacing and type."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from smotelab.advice.labels import meaning
from smotelab.advice.wording import listed, quoted
from smotelab.files import find_column
from smotelab.files.names import tidy, usual_spellings
from smotelab.plurals import counted

MISSING = ""  # the level of a category that was left empty


class UnseenCategoryWarning(UserWarning):
    """New rows hold a category that no training row had."""


class TidyColumns(TransformerMixin, BaseEstimator):
    """Pick columns by name, and spell each category as the training rows did.

    >>> step = TidyColumns(["age"], ["plan"]).fit({"plan": ["Trial"], "age": [50]})
    >>> step.transform({"Age": ["41"], "PLAN": [" trial"]}).to_dict("records")
    [{'plan': 'Trial', 'age': 41.0}]
    """

    def __init__(self, numbers: Sequence[str], categories: Sequence[str]) -> None:
        self.numbers = numbers
        self.categories = categories

    def fit(self, X: Any, y: Any = None) -> "TidyColumns":
        table = _with_text_names(X)
        self.levels_ = {
            name: levels_of(table[find_column(table, name)]) for name in self.categories
        }
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        table, columns = _with_text_names(X), {}
        for name, levels in self.levels_.items():
            columns[name] = respelled(table[find_column(table, name)], levels)
            _report_unseen(name, columns[name], levels)
        for name in self.numbers:
            columns[name] = as_numbers(table[find_column(table, name)])
        return pd.DataFrame(columns)


def as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame) and hasattr(X, "columns"):  # such as Polars
        X = {name: X[name].to_numpy() for name in X.columns}
    return pd.DataFrame(X, copy=False)


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats, with NaN where a value is missing."""
    if not pd.api.types.is_numeric_dtype(column):
        cells = column.astype(object)
        is_filled = cells.notna() & cells.astype(str).str.strip().ne("")
        column = pd.to_numeric(cells.where(is_filled), errors="coerce")
        if (is_word := is_filled & column.isna()).any():
            raise _not_a_number(
                cells, is_word, f"holds {quoted(cells[is_word].iloc[0])}"
            )
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise _not_a_number(column, np.isinf(values), "is infinite")
    return values


def levels_of(column: pd.Series) -> list[str]:
    """A category's levels, commonest first, each in its usual spelling."""
    codes, texts = _texts(column)
    counts = pd.Series(np.bincount(codes, minlength=len(texts))).groupby(texts).sum()
    counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
    other_spellings = usual_spellings(counts)
    return [level for level in counts.index if level not in other_spellings]


def respelled(column: pd.Series, levels: list[str]) -> np.ndarray:
    """Each value spelled as in `levels`, such as "Trial" for " trial"."""
    codes, texts = _texts(column)
    by_meaning = {meaning(level): level for level in reversed(levels)}
    exact = set(levels)
    spelled = [t if t in exact else by_meaning.get(meaning(t), t) for t in texts]
    return np.array(spelled, dtype=object)[codes]


def _texts(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's code, and each code's text. All missing values share one code."""
    codes, values = pd.factorize(column)
    texts = [tidy(str(value)).removesuffix(".0") for value in values]
    codes = np.where(codes < 0, len(texts), codes)
    return codes, np.array([*texts, MISSING], dtype=object)


def _with_text_names(X: Any) -> pd.DataFrame:
    table = as_frame(X).reset_index(drop=True)
    return table.set_axis([*map(str, table.columns)], axis="columns")


def _not_a_number(column: pd.Series, is_wrong: Any, fault: str) -> ValueError:
    row = column.index[np.argmax(is_wrong)] + 1
    return ValueError(
        f"Column {quoted(column.name)} {fault} in data row {row:,}, so replace that "
        "with a number or leave it empty."
    )


def _report_unseen(name: str, values: np.ndarray, levels: list[str]) -> None:
    counts = pd.Series(values).value_counts().drop(levels, errors="ignore")
    if len(counts):
        shown = ("an empty cell" if v == MISSING else quoted(v) for v in counts.index)
        warnings.warn(
            f"Feature {quoted(name)} has a category that no training row had in "
            f"{counted(counts.sum(), 'row')} ({listed(shown, most=3)}). Those "
            "predictions are less reliable.",
            UnseenCategoryWarning,
            stacklevel=2,
        )
