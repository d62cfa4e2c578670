"""Polars in, Polars out, with no need for Polars or PyArrow to be installed."""

import sys
from typing import Any

import pandas as pd


def is_polars(data: Any, kind: str = "DataFrame") -> bool:
    """Whether `data` is of the Polars class `kind`: DataFrame, LazyFrame or Series."""
    # Nobody can hold a Polars object without having imported Polars.
    polars = sys.modules.get("polars")
    return polars is not None and isinstance(data, getattr(polars, kind))


def to_pandas(frame: Any) -> pd.DataFrame:
    """The same columns in pandas. Polars' own method for this needs PyArrow."""
    columns = {
        column.name: column.to_list() if column.dtype.is_nested() else column.to_numpy()
        for column in frame
    }
    return pd.DataFrame(columns, copy=False)


def append_rows(frame: Any, new_rows: pd.DataFrame) -> Any:
    """The Polars `frame`, followed by `new_rows` in its dtypes."""
    import polars

    columns = []
    for name, dtype in frame.schema.items():
        values = new_rows[name].to_numpy()
        # Polars reads the type of text from a list, but not from an array of objects.
        values = values.tolist() if values.dtype == object else values
        columns.append(polars.Series(name, values).cast(dtype))
    return frame.vstack(polars.DataFrame(columns))
