"""Containers, dtypes, labels and indexes come back as the docs say."""

import copy
import tracemalloc
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy import sparse

from smotelab.sampling import SMOTE, RandomOverSampler


@pytest.fixture
def messy(overlap):
    X, y = overlap
    whole = np.arange(130) % 4
    frame = pd.DataFrame(
        {
            "float": 9 * X[:, 0],
            "float32": X[:, 1].astype("float32"),
            "huge": 2**60 + 1 + whole,
            "uint8": whole.astype("uint8"),
            "bool": whole == 1,
            "Int64": pd.array(whole, dtype="Int64"),
            "Float32": pd.array(X[:, 2], dtype="Float32"),
            "boolean": pd.array(whole == 2, dtype="boolean"),
            "text": np.resize(["a", "b"], 130),
            "string": pd.array(np.resize(["a", "b"], 130), dtype="string"),
            "object text": pd.Series(np.resize(["a", "b"], 130), dtype=object),
            "object numbers": pd.Series(X[:, 2], dtype=object),
            "decimal": [Decimal(int(n)) / 10 for n in whole],
            "category": pd.Categorical(whole, categories=[3, 9, 2, 1, 0], ordered=True),
        }
    ).rename_axis(columns="measure")
    frame.index = pd.Index(np.arange(100, 230)[::-1], name="id")
    return frame, pd.Series(y, frame.index, name="fraud")


def test_real_rows_come_back_bit_for_bit_with_their_labels(any_sampler, messy):
    X, y = messy
    sampler = any_sampler()
    X_new, y_new = sampler.fit_resample(X, y)
    real = np.arange(130) if len(X_new) > 130 else sampler.sample_indices_
    assert len(X_new) != 130 and (np.diff(real) > 0).all()
    assert_frame_equal(X_new[: len(real)], X.iloc[real], check_exact=True)
    assert_series_equal(y_new[: len(real)], y.iloc[real])
    assert X_new.index.is_unique and X_new.index.equals(y_new.index)
    assert not X_new.isna().any().any()


def test_sample_indices_name_the_rows_returned(selecting, messy):
    X, y = messy
    sampler = selecting()
    X_new, y_new = sampler.fit_resample(X, y)
    assert_frame_equal(X_new, X.iloc[sampler.sample_indices_].set_axis(X_new.index))
    assert y_new.tolist() == y.iloc[sampler.sample_indices_].tolist()


def test_numbers_held_as_objects_are_still_interpolated(messy):
    grown, _ = SMOTE(random_state=0).fit_resample(*messy)
    assert grown["object numbers"].nunique() == 200


@pytest.mark.parametrize("kind", ["array", "frame", "messy", "balanced"])
def test_inputs_are_untouched_and_share_no_memory(any_sampler, overlap, messy, kind):
    X, y = messy if kind == "messy" else overlap
    if kind == "frame":
        X, y = pd.DataFrame(X), pd.Series(y)
    if kind == "balanced":
        y = np.arange(130) % 2
    X_before, y_before = copy.deepcopy((X, y))
    X_new, y_new = any_sampler().fit_resample(X, y)
    getattr(X_new, "iloc", X_new)[:, 0] = -1.0
    getattr(y_new, "iloc", y_new)[:] = 7
    assert_frame_equal(pd.DataFrame(X), pd.DataFrame(X_before), check_exact=True)
    assert (y == y_before).all()


def test_every_container_gives_the_same_rows(any_sampler, overlap):
    X, y = overlap
    expected = any_sampler().fit_resample(X, y)
    frozen = X.copy()
    frozen.flags.writeable = False
    for given in [
        (X.tolist(), y.tolist()),
        (pd.DataFrame(X, columns=["same"] * 3), pd.Series(y)),
        (pd.DataFrame(X).astype({0: "Float64"}), pd.DataFrame({"y": y})),
        (np.asfortranarray(X), y[:, None]),
        (X.repeat(2, axis=1)[:, ::2], tuple(y)),
        (X.astype(object), pd.Series(y)),
        (X.astype(">f8"), y.astype(">i4")),
        (frozen, pd.Categorical(y)),
    ]:
        X_new, y_new = any_sampler().fit_resample(*given)
        np.testing.assert_array_equal(np.asarray(X_new, dtype=float), expected[0])
        np.testing.assert_array_equal(np.ravel(y_new), expected[1])
        assert isinstance(X_new, pd.DataFrame) == isinstance(given[0], pd.DataFrame)
        assert np.ndim(y_new) == np.ndim(given[1])


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series(["ok", "fraud"]),
        pd.Series(["ok", "fraud"], dtype=object),
        pd.Series(["ok", "fraud"], dtype="category"),
        pd.Series([False, True]),
        pd.Series([1, -1], dtype="Int8"),
        pd.Series([0.5, 1.5]),
        pd.Series([1, "one"]),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"])),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_any_label_type(any_sampler, overlap, labels):
    X, y = overlap
    expected = labels[any_sampler().fit_resample(X, y)[1]].tolist()
    given = labels[y].reset_index(drop=True)
    result = any_sampler().fit_resample(X, given)[1]
    assert result.dtype == labels.dtype and result.tolist() == expected
    assert any_sampler().fit_resample(X, given.tolist())[1].tolist() == expected


