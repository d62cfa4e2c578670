"""imbalanced-learn's own checks of a sampler, and its ensembles around ours."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from imblearn import combine, over_sampling, under_sampling
from imblearn.base import is_sampler
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler
from imblearn.utils.estimator_checks import estimator_checks_generator
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

import smotelab
from smotelab import sampling

BASES = {
    "over-sampling": BaseOverSampler,
    "under-sampling": BaseUnderSampler,
    "clean-sampling": BaseCleaningSampler,
}


def checked(name):
    """The sampler, known to be of its kind: two checks assert nothing otherwise."""
    ours = getattr(sampling, name)
    sampler = BASES[ours._sampling_type].register(type(name, (ours,), {}))()
    if hasattr(sampler, "random_state"):
        sampler.set_params(random_state=0)
    return sampler


def exceptions(sampler):
    """The checks that fail on purpose. docs/samplers.md lists them too."""
    reasons = {
        "check_samplers_list": "lists come back as arrays",
        "check_samplers_multiclass_ova": "a one-hot y is refused",
    }
    if not get_tags(sampler).input_tags.sparse:
        reasons["check_samplers_pandas_sparse"] = "distances need dense columns"
    return reasons


def every_check():
    for name in sampling.__all__:
        sampler = checked(name)
        for estimator, check in estimator_checks_generator(sampler):
            reason = exceptions(sampler).get(check.func.__name__)
            marks = [pytest.mark.xfail(reason=reason)] if reason else []
            test_id = f"{name}-{check.func.__name__}"
            yield pytest.param(estimator, check, marks=marks, id=test_id)


@pytest.mark.parametrize(("estimator", "check"), list(every_check()))
def test_imbalanced_learns_checks(estimator, check):
    check(estimator)


def test_it_is_known_as_a_sampler(any_sampler):
    assert is_sampler(any_sampler())


def peer_of(sampler):
    name = type(sampler).__name__
    return getattr(over_sampling, name, None) or getattr(under_sampling, name)


@pytest.mark.parametrize("strategy", ["auto", 0.5, {1: 60}])
def test_sampling_strategy_holds_the_rows_to_add(growing, overlap, strategy):
    ours = growing(sampling_strategy=strategy).fit(*overlap)
    theirs = peer_of(ours)(sampling_strategy=strategy).fit(*overlap)
    assert ours.sampling_strategy_ == theirs.sampling_strategy_


def test_sampling_strategy_holds_the_rows_kept(overlap):
    X, y = overlap[0], np.where(overlap[1], "bad", "good")
    assert sampling.RandomUnderSampler(ratio=2).fit(X, y).sampling_strategy_ == {
        "good": 60
    }
    cleaner = sampling.TomekLinks()
    n_good = np.sum(cleaner.fit_resample(X, y)[1] == "good")
    assert n_good < 100 and cleaner.sampling_strategy_ == {"good": n_good}


def bagged_class_sizes(sampler, X, y, **settings):
    """For each member of the ensemble, the class sizes that its model was fitted on."""
    bagging = BalancedBaggingClassifier(
        GaussianNB(), 3, sampler=sampler, bootstrap=False, random_state=0, **settings
    )
    assert len(bagging.fit(X, y).predict(X)) == len(y)
    return [member[-1].class_count_.tolist() for member in bagging.estimators_]


def test_in_balanced_bagging_as_imbalanced_learns_own(any_sampler, overlap):
    ours = any_sampler()
    theirs = peer_of(ours)()
    if hasattr(ours, "kind_sel"):
        theirs.set_params(kind_sel=ours.kind_sel)
    sizes = bagged_class_sizes(ours, *overlap)
    assert [100, 30] not in sizes
    # Their ADASYN only comes near the count.
    tolerance = 5 if isinstance(ours, sampling.ADASYN) else 0
    np.testing.assert_allclose(
        sizes, bagged_class_sizes(theirs, *overlap), atol=tolerance
    )


@pytest.mark.parametrize(
    ("sampler", "strategy", "sizes"),
    [
        (sampling.SMOTE(), 0.5, [100, 50]),
        (sampling.SMOTE(ratio=2), "auto", [100, 50]),
        (sampling.RandomUnderSampler(ratio=2), "auto", [60, 30]),
        (sampling.RandomUnderSampler(), {"good": 45}, [45, 30]),
    ],
)
def test_balanced_bagging_follows_either_amount(overlap, sampler, strategy, sizes):
    X, y = pd.DataFrame(overlap[0]), np.where(overlap[1], "rare", "good")
    assert bagged_class_sizes(sampler, X, y, sampling_strategy=strategy) == [sizes] * 3


def test_each_bootstrap_gets_its_own_rows_and_a_seed_repeats_them(growing, overlap):
    bagging = BalancedBaggingClassifier(
        n_estimators=4, sampler=growing(), random_state=0
    )
    first, again = (clone(bagging).fit(*overlap) for _ in range(2))
    assert len({member[0].random_state for member in first.estimators_}) == 4
    np.testing.assert_array_equal(
        first.predict_proba(overlap[0]), again.predict_proba(overlap[0])
    )


@pytest.mark.parametrize("routing", [False, True])
def test_feature_names_pass_through_a_pipeline(any_sampler, overlap, routing):
    X = pd.DataFrame(overlap[0], columns=["age", "pay", "debt"])
    with sklearn.config_context(enable_metadata_routing=routing):
        pipeline = make_pipeline(StandardScaler(), any_sampler(), GaussianNB())
        pipeline.fit(X, overlap[1])
    assert list(pipeline[:-1].get_feature_names_out()) == ["age", "pay", "debt"]


def advised_sampler(name, module="smotelab"):
    """Run the code that the error for `name` tells the user to write."""
    with pytest.raises(ImportError, match=f"smotelab has no {name}") as error:
        exec(f"from {module} import {name}")
    variables = {}
    exec(str(error.value).split("\n\n")[1], variables)
    return variables["sampler"]


@pytest.mark.parametrize("module", ["smotelab", "smotelab.sampling"])
@pytest.mark.parametrize("name", ["SMOTETomek", "SMOTEENN"])
def test_the_advice_for_a_combined_sampler_does_the_same_job(name, module, overlap):
    ours = advised_sampler(name, module)
    theirs = getattr(combine, name)(random_state=0)
    expected = theirs.fit_resample(*overlap)[0]
    # With their synthetic rows, the same rows must survive the cleaning.
    ours.set_params(smote=over_sampling.SMOTE(random_state=0))
    found = ours.fit_resample(*overlap)[0]
    assert len(found) < 200
    assert sorted(found.tolist()) == sorted(expected.tolist())


def test_the_advice_for_smotenc_keeps_codes_whole(overlap):
    X, y = overlap
    X[:, 0] = np.arange(len(X)) % 3 * 10
    assert set(advised_sampler("SMOTENC").fit_resample(X, y)[0][:, 0]) == {0, 10, 20}


def test_another_unknown_name_is_an_attribute_error():
    assert not hasattr(smotelab, "NearMiss") and not hasattr(sampling, "NearMiss")
