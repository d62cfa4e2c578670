"""imbalanced-learn as the oracle on clean data, and as the pipeline around ours."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn import over_sampling, under_sampling
from imblearn.pipeline import make_pipeline
from scipy.stats import ks_2samp
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from smotelab import sampling


def clouds(sizes, n_columns=4):
    rng = np.random.default_rng(1)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.normal(size=(len(y), n_columns)) + 2 * y[:, None] / n_columns**0.5, y


@pytest.mark.parametrize("n_columns", [2, 20])
@pytest.mark.parametrize("strategy", ["auto", "all", "majority", [1]])
@pytest.mark.parametrize(
    ("name", "settings", "sizes"),
    [
        ("TomekLinks", {}, [500, 200, 100]),
        ("EditedNearestNeighbours", {"kind_sel": "all"}, [500, 200, 100]),
        ("EditedNearestNeighbours", {"kind_sel": "mode"}, [600, 200]),
    ],
)
def test_cleaners_keep_the_same_rows(name, settings, sizes, strategy, n_columns):
    X, y = clouds(sizes, n_columns)
    ours = getattr(sampling, name)(sampling_strategy=strategy, **settings).fit(X, y)
    theirs = getattr(under_sampling, name)(sampling_strategy=strategy, **settings)
    theirs.fit_resample(X, y)
    assert len(ours.sample_indices_) < len(y)
    np.testing.assert_array_equal(ours.sample_indices_, np.sort(theirs.sample_indices_))


@pytest.mark.parametrize(
    "name", ["SMOTE", "BorderlineSMOTE", "ADASYN", "RandomOverSampler"]
)
def test_new_rows_agree_in_distribution(name):
    X, y = clouds([200, 25])
    settings = {"sampling_strategy": {1: 20_000}, "random_state": 0}
    theirs = getattr(over_sampling, name)(**settings).fit_resample(X, y)[0][225:]
    ours = getattr(sampling, name)(**settings).fit_resample(X, y)[0][225:]
    for direction in np.random.default_rng(0).normal(size=(4, 4)):
        assert ks_2samp(ours @ direction, theirs @ direction).statistic < 0.025


def test_smote_nc_agrees_in_distribution():
    X, y = clouds([60, 25], 3)
    X = pd.DataFrame(X, columns=list("abc")).assign(text=np.resize(list("xyzz"), 85))
    settings = {"sampling_strategy": {1: 5_000}, "random_state": 0}
    ours = sampling.SMOTE(**settings).fit_resample(X, y)[0][85:]
    theirs = over_sampling.SMOTENC(["text"], **settings).fit_resample(X, y)[0][85:]
    shares = [pd.crosstab(t.text, t.a > 1, normalize=True) for t in (ours, theirs)]
    np.testing.assert_allclose(*shares, atol=0.025)
    assert ks_2samp(ours.b, theirs.b).statistic < 0.04


def test_every_majority_row_is_as_likely_to_stay():
    X, y = clouds([20, 5])
    rng = np.random.default_rng(0)
    sampler = sampling.RandomUnderSampler(random_state=rng)
    kept = np.concatenate([sampler.fit(X, y).sample_indices_ for _ in range(800)])
    np.testing.assert_allclose(np.bincount(kept) / 800, np.where(y, 1, 0.25), atol=0.06)


def test_the_same_rows_are_in_danger():
    X, y = clouds([300, 100, 50])
    ours = sampling.BorderlineSMOTE().fit(X, y)
    theirs = over_sampling.BorderlineSMOTE()
    theirs.fit_resample(X, y)
    np.testing.assert_equal(ours.in_danger_indices, theirs.in_danger_indices)
    assert set(ours.origin_.parent) == {
        *ours.in_danger_indices[1],
        *ours.in_danger_indices[2],
    }


def test_in_a_pipeline_and_a_grid_search(any_sampler, overlap):
    X, y = pd.DataFrame(overlap[0]), pd.Series(overlap[1])
    scaler = StandardScaler().set_output(transform="pandas")
    pipeline = make_pipeline(scaler, any_sampler(), GaussianNB())
    grid = {f"{pipeline.steps[1][0]}__sampling_strategy": ["auto", "not majority"]}
    search = GridSearchCV(pipeline, grid, cv=2, refit=False, error_score="raise")
    assert len(search.fit(X, y).cv_results_["params"]) == 2
    expected = any_sampler().fit_resample(scaler.fit_transform(X), y)[1]
    assert (
        pipeline.fit(X, y)[-1].class_count_.tolist() == np.bincount(expected).tolist()
    )
    assert len(pipeline.predict(X)) == 130


def test_chained(overlap):
    index = [f"row {n}" for n in range(130)]
    X, y = pd.DataFrame(overlap[0], index), pd.Series(overlap[1], index)
    X_new, y_new = make_pipeline(
        sampling.SMOTE(percentage=50, random_state=0),
        sampling.RandomOverSampler(ratio=2, random_state=0),
        sampling.RandomUnderSampler(ratio=1.5, random_state=0),
    ).fit_resample(X, y)
    assert np.bincount(y_new).tolist() == [75, 50]
    assert X_new.index.is_unique and X_new.index[-1] == "synthetic-19"


def test_clone_pickle_and_refit_give_the_same_rows(any_sampler, overlap):
    sampler = any_sampler()
    expected = sampler.fit_resample(*overlap)[0]
    restored = pickle.loads(pickle.dumps(sampler))
    record = "origin_" if hasattr(sampler, "origin_") else "sample_indices_"
    np.testing.assert_array_equal(getattr(restored, record), getattr(sampler, record))
    assert not hasattr(clone(sampler), record)
    for twin in sampler, clone(sampler), restored:
        np.testing.assert_array_equal(twin.fit_resample(*overlap)[0], expected)


@pytest.mark.parametrize("source", [int, np.random.default_rng, np.random.RandomState])
def test_every_kind_of_seed(growing, overlap, source):
    first, again, other = (
        growing(random_state=source(seed)).fit_resample(*overlap)[0]
        for seed in (1, 1, 2)
    )
    assert (first == again).all() and (first != other).any()


def test_the_samplers_do_not_import_their_oracle():
    code = "import sys, smotelab.sampling; sys.exit('imblearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_refit_replaces_the_record(overlap):
    smote = sampling.SMOTE().fit(
        pd.DataFrame(overlap[0], columns=list("abc")), overlap[1]
    )
    assert len(smote.origin_) == 70 and list(smote.feature_names_in_) == list("abc")
    smote.set_params(percentage=10).fit(*overlap)
    assert len(smote.origin_) == 3 and not hasattr(smote, "feature_names_in_")