@pytest.mark.parametrize("dtype", ["float32", "float16", "int64", "uint8", "bool"])
def test_array_dtypes(any_sampler, overlap, dtype):
    X = np.abs(np.tile(overlap[0], 2) * [9, 9, 9, 1, 1, 1]).astype(int).astype(dtype)
    sampler = any_sampler()
    result = sampler.fit_resample(X, overlap[1])[0]
    widened = hasattr(sampler, "origin_") and X.dtype.kind != "f"
    assert result.dtype == ("float64" if widened else dtype)


def test_an_integer_array_that_floats_cannot_hold_is_refused(interpolating, overlap):
    X = (9 * overlap[0]).astype(int) + [0, 2**60, 0]
    with pytest.raises(ValueError, match=r"Column 1 holds integers beyond 2\*\*53"):
        interpolating().fit(X, overlap[1])


def test_a_list_keeps_its_huge_integers_and_its_text(growing, overlap):
    X, y = overlap
    rows = [[2**60 + 1 + at % 2, x] for at, x in enumerate(X[:, 0].tolist())]
    for given in rows, [[*row, "text"] for row in rows]:
        assert growing().fit_resample(given, y)[0][:130].tolist() == given


@pytest.mark.parametrize(
    ("index", "first_new"),
    [
        (pd.RangeIndex(100, 230), 230),
        (pd.RangeIndex(0, 260, 2), 259),
        (pd.Index(np.arange(126, 256).astype("uint8")), 256),
        (pd.Index([7] * 130), 8),
        (pd.Index([f"p{n}" for n in range(130)], name="patient"), "synthetic-0"),
        (pd.Index([f"synthetic-{n}" for n in range(130)]), "synthetic-130"),
        (pd.CategoricalIndex(range(130)), "synthetic-0"),
        (pd.date_range("2020", periods=130), "synthetic-0"),
        (pd.Index(np.arange(130) / 2), "synthetic-0"),
        (pd.MultiIndex.from_product([range(65), ["l", "r"]]), ("synthetic-0", "")),
    ],
)
def test_new_rows_get_fresh_index_labels(growing, overlap, index, first_new):
    X, y = pd.DataFrame(overlap[0], index), pd.Series(overlap[1], index)
    X_new, y_new = growing().fit_resample(X, y)
    new = X_new.index[130:]
    assert X_new.index[:130].tolist() == index.tolist()
    assert new[0] == first_new and new.is_unique and not set(new) & set(index)
    assert X_new.index.names == index.names and X_new.index.equals(y_new.index)


def test_unrelated_indexes_match_by_position(overlap):
    X, y = pd.DataFrame(overlap[0]), pd.Series(overlap[1], range(500, 630))
    X_new, y_new = RandomOverSampler().fit_resample(X, y)
    assert (X_new.index[-1], y_new.index[-1]) == (199, 699)


def test_every_way_to_name_a_categorical_column(by_distance, overlap):
    X, y = overlap
    frame = pd.DataFrame(
        {"x": X[:, 0], "code": 50 * (np.arange(130) % 3), "z": X[:, 1]}
    )
    expected = by_distance().fit_resample(frame.astype({"code": "category"}), y)[0]
    mask = np.array([False, True, False])
    for X, ways in [
        (frame, ["code", ["code"], frame.columns[[1]], [1], mask, pd.Series(mask)]),
        (frame.to_numpy(), [[1], [-2], np.array([1]), mask, mask.tolist()]),
        (frame.to_numpy(dtype=object), [[1]]),
    ]:
        for way in ways:
            result = by_distance(categorical_features=way).fit_resample(X, y)[0]
            np.testing.assert_array_equal(
                np.asarray(result, float), expected.astype(float)
            )


def test_random_samplers_take_anything(at_random, overlap):
    X, y = overlap
    frame = pd.DataFrame({"when": pd.date_range("2020", periods=130), "text": None})
    frame["x"] = np.resize([np.nan, np.inf], 130)
    sampler = at_random()
    result = sampler.fit_resample(frame, y)[0]
    assert_frame_equal(
        result, frame.iloc[sampler.sample_indices_].set_axis(result.index)
    )
    for matrix in sparse.csr_matrix(X), sparse.coo_array(X), sparse.csc_array(X):
        result = sampler.fit_resample(matrix, y)[0]
        np.testing.assert_array_equal(result.toarray(), X[sampler.sample_indices_])


def test_a_wide_mixed_frame_takes_new_columns_without_a_warning(overlap):
    frame = pd.DataFrame(np.tile(overlap[0], 40)).assign(text="a")
    grown, _ = SMOTE().fit_resample(frame, overlap[1])
    with warnings.catch_warnings(action="error"):
        grown["extra"] = 1
    assert grown.shape == (200, 122)


def peak_bytes(sampler, X, y):
    tracemalloc.start()
    sampler.fit_resample(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.fixture
def one_thread(monkeypatch):
    monkeypatch.setattr("smotelab.sampling.blocks._allowed_threads", lambda: 1)


def test_two_thousand_levels_take_a_few_megabytes(by_distance, one_thread):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=3_000), "town": np.arange(3_000) % 2_000})
    assert peak_bytes(by_distance(), X.astype({"town": str}), X.index < 600) < 12e6


def test_memory_is_the_result_and_a_block(one_thread):
    X = np.random.default_rng(0).normal(size=(40_000, 40))
    result_bytes = 2 * 36_000 * 40 * 8
    assert peak_bytes(SMOTE(), X, np.arange(40_000) < 4_000) < result_bytes + 6e6
