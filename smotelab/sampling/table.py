"""X and y as the user gave them: checked on the way in, rebuilt on the way out."""

from itertools import count, islice
from operator import length_hint
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from smotelab.sampling.memory import require_memory
from smotelab.sampling.polars_frames import is_polars


class Table:
    """A labelled table. Classes are numbered 0, 1, ... in their labels' order."""

    def __init__(self, X: Any, y: Any) -> None:
        self.X = _read_rows(X)
        self.y = _read_labels(y)
        _check_alignment(self.X, self.y)
        self.classes, self.labels, self.sizes = _number_classes(self.y)

    def __len__(self) -> int:
        return len(self.classes)

    def rows_of(self, class_: int) -> NDArray:
        return np.flatnonzero(self.classes == class_)

    def by_label(self, counts: dict[int, int]) -> dict[Any, int]:
        """`counts`, with each class's label in place of its number."""
        return {self.labels[class_]: n for class_, n in counts.items()}

    def name(self, class_: int) -> str:
        """A class as a message spells it: Class "fraud", or Class 1."""
        return f"Class {quoted(self.labels[class_])}"

    def select(self, rows: NDArray) -> tuple[Any, Any]:
        """X and y at the positions `rows`."""
        return _take(self.X, rows), _take(self.y, rows)

    def repeat(self, rows: NDArray) -> tuple[Any, Any]:
        """X and y at the positions `rows`: all the real rows, then the copies."""
        return self._indexed(_take(self.X, rows, False), _take(self.y, rows, False))

    def grown(self, X: Any, n_new: dict[int, int]) -> tuple[Any, Any]:
        """Pair an X that has `n_new` more rows of each class with its y."""
        examples = [int(np.argmax(self.classes == class_)) for class_ in n_new]
        counts = list(n_new.values())
        if isinstance(self.y, np.ndarray):
            y = np.concatenate([self.y, self.y[examples].repeat(counts, axis=0)])
        else:
            new = np.repeat(np.array(examples, dtype=np.intp), counts)
            y = _take(self.y, np.concatenate([np.arange(len(self)), new]), False)
        return self._indexed(X, y)

    def require_room(self, n_new: int, as_floats: bool = False) -> None:
        """Refuse to add `n_new` rows if the result cannot fit in memory."""
        X = self.X
        if sparse.issparse(X):
            row_bytes = X.nnz / len(self) * (X.dtype.itemsize + 8)
        elif is_polars(X):
            # New rows are built in pandas first, so they are held twice.
            row_bytes = 2 * max(X.estimated_size() / len(self), 8 * X.width)
        elif isinstance(X, pd.DataFrame):
            # A column of pandas' own types also needs a list of rows to copy.
            dtypes = X.dtypes.tolist()
            row_bytes = sum(
                t.itemsize if isinstance(t, np.dtype) else 16 for t in dtypes
            )
            row_bytes += 0 if X.index.dtype.kind in "iu" else 80  # "synthetic-..."
        else:
            widened = as_floats and X.dtype.kind in "biu"
            row_bytes = X.shape[1] * (8 if widened else X.dtype.itemsize)
        record_bytes = 48  # a row's label, its index label and its entry in origin_
        n_rows = len(self) + n_new
        require_memory(
            n_rows * (row_bytes + record_bytes),
            f"The result, {n_rows:,} rows by {X.shape[1]:,} columns,",
            "Ask for fewer new rows, or undersample the majority first.",
        )

    def _indexed(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Give the real rows their own index labels, and the new rows fresh ones."""
        old = new = None
        for given, result in (self.X, X), (self.y, y):
            if _is_pandas(given):
                if old is None or not given.index.identical(old):
                    old = given.index
                    new = _extend_index(old, len(result) - len(old))
                result.index = new
        return X, y


def quoted(name: Any) -> str:
    return f'"{name}"' if isinstance(name, str) else str(name)


def _is_pandas(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | pd.Series)


def _as_array(data: Any) -> NDArray:
    if np.ma.is_masked(data):
        raise ValueError(
            "A masked array would lose its mask here. Fill or drop the masked "
            "values first, for example with .filled(np.nan)."
        )
    array = np.asarray(data)
    if not isinstance(data, np.ndarray) and array.size:
        # NumPy turns numbers beside text into text, and rounds huge integers.
        as_text = array.dtype.kind in "US"
        if as_text or (array.dtype.kind == "f" and np.abs(array).max() >= 2.0**53):
            objects = np.asarray(data, dtype=object)
            return array if (objects == array.astype(object)).all() else objects
    return array


def _read_rows(X: Any) -> Any:
    if is_polars(X, "LazyFrame"):
        raise ValueError("X is a LazyFrame, which has no rows yet. Pass X.collect().")
    if sparse.issparse(X):
        X = X.tocsr()
    elif not (isinstance(X, pd.DataFrame) or is_polars(X)):
        if isinstance(X, list | tuple) and len(set(map(length_hint, X))) > 1:
            raise ValueError("The rows of X differ in length. Give each every column.")
        X = _as_array(X)
    if len(X.shape) != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but its shape is {X.shape}. "
            'For a single column, use table[["name"]] or X.reshape(-1, 1).'
        )
    if 0 in X.shape:
        raise ValueError(f"X is empty: {X.shape[0]} rows by {X.shape[1]} columns.")
    return X


def _read_labels(y: Any) -> Any:
    if not (_is_pandas(y) or is_polars(y) or is_polars(y, "Series")):
        y = _as_array(y)
    if y.shape == () or y.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"y must hold one class label for each row, but its shape is {y.shape}. "
            "Pass the column of labels itself; for one-hot labels, y.argmax(axis=1)."
        )
    return y


def _check_alignment(X: Any, y: Any) -> None:
    if X.shape[0] != len(y):
        raise ValueError(
            f"X has {X.shape[0]:,} rows but y has {len(y):,} labels. Each row needs "
            "exactly one: were rows dropped from one and not from the other?"
        )
    if not (_is_pandas(X) and _is_pandas(y)) or X.index.equals(y.index):
        return
    if X.index.isin(y.index).all() and y.index.isin(X.index).all():
        raise ValueError(
            "X and y have the same index labels in different orders, so rows would "
            "get other rows' classes. Use y.loc[X.index] to match them by label, "
            "or y.to_numpy() if they already match by position."
        )


def _number_classes(y: Any) -> tuple[NDArray, list[Any], list[int]]:
    """Each row's class number, then each class's label and size."""
    values = np.asarray(y).ravel()
    if values.dtype.kind in "biu" and values.min() == 0 and values.max() == 1:
        classes = values.astype(np.uint8)  # the usual case is numbered already
        n_ones = int(np.count_nonzero(classes))
        return (
            classes,
            np.array([0, 1], values.dtype).tolist(),
            [len(y) - n_ones, n_ones],
        )
    classes, labels = pd.factorize(values, sort=True)
    if classes.min() < 0:
        missing = np.flatnonzero(classes < 0)
        raise ValueError(
            f"y has no label for {len(missing):,} of its rows, first at position "
            f"{missing[0]}. Drop those rows from both X and y."
        )
    if len(labels) == 1:
        raise ValueError(
            f"y holds only one class, {quoted(labels[0])}. Resampling needs two or "
            "more: if this is part of a split, make the split stratified."
        )
    fractional = labels.dtype.kind == "f" and (labels != np.round(labels)).any()
    if fractional and len(labels) > min(20, max(2, len(values) // 2)):
        raise ValueError(
            f"y holds {len(labels):,} different decimal numbers, so it looks like a "
            "measurement. Samplers need classes, such as y > threshold."
        )
    sizes = np.bincount(classes).tolist()
    return classes.astype(np.min_scalar_type(len(labels))), labels.tolist(), sizes


def _take(data: Any, rows: NDArray, with_index: bool = True) -> Any:
    if isinstance(data, pd.Series) and not with_index:
        values = data.array.take(rows)
        return pd.Series(values, dtype=data.dtype, name=data.name, copy=False)
    if _is_pandas(data):
        return data.take(rows)
    if isinstance(data, np.ndarray) and data.flags.c_contiguous:
        return data.take(rows, axis=0)
    return data[rows]


def _extend_index(index: pd.Index, n_new: int) -> pd.Index:
    """`index`, then `n_new` labels that it does not hold."""
    if n_new == 0:
        return index
    if isinstance(index, pd.RangeIndex) and index.step == 1:
        return pd.RangeIndex(index.start, index.stop + n_new, name=index.name)
    if index.dtype.kind in "iu" and not index.hasnans:
        first = int(index.max()) + 1
        if first + n_new < 2**63:
            labels = [index.to_numpy(np.int64), np.arange(first, first + n_new)]
            return pd.Index(np.concatenate(labels), name=index.name, copy=False)
    taken = set(index.get_level_values(0).unique().tolist())
    names = (f"synthetic-{number}" for number in count())
    fresh = list(islice((name for name in names if name not in taken), n_new))
    if isinstance(index, pd.MultiIndex):
        levels = [fresh] + [[""] * n_new] * (index.nlevels - 1)
        return index.append(pd.MultiIndex.from_arrays(levels, names=index.names))
    return index.append(pd.Index(fresh, name=index.name))
