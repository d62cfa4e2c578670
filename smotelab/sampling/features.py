"""Sort X's columns into numbers and categories, for samplers that need distances."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from smotelab.sampling.base import is_whole
from smotelab.sampling.blocks import PART, blocks, for_each
from smotelab.sampling.polars_frames import is_polars, to_pandas
from smotelab.sampling.search import Points
from smotelab.sampling.table import Table, quoted

LARGEST_EXACT_INTEGER = 2**53  # floats skip whole numbers beyond this
LARGEST_VALUE = 1e150  # squares overflow not far beyond this
NUMBERS_IN_OBJECTS = {
    "integer": np.int64,
    "boolean": np.bool_,
    "floating": np.float64,
    "mixed-integer-float": np.float64,
    "decimal": np.float64,
}
TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}


class Column(NamedTuple):
    given: Any  # the values as X holds them
    values: NDArray  # as plain NumPy numbers, or as level numbers
    is_category: bool


class Features:
    """X, checked for use in distances.

    If all its columns hold one type of number, it is kept as one `matrix`. Otherwise
    `matrix` is None, and `columns` holds each column by itself.
    """

    def __init__(self, table: Table, categorical_features: Any) -> None:
        self.X = X = to_pandas(table.X) if is_polars(table.X) else table.X
        if sparse.issparse(X):
            raise ValueError(
                "X is a sparse matrix, and this sampler needs a dense one. Pass "
                f"X.toarray() ({X.shape[0] * X.shape[1] * 8 / 1e6:,.1f} MB), reduce it "
                "with TruncatedSVD first, or use one of the two random samplers."
            )
        self.table = table
        is_frame = isinstance(X, pd.DataFrame)
        names = X.columns if is_frame else range(X.shape[1])
        named = _positions(categorical_features, names)
        self.matrix = None if named else _as_matrix(X)
        self.columns: list[Column] = []
        if self.matrix is not None:
            if not _surely_finite(self.matrix):
                for name, values in zip(names, self.matrix.T, strict=True):
                    _check_finite(name, values)
            return
        given = [column.array for _, column in X.items()] if is_frame else X.T
        for position, (name, values) in enumerate(zip(names, given, strict=True)):
            self.columns.append(_read_column(name, values, position in named))
        if all(column.is_category for column in self.columns):
            raise ValueError(
                "X has no numeric column, so there are no distances to measure and "
                "nothing to interpolate. If some numbers are stored as text, convert "
                "them with pd.to_numeric. For categories alone, use one of the two "
                "random samplers, or imbalanced-learn's SMOTEN."
            )

    def points(self, rows: NDArray) -> Points:
        """The rows of one class, at SMOTE-NC's distances for that class."""
        numbers = self._numbers(rows)
        categories = [c.values[rows] for c in self.columns if c.is_category]
        return Points(
            numbers, categories, category_penalty(numbers) if categories else 0
        )

    def all_points(self, penalty_from: NDArray | slice = slice(None)) -> Points:
        """Every row, with the category penalty that the rows `penalty_from` set."""
        numbers = self._numbers(slice(None))
        categories = [c.values for c in self.columns if c.is_category]
        penalty = category_penalty(numbers[penalty_from]) if categories else 0
        return Points(numbers, categories, penalty)

    def _numbers(self, rows: NDArray | slice) -> NDArray:
        if self.matrix is not None:
            dtype = np.float32 if self.matrix.dtype == np.float32 else np.float64
            numbers = np.ascontiguousarray(_near_zero(self.matrix[rows]), dtype)
        else:
            columns = [c.values for c in self.columns if not c.is_category]
            numbers = np.empty((len(columns[0][rows]), len(columns)))
            for position, values in enumerate(columns):
                numbers[:, position] = _near_zero(values[rows])
        return numbers


def category_penalty(numbers: NDArray) -> float:
    """SMOTE-NC's Med²: the median of the numeric columns' standard deviations, squared.

    Where that is zero, categories would not count at all, so the median is taken
    over the columns that vary, and is 1 if none does.
    """
    # Sorting makes the rounding independent of the order of the rows. Subtracting the
    # first value makes a constant column give exactly 0.
    columns = np.array(numbers.T, dtype=float, order="C")
    columns.sort(axis=1)
    columns -= columns[:, :1].copy()
    spreads = columns.std(axis=1)
    median = np.median(spreads)
    if median == 0:
        median = np.median(spreads[spreads > 0]) if spreads.any() else 1
    return float(median * median)


def beyond_floats(values: NDArray, limit: int = LARGEST_EXACT_INTEGER) -> bool:
    """Whether `values` holds integers that a float would round."""
    if values.dtype.kind not in "iu" or values.dtype.itemsize < 8:
        return False
    return max(int(values.max()), -int(values.min())) > limit


def _near_zero(values: NDArray) -> NDArray:
    """Shift huge integers down, so that their differences survive as floats."""
    if not beyond_floats(values):
        return values
    return values.astype(np.uint64) - values.min(axis=0).astype(np.uint64)


