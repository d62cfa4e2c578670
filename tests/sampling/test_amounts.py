import numpy as np
import pytest

from smotelab.sampling import SMOTE, RandomOverSampler, RandomUnderSampler


def sizes_after(sampler, sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    return np.bincount(sampler.fit_resample(X, y)[1]).tolist()


@pytest.mark.parametrize(
    ("amount", "before", "after"),
    [
        ({}, [60, 40, 30], [60, 60, 60]),
        ({"ratio": 2}, [101, 30], [101, 51]),
        ({"sampling_strategy": 2.0}, [50, 30], [50, 100]),
        ({"ratio": 2}, [80, 50, 30], [80, 50, 40]),
        ({"ratio": 5}, [100, 30], [100, 30]),
        ({"percentage": 15}, [100, 30], [100, 35]),
        ({"percentage": 200}, [60, 40, 30], [60, 120, 90]),
        ({"percentage": 0}, [100, 30], [100, 30]),
        ({"sampling_strategy": 0.29}, [100, 25], [100, 29]),
        ({"sampling_strategy": 0.1}, [100, 30], [100, 30]),
        ({"sampling_strategy": {2: 33}}, [60, 40, 30], [60, 40, 33]),
        ({"sampling_strategy": "minority"}, [60, 40, 30], [60, 40, 60]),
        ({}, [30, 30], [30, 30]),
    ],
)
def test_over_samplers_meet_the_count(growing, amount, before, after):
    assert sizes_after(growing(**amount), before) == after


@pytest.mark.parametrize(
    ("amount", "before", "after"),
    [
        ({}, [60, 40, 30], [30, 30, 30]),
        ({"ratio": 3}, [9_900, 100], [300, 100]),
        ({"ratio": 1.5}, [60, 7, 5], [8, 7, 5]),
        ({"sampling_strategy": 2.0}, [60, 10], [5, 10]),
        ({"ratio": 20}, [100, 10], [100, 10]),
        ({"sampling_strategy": 0.29}, [200, 29], [100, 29]),
        ({"sampling_strategy": {0: 75}}, [95, 5], [75, 5]),
        ({"sampling_strategy": "majority"}, [60, 40, 30], [30, 40, 30]),
    ],
)
def test_the_under_sampler_meets_the_count(amount, before, after):
    assert sizes_after(RandomUnderSampler(**amount), before) == after


def test_no_change_leaves_an_empty_origin_and_needs_no_neighbours():
    smote = SMOTE(ratio=50)
    assert sizes_after(smote, [10, 1]) == [10, 1]
    assert smote.origin_.shape == (0, 3)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (SMOTE(ratio=2, percentage=100), "ratio and percentage.*only one"),
        (RandomUnderSampler(ratio=2, sampling_strategy=0.5), "only one"),
        (SMOTE(ratio=0), "ratio must be a number, 1 or more"),
        (SMOTE(ratio="3:1"), "ratio must be a number"),
        (SMOTE(percentage=-1), "percentage must be"),
        (SMOTE(sampling_strategy=None), "sampling_strategy"),
        (SMOTE(sampling_strategy=float("nan")), "sampling_strategy must be"),
        (SMOTE(sampling_strategy="rare"), 'no setting "rare"'),
        (SMOTE(sampling_strategy={"1": 50}), 'class "1".*classes are 0, 1'),
        (SMOTE(sampling_strategy={1: 0.5}), "whole number"),
        (RandomOverSampler(sampling_strategy={1: 5}), "has 10 rows.*only add"),
        (RandomUnderSampler(sampling_strategy={1: 50}), "only remove"),
        (RandomUnderSampler(sampling_strategy=100), "Class 0 would keep none"),
    ],
)
def test_a_bad_amount_is_explained(sampler, message):
    with pytest.raises(ValueError, match=message):
        sizes_after(sampler, [100, 10])


@pytest.mark.parametrize(
    "sampler", [SMOTE(percentage=100), RandomUnderSampler(sampling_strategy=2)]
)
def test_an_amount_that_needs_a_minority_is_not_ignored_without_one(sampler):
    with pytest.raises(ValueError, match="none is the minority"):
        sizes_after(sampler, [10, 10])


def test_a_result_too_large_for_memory_is_refused_with_its_size(growing):
    with pytest.raises(ValueError, match=r"10,000,000,000,130 rows.* 640,000\.0 GB"):
        sizes_after(growing(sampling_strategy={1: 10**13 + 30}), [100, 30])


OLD_RATIOS = [
    (0.5, "minority class the majority.*write sampling_strategy=0.5 or ratio=2\\."),
    ("minority", "Write sampling_strategy='minority' instead"),
    ("auto", "Write sampling_strategy='auto' instead"),
    ({1: 500}, "Write sampling_strategy={1: 500} instead"),
]


@pytest.mark.parametrize(("ratio", "message"), OLD_RATIOS)
def test_a_ratio_from_an_old_tutorial_is_refused(growing, ratio, message):
    for sampler in growing(ratio=ratio), RandomUnderSampler(ratio=ratio):
        with pytest.raises(ValueError, match=message):
            sizes_after(sampler, [1_000, 100])
