"""`smotelab.reference` is the specification: each sampler must give the same rows."""

import doctest

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from imblearn import over_sampling, under_sampling
from numpy.random import default_rng
from numpy.testing import assert_array_equal

from smotelab import check, reference, sampling

LAYOUTS = {
    "normal": lambda X, rng: X,
    "skewed": lambda X, rng: np.exp(X @ rng.normal(size=(X.shape[1],) * 2) / 2),
    "ties": lambda X, rng: np.round(2 * X),
    "duplicates": lambda X, rng: X[rng.integers(len(X) // 2, size=len(X))],
    "far from zero": lambda X, rng: X + 1e9,
}
seeds = st.integers(0, 2**32)
ks = st.integers(1, 7)
amounts = st.integers(1, 300)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@st.composite
def tables(draw, most_classes=2):
    """Shuffled, overlapping classes. Class 0 is the largest."""
    rng = default_rng(draw(seeds))
    smaller = st.lists(st.integers(8, 90), min_size=1, max_size=most_classes - 1)
    sizes = [draw(st.integers(91, 160)), *draw(smaller)]
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = rng.normal(size=(len(y), draw(st.integers(1, 24))))
    X[:, 0] += y
    return LAYOUTS[draw(st.sampled_from(list(LAYOUTS)))](X, rng), y


def new_rows(sampler_class, X, y, n_new, seed, **settings):
    sampler = sampler_class(
        sampling_strategy={1: np.sum(y == 1) + n_new}, random_state=seed, **settings
    )
    return sampler.fit_resample(X, y)[0][len(y) :]


@quick
@given(tables(3), amounts, ks, seeds)
def test_smote(table, n_new, k, seed):
    X, y = table
    assert_array_equal(
        new_rows(sampling.SMOTE, X, y, n_new, seed, k_neighbors=k),
        reference.smote(X[y == 1], n_new, k, default_rng(seed)),
    )


@quick
@given(tables(3), amounts, ks, st.integers(2, 12), seeds)
def test_borderline_smote(table, n_new, k, m, seed):
    X, y = table
    n_majority = reference.count_majority_neighbours(X, y == 1, m)
    assume(np.any((m / 2 <= n_majority) & (n_majority < m)))
    neighbours = {"k_neighbors": k, "m_neighbors": m}
    assert_array_equal(
        new_rows(sampling.BorderlineSMOTE, X, y, n_new, seed, **neighbours),
        reference.borderline_smote(X, y == 1, n_new, k, m, default_rng(seed)),
    )


@quick
@given(tables(3), amounts, ks, seeds)
def test_adasyn(table, n_new, k, seed):
    X, y = table
    assert_array_equal(
        new_rows(sampling.ADASYN, X, y, n_new, seed, n_neighbors=k),
        reference.adasyn(X, y == 1, n_new, k, default_rng(seed)),
    )


@quick
@given(
    tables(), st.lists(st.integers(1, 5), min_size=1, max_size=3), amounts, ks, seeds
)
def test_smote_nc(table, n_levels, n_new, k, seed):
    X, y = table
    words = np.array(["rent", "own", "free", "other", "unknown"])
    categories = words[
        default_rng(seed).integers(n_levels, size=(len(y), len(n_levels)))
    ]
    frame = pd.DataFrame(X).join(pd.DataFrame(categories).add_prefix("text"))
    new = new_rows(sampling.SMOTE, frame, y, n_new, seed, k_neighbors=k)
    expected = reference.smote_nc(
        X[y == 1], categories[y == 1], n_new, k, default_rng(seed)
    )
    assert_array_equal(new.select_dtypes("number"), expected[0])
    assert_array_equal(new.filter(like="text"), expected[1])


@pytest.mark.parametrize(
    ("numbers", "penalty"),
    [
        ([[0, 0, 0], [2, 6, 20]], 9),  # standard deviations 1, 3 and 10
        ([[0, 5, 5], [4, 5, 5]], 4),  # the median is 0, and one feature varies
        ([[0.1, 5], [0.1, 5], [0.1, 5]], 1),
    ],
)
def test_the_category_penalty(numbers, penalty):
    numbers = np.array(numbers, dtype=float)
    assert reference.category_penalty(numbers) == penalty
    assert sampling.features.category_penalty(numbers) == penalty


@quick
@given(tables(3), amounts, seeds)
def test_random_oversampling(table, n_new, seed):
    X, y = table
    assert_array_equal(
        new_rows(sampling.RandomOverSampler, X, y, n_new, seed),
        reference.random_oversample(X[y == 1], n_new, default_rng(seed)),
    )


@quick
@given(tables(3), st.integers(1, 90), seeds)
def test_random_undersampling(table, n_kept, seed):
    X, y = table
    sampler = sampling.RandomUnderSampler(
        sampling_strategy={0: n_kept}, random_state=seed
    )
    X_new, y_new = sampler.fit_resample(X, y)
    assert_array_equal(
        X_new[y_new == 0],
        reference.random_undersample(X[y == 0], n_kept, default_rng(seed)),
    )
    assert_array_equal(X_new[y_new != 0], X[y != 0])


def assert_removes(sampler, X, y, is_removed):
    assume(set(y[~is_removed]) == set(y))  # the sampler refuses to erase a class
    sampler.set_params(sampling_strategy="all")
    assert_array_equal(sampler.fit(X, y).sample_indices_, np.flatnonzero(~is_removed))


@quick
@given(tables(3))
def test_tomek_links(table):
    assert_removes(sampling.TomekLinks(), *table, reference.tomek_links(*table))


@quick
@given(tables(3), ks)
def test_edited_nearest_neighbours(table, k):
    sampler = sampling.EditedNearestNeighbours(n_neighbors=k)
    assert_removes(sampler, *table, reference.edited_nearest_neighbours(*table, k))


def test_several_classes_grow_in_turn_from_one_generator():
    y = np.repeat([0, 1, 2], [50, 20, 30])
    X = default_rng(0).normal(size=(100, 3))
    rng = default_rng(7)
    expected = [reference.smote(X[y == c], n, 5, rng) for c, n in [(1, 30), (2, 20)]]
    X_new, _ = sampling.SMOTE(random_state=7).fit_resample(X, y)
    assert_array_equal(X_new, np.vstack([X, *expected]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("n_columns", [2, 8, 40])
def test_smote_on_tables_large_enough_for_the_fast_searches(n_columns, layout):
    rng = default_rng(n_columns)
    X = LAYOUTS[layout](rng.normal(size=(3_100, n_columns)), rng)
    y = np.arange(len(X)) % 31 < 15
    assert_array_equal(
        new_rows(sampling.SMOTE, X, y, 2_000, seed=0),
        reference.smote(X[y], 2_000, 5, default_rng(0)),
    )


def test_the_reference_agrees_with_imbalanced_learn(overlap):
    X, y = overlap
    cleaners = [
        (under_sampling.TomekLinks(), reference.tomek_links(X, y)),
        (
            under_sampling.EditedNearestNeighbours(kind_sel="mode"),
            reference.edited_nearest_neighbours(X, y, 3),
        ),
    ]
    for theirs, is_removed in cleaners:
        theirs.set_params(sampling_strategy="all").fit_resample(X, y)
        assert is_removed.any()
        assert_array_equal(np.sort(theirs.sample_indices_), np.flatnonzero(~is_removed))
    theirs = over_sampling.SMOTE()
    theirs.fit_resample(X, y)
    assert_array_equal(
        reference.nearest_neighbours(reference.squared_distances(X[y == 1]), 5),
        theirs.nn_k_.kneighbors(X[y == 1], return_distance=False)[:, 1:],
    )


def test_it_is_the_smote_that_the_workbook_asks_for():
    assert check("write-smote", reference.smote).status == "correct"


def test_the_examples_in_the_docstrings_hold():
    result = doctest.testmod(reference)
    assert result.attempted and not result.failed
