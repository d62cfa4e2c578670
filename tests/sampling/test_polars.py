"""Polars in, Polars out, with the same rows as for pandas."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.pipeline import make_pipeline
from polars.testing import assert_frame_equal
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from smotelab import SMOTE, datasets

HOMES = ["rent", "own", "free"]


@pytest.fixture
def mixed(overlap):
    X, y = overlap
    homes = [HOMES[row % 3] for row in range(len(y))]
    columns = {
        "float": X[:, 0],
        "single": pl.Series(X[:, 1], dtype=pl.Float32),
        "count": pl.Series(np.abs(X[:, 2] * 3).astype(int), dtype=pl.UInt8),
        "huge": 2**60 + np.arange(len(y)) % 2,
        "flag": X[:, 0] > 0,
        "text": homes,
        "categorical": pl.Series(homes, dtype=pl.Categorical),
        "enum": pl.Series(homes, dtype=pl.Enum(HOMES)),
    }
    labels = pl.Series("outcome", np.where(y, "rare", "usual"), dtype=pl.Categorical)
    return pl.DataFrame(columns), labels


def test_every_dtype_comes_back_with_the_rows_that_pandas_gets(any_sampler, mixed):
    X, y = mixed
    in_pandas = pd.DataFrame({column.name: column.to_numpy() for column in X})
    expected_X, expected_y = any_sampler().fit_resample(in_pandas, y.to_numpy())
    sampler = any_sampler()
    X_new, y_new = sampler.fit_resample(X, y)
    assert len(X_new) != len(X)
    assert X_new.schema == X.schema
    assert (y_new.name, y_new.dtype) == ("outcome", y.dtype)
    assert X_new.to_dict(as_series=False) == expected_X.to_dict("list")
    assert y_new.to_list() == list(expected_y)
    assert list(sampler.get_feature_names_out()) == X.columns


def test_a_real_table():
    X, y = datasets.load("german")
    X_new, _ = SMOTE(random_state=0).fit_resample(pl.DataFrame(X.to_dict("list")), y)
    expected, _ = SMOTE(random_state=0).fit_resample(X, y)
    assert X_new.to_dict(as_series=False) == expected.to_dict("list")


def test_x_and_y_each_keep_their_own_type(any_sampler, overlap):
    X, y = overlap
    expected_X, expected_y = any_sampler().fit_resample(X, y)
    for given in [(pl.DataFrame(X), y), (X, pl.Series(y)), (X, pl.DataFrame({"y": y}))]:
        X_new, y_new = any_sampler().fit_resample(*given)
        assert (type(X_new), type(y_new)) == tuple(map(type, given))
        np.testing.assert_array_equal(X_new, expected_X)
        np.testing.assert_array_equal(np.ravel(y_new), expected_y)


def test_nothing_to_add_returns_an_equal_frame(growing, mixed):
    X, y = mixed
    assert_frame_equal(growing(ratio=9).fit_resample(X, y)[0], X)


def test_decimals_are_interpolated_and_real_ones_stay_exact(overlap):
    prices = [Decimal(f"{value:.2f}") for value in overlap[0][:, 0]]
    X = pl.DataFrame({"price": prices})
    X_new, _ = SMOTE(random_state=0).fit_resample(X, overlap[1])
    floats, _ = SMOTE(random_state=0).fit_resample(X.cast(float), overlap[1])
    assert_frame_equal(X_new[:130], X)
    np.testing.assert_allclose(X_new.cast(float), floats, atol=0.0051)


AWKWARD = [
    ("missing values", [1, None]),
    ("missing values", ["a", None]),
    ("missing values", [True, None]),
    ("dates or times", [datetime.date(2020, 1, 1)] * 2),
    ("dates or times", [datetime.time(9)] * 2),
    ("lists or other containers", [[1, 2], [3, 4]]),
    ("lists or other containers", [{"a": 1}, {"a": 2}]),
]


@pytest.mark.parametrize(("message", "values"), AWKWARD)
def test_a_column_with_no_distances_is_named(by_distance, overlap, message, values):
    X = pl.DataFrame(overlap[0]).with_columns(pl.Series("odd", values * 65))
    with pytest.raises(ValueError, match=f'Column "odd" .*{message}'):
        by_distance().fit(X, overlap[1])


@pytest.mark.parametrize("values", [values for _, values in AWKWARD])
def test_the_random_samplers_take_any_column(at_random, overlap, values):
    X, sampler = pl.DataFrame({"odd": values * 65}), at_random()
    X_new, _ = sampler.fit_resample(X, overlap[1])
    assert X_new["odd"].to_list() == [values[i % 2] for i in sampler.sample_indices_]


def test_bad_input_is_explained(overlap):
    X, y = pl.DataFrame(overlap[0]), overlap[1]
    with pytest.raises(ValueError, match=r"X\.collect\(\)"):
        SMOTE().fit(X.lazy(), y)
    with pytest.raises(ValueError, match="no label for 1 of its rows"):
        SMOTE().fit(X, pl.Series([None, *y[1:].tolist()]))
    with pytest.raises(ValueError, match="table of rows and columns"):
        SMOTE().fit(X.to_series(), y)
    with pytest.raises(ValueError, match="GB of memory"):
        SMOTE(sampling_strategy={1: 10**13}).fit(X, y)


def test_in_a_pipeline(overlap):
    X, y = pl.DataFrame(overlap[0], schema=["a", "b", "c"]), pl.Series(overlap[1])
    scaler = StandardScaler().set_output(transform="polars")
    model = make_pipeline(scaler, SMOTE(random_state=0), GaussianNB()).fit(X, y)
    resampled, _ = model[:-1].fit_resample(X, y)
    assert isinstance(resampled, pl.DataFrame)
    assert resampled.columns == scaler.transform(X).columns
    assert model[-1].class_count_.tolist() == [100, 100]


def test_column_names_reach_the_model_in_a_pipeline(overlap):
    X, y = pl.DataFrame(overlap[0], schema=["a", "b", "c"]), pl.Series(overlap[1])
    if not hasattr(GaussianNB().fit(X, y), "feature_names_in_"):
        pytest.skip("this scikit-learn cannot read this Polars' column names")
    scaler = StandardScaler().set_output(transform="polars")
    model = make_pipeline(scaler, SMOTE(random_state=0), GaussianNB()).fit(X, y)
    assert list(model[-1].feature_names_in_) == ["a", "b", "c"]
