"""Bad input raises a ValueError that names the cause."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from smotelab.sampling import ADASYN, SMOTE, BorderlineSMOTE, EditedNearestNeighbours

BAD_TABLES = {
    "130 rows but y has 126": lambda X, y: (X, y[:126]),
    "different orders": lambda X, y: (pd.DataFrame(X), pd.Series(y)[::-1]),
    "only one class, 0": lambda X, y: (X, 0 * y),
    "no label for 30": lambda X, y: (X, np.where(y, np.nan, 0)),
    "no label for 1 ": lambda X, y: (X, [np.nan, *map(str, y[1:])]),
    "measurement": lambda X, y: (X, X[:, 0]),
    "one class label for each row": lambda X, y: (X, np.eye(2)[y]),
    "column of labels itself": lambda X, y: (X, "fraud"),
    "reshape": lambda X, y: (X[:, 0], y),
    "empty": lambda X, y: (X[:0], y[:0]),
    "differ in length": lambda X, y: ([*X.tolist()[1:], [1]], y),
    "mask": lambda X, y: (np.ma.masked_less(X, 0), y),
}
BAD_COLUMNS = {
    "missing values .* in 65": [1.0, np.nan],
    "missing": pd.array([1, None], dtype="Int64"),
    "has missing": ["a", None],
    "NaN": pd.Series([1, None], dtype=object),
    "infinity": [1.0, -np.inf],
    "1e\\+300": [1.0, 1e300],
    "dates": pd.to_datetime(["2020", "2021"]),
    "dates or": pd.to_datetime(["2020", "2021"], utc=True),
    "or times": pd.to_datetime(["2020", "2021"]).date,
    "times": pd.to_timedelta([1, 2], unit="D"),
    "complex": [1j, 2],
    "lists": [[1], [2, 3]],
    "64 bits": [1, 10**30],
    "sparse": pd.arrays.SparseArray([0.0, 1.0]),
}


@pytest.mark.parametrize("message", BAD_TABLES)
def test_a_bad_table(any_sampler, overlap, message):
    with pytest.raises(ValueError, match=message):
        any_sampler().fit_resample(*BAD_TABLES[message](*overlap))


@pytest.mark.parametrize("message", BAD_COLUMNS)
def test_a_bad_column_is_named(by_distance, overlap, message):
    X, y = overlap
    column = pd.Series(BAD_COLUMNS[message]).iloc[np.arange(130) % 2]
    frame = pd.DataFrame(X).assign(age=column.reset_index(drop=True))
    with pytest.raises(ValueError, match=f'Column "age" .*{message}'):
        by_distance().fit_resample(frame, y)


def test_one_gap_in_a_majority_row_of_an_array_is_found(by_distance, overlap):
    X, y = overlap
    X[np.flatnonzero(y == 0)[-1], 2] = np.nan
    with pytest.raises(ValueError, match="Column 2 has missing values"):
        by_distance().fit_resample(X, y)


def test_sparse_input_gets_the_remedy(by_distance, overlap):
    with pytest.raises(ValueError, match="toarray"):
        by_distance().fit_resample(sparse.csr_array(overlap[0]), overlap[1])


def test_a_table_with_no_numeric_column(by_distance, overlap):
    X, y = overlap
    for text in X.astype(str), pd.DataFrame(X).astype(str):
        with pytest.raises(ValueError, match="no numeric column.*SMOTEN"):
            by_distance().fit_resample(text, y)


@pytest.mark.parametrize(
    ("size", "message"),
    [
        (4, 'Class "fraud" has 4 rows, so each has only 3 neighbours.* Use 3 or fewer'),
        (1, 'Class "fraud" has 1 row, so it has no neighbour.*Collect more'),
    ],
)
def test_a_class_too_small(interpolating, overlap, size, message):
    with pytest.raises(ValueError, match=message):
        interpolating().fit(overlap[0], np.where(np.arange(130) < size, "fraud", "ok"))


def test_identical_minority_rows(interpolating, overlap):
    X, y = overlap
    X[y == 1] = 0.1
    for table in X, pd.DataFrame(X).assign(text="a"):
        with pytest.raises(ValueError, match="Class 1 .*nothing to interpolate"):
            interpolating().fit(table, y)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (SMOTE(k_neighbors=0), "k_neighbors must be a whole number"),
        (SMOTE(k_neighbors=2.5), "k_neighbors must be a whole number"),
        (ADASYN(n_neighbors=30), "n_neighbors is 30"),
        (BorderlineSMOTE(m_neighbors=130), "X has 130 rows.*m_neighbors is 130"),
        (BorderlineSMOTE(kind="borderline-2"), "kind must be"),
        (EditedNearestNeighbours(kind_sel="most"), "kind_sel must be"),
        (SMOTE(random_state=-1), "random_state must be"),
        (SMOTE(categorical_features=["town"]), '"town", which is not a column'),
        (SMOTE(categorical_features=[9]), "9, which is not a column"),
        (SMOTE(categorical_features=[True]), "mask of 1 values"),
        (SMOTE(categorical_features=[1]), "name or another's position"),
    ],
)
def test_a_bad_setting(sampler, message, overlap):
    with pytest.raises(ValueError, match=message):
        sampler.fit(pd.DataFrame(overlap[0], columns=[1, 2, 3]), overlap[1])
