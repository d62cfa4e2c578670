"""Carry out SMOTE's recipes: write the new rows under the real ones, in X's types."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from smotelab.sampling.blocks import PART, blocks, for_each
from smotelab.sampling.features import Features, beyond_floats
from smotelab.sampling.polars_frames import append_rows, is_polars


class Recipe(NamedTuple):
    """How to make one class's new rows. Positions count within `rows`."""

    rows: NDArray  # where the class's real rows are in X
    parent: NDArray
    neighbour: NDArray
    lam: NDArray
    donors: list[NDArray]  # for each categorical column, the row to copy it from


def origin_of(recipes: list[Recipe]) -> pd.DataFrame:
    none = np.empty(0, dtype=np.intp)
    columns = {
        "parent": [none, *(r.rows[r.parent] for r in recipes)],
        "neighbour": [none, *(r.rows[r.neighbour] for r in recipes)],
        "lam": [np.empty(0), *(r.lam for r in recipes)],
    }
    return pd.DataFrame({name: np.concatenate(c) for name, c in columns.items()})


def with_new_rows(features: Features, recipes: list[Recipe]) -> Any:
    """X followed by the rows that `recipes` describe, in X's own type."""
    X = features.table.X
    if is_polars(X):
        return append_rows(X, _grow_frame(features, recipes).iloc[len(X) :])
    if isinstance(X, pd.DataFrame):
        return _grow_frame(features, recipes)
    dtype = _array_dtype(X)
    if features.matrix is not None:
        return _grow_numbers(X, recipes, dtype)
    n_rows = len(X) + sum(len(recipe.lam) for recipe in recipes)
    result = np.empty((n_rows, X.shape[1]), dtype)
    for position, column in enumerate(_grow_columns(features, recipes, floats=True)):
        result[:, position] = column
    return result


def _array_dtype(X: NDArray) -> np.dtype:
    if beyond_floats(X):
        position = next(i for i, column in enumerate(X.T) if beyond_floats(column))
        raise ValueError(
            f"Column {position} holds integers beyond 2**53, and the float array that "
            "comes back would round them. Pass pd.DataFrame(X), which keeps integers."
        )
    return np.dtype(float) if X.dtype.kind in "biu" else X.dtype


def _grow_frame(features: Features, recipes: list[Recipe]) -> pd.DataFrame:
    X, matrix = features.X, features.matrix
    if matrix is not None:
        grown = _grow_numbers(matrix, recipes, matrix.dtype)
        return pd.DataFrame(grown, columns=X.columns, copy=False)
    columns = {}
    grown_columns = zip(_grow_columns(features, recipes), X.dtypes, strict=True)
    for position, (values, dtype) in enumerate(grown_columns):
        # A bare array would leave pandas to guess the dtype.
        needs_dtype = dtype == np.dtype(object) or values.dtype != dtype
        columns[position] = pd.Series(values, dtype=dtype) if needs_dtype else values
    # pandas warns on each later insert into a frame of over 100 separate arrays.
    result = pd.DataFrame(columns, copy=len(columns) > 100)
    result.columns = X.columns
    return result


def _grow_columns(
    features: Features, recipes: list[Recipe], floats: bool = False
) -> Any:
    real = np.arange(len(features.table))
    n_categories = 0
    for given, values, is_category in features.columns:
        if is_category:
            donors = [r.rows[r.donors[n_categories]] for r in recipes]
            n_categories += 1
            yield given.take(np.concatenate([real, *donors]))
            continue
        as_floats = floats and not beyond_floats(values)
        grown = _grow_numbers(values, recipes, float if as_floats else values.dtype)
        if pd.api.types.is_object_dtype(given.dtype):
            grown = np.concatenate([given, grown[len(real) :]], dtype=object)
        yield grown


def _grow_numbers(real: NDArray, recipes: list[Recipe], dtype: Any) -> NDArray:
    """`real`, a matrix or one column, followed by its interpolated rows."""
    n_rows = len(real) + sum(len(recipe.lam) for recipe in recipes)
    result = np.empty((n_rows, *real.shape[1:]), dtype)

    def copy(part: slice) -> None:
        result[part] = real[part]

    for_each(copy, blocks(len(real), real[0].size, PART))
    unwritten = result[len(real) :]
    for recipe in recipes:
        _write_new_rows(result[recipe.rows], recipe, unwritten)
        unwritten = unwritten[len(recipe.lam) :]
    return result


def _write_new_rows(minority: NDArray, recipe: Recipe, into: NDArray) -> None:
    between = _between_huge_integers if beyond_floats(minority, 2**52) else _between
    if between is _between:
        minority = minority.astype(float, copy=False)
    lam = recipe.lam[:, None] if minority.ndim == 2 else recipe.lam

    def write(block: slice) -> None:
        # "clip" lets NumPy write straight to `out`; nothing is out of range.
        out = into[block] if into.dtype == minority.dtype else None
        start = minority.take(recipe.parent[block], axis=0, out=out, mode="clip")
        end = minority.take(recipe.neighbour[block], axis=0)
        between(start, end, lam[block], into[block])

    for_each(write, blocks(len(lam), minority[0].size, PART))


def _between(start: NDArray, end: NDArray, lam: NDArray, into: NDArray) -> None:
    """`formulas.interpolate` with no temporary arrays, rounded to fit `into`."""
    step = np.subtract(end, start, out=end)
    step *= lam
    if into.dtype.kind != "f":
        np.rint(step, out=step)
    np.add(start, step, out=into, casting="unsafe")


def _between_huge_integers(
    start: NDArray, end: NDArray, lam: NDArray, into: NDArray
) -> None:
    # Floats would round these. The difference of any two 64-bit integers fits in an
    # unsigned one, so the step is calculated in those.
    rising = end >= start
    first, last = start.astype(np.uint64), end.astype(np.uint64)
    step = np.rint(lam * np.where(rising, last - first, first - last)).astype(np.uint64)
    into[:] = np.where(rising, first + step, first - step)