def _as_matrix(X: Any) -> NDArray | None:
    if not isinstance(X, pd.DataFrame):
        return X if X.dtype.kind in "biuf" else None
    dtype, *others = set(X.dtypes.tolist())
    plain = not others and isinstance(dtype, np.dtype) and dtype.kind in "biuf"
    return X.to_numpy() if plain else None


def _positions(chosen: Any, names: Any) -> set[int]:
    """The column positions that `categorical_features` stands for."""
    if chosen is None or (isinstance(chosen, str) and chosen == "auto"):
        return set()
    chosen = list(chosen) if pd.api.types.is_list_like(chosen) else [chosen]
    names = list(names)
    if chosen and all(isinstance(item, bool | np.bool_) for item in chosen):
        if len(chosen) != len(names):
            raise ValueError(
                f"categorical_features is a mask of {len(chosen)} values, but X has "
                f"{len(names)} columns. Give one True or False for each column."
            )
        return set(np.flatnonzero(chosen).tolist())
    positions = set()
    for item in chosen:
        if is_whole(item) and -len(names) <= item < len(names):
            if item in names and names[item] != item:
                raise ValueError(
                    f"In categorical_features, {item} could be a column's name or "
                    "another's position. Give a True or False for each column instead."
                )
            positions.add(int(item) % len(names))
        elif item in names:
            positions.update(i for i, name in enumerate(names) if name == item)
        else:
            raise ValueError(
                f"categorical_features names {quoted(item)}, which is not a column of "
                f"X. Use a DataFrame's column names, or positions from 0 to "
                f"{len(names) - 1}."
            )
    return positions


def _read_column(name: Any, given: Any, is_named: bool) -> Column:
    if type(given) is pd.arrays.NumpyExtensionArray:  # only a wrapper
        given = np.asarray(given)
    dtype = given.dtype
    if isinstance(dtype, pd.SparseDtype):
        raise ValueError(
            f"Column {quoted(name)} is sparse, and this sampler needs dense columns. "
            "Convert it with .sparse.to_dense()."
        )
    if is_named or isinstance(dtype, pd.CategoricalDtype | pd.StringDtype):
        return _read_categories(name, given)
    if dtype.kind in "biuf":
        if not isinstance(dtype, np.dtype):
            _check_present(name, pd.isna(given))
        values = np.asarray(given, dtype=getattr(dtype, "numpy_dtype", dtype))
    else:
        content = pd.api.types.infer_dtype(given)
        if content in TIMES or dtype.kind in "mM":
            raise ValueError(
                f"Column {quoted(name)} holds dates or times, which have no common "
                "scale with the other columns. Turn it into a number, such as days "
                "since the first row, or drop it."
            )
        if content == "complex":
            raise ValueError(
                f"Column {quoted(name)} holds complex numbers. Split it into its real "
                "and imaginary parts."
            )
        if content not in NUMBERS_IN_OBJECTS:
            return _read_categories(name, given)
        _check_present(name, pd.isna(given))
        try:
            values = np.asarray(given).astype(NUMBERS_IN_OBJECTS[content])
        except OverflowError:
            raise ValueError(
                f"Column {quoted(name)} holds integers too large for 64 bits. "
                "Drop it if it is an identifier; otherwise rescale it."
            ) from None
    if not _surely_finite(values):
        _check_finite(name, values)
    return Column(given, values, is_category=False)


def _read_categories(name: Any, given: Any) -> Column:
    try:
        levels = pd.factorize(given)[0]
    except TypeError:
        raise ValueError(
            f"Column {quoted(name)} holds lists or other containers. Give each cell "
            "one number or one category."
        ) from None
    _check_present(name, levels < 0)
    return Column(given, levels, is_category=True)


def _surely_finite(values: NDArray) -> bool:
    """A fast test that no value is missing or huge. If False, check each column."""
    if values.dtype.kind != "f":
        return True
    values = values.T if values.flags.f_contiguous else values  # as a DataFrame's is
    squares: list[float] = []
    for_each(
        lambda part: squares.append(float(np.vdot(values[part], values[part]))),
        blocks(len(values), values[0].size, 4 * PART),
        uses_blas=values.size > 10_000,
    )
    return sum(squares) < LARGEST_VALUE**2  # a NaN or an infinity spoils the sum


def _check_finite(name: Any, values: NDArray) -> None:
    _check_present(name, np.isnan(values))
    if (largest := float(np.abs(values).max())) > LARGEST_VALUE:
        what = "infinity" if largest == np.inf else f"a value of size {largest:.0e}"
        raise ValueError(
            f"Column {quoted(name)} holds {what}, so distances between rows cannot "
            "be measured. Replace that value, or drop its row."
        )


def _check_present(name: Any, is_missing: NDArray) -> None:
    if is_missing.any():
        raise ValueError(
            f"Column {quoted(name)} has missing values (NaN) in {is_missing.sum():,} "
            f"of its {len(is_missing):,} rows, so distances between rows cannot be "
            "measured. Fill them first, for example with SimpleImputer in a Pipeline."
        )
