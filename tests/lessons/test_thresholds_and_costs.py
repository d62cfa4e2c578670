"""Lesson 13: the cost threshold beats 0.5, and what acts like a lower threshold."""

import pytest

from smotelab import SMOTE
from tests.lessons.notebook import run

SETUP = ["8761e6e2", "total-cost", "de5859cc", "the-model", "e4f95254"]
PLAIN = [*SETUP, "the-probability", "00d43b11", "the-threshold", "53befd53"]
WITH_SMOTE = ["curve-scores", "fc670c22", "c7604885", "dd5439f1"]
FORESTS = ["the-forests", "forest-probabilities", "forest-decisions"]


@pytest.fixture(scope="module", params=[1, 2, 3])
def lesson(request):
    others = ["the-tuner", "8e0bf91a", "a5f2f62e", "counted-twice", "391e8015"]
    return run("13", *PLAIN, *others, *WITH_SMOTE, seed=request.param)


def test_the_cost_threshold_beats_the_baselines_and_the_default_does_not(lesson):
    costs = lesson.total_costs
    assert costs["threshold 1/6"] < costs["refuse everyone"] < costs["threshold 0.5"]
    assert costs["threshold 1/6"] < 1.1 * min(lesson.costs)


def test_the_methods_that_use_the_costs_are_cheapest(lesson):
    ranked = sorted(lesson.total_costs, key=lesson.total_costs.get)
    assert set(ranked[:3]) == set(lesson.use_the_costs)
    assert lesson.counted_twice > lesson.total_costs["class weights 5:1"]


def test_for_logistic_regression_smote_and_weights_act_like_a_threshold(lesson):
    assert lesson.n_same > 930
    assert lesson.smote_ap == pytest.approx(lesson.plain_ap, abs=0.02)
    same = (lesson.weighted_probability > 0.5) == (lesson.probability > 1 / 6)
    assert same.mean() > 0.93


def test_the_model_saves_little_when_a_false_negative_costs_50(lesson):
    flagged = lesson.probability > 1 / 51
    cost = 50 * sum(~flagged[lesson.y == 1]) + sum(flagged[lesson.y == 0])
    assert cost > 0.9 * 700


def forests(seed, *cells, settings=""):
    changes = {"n_estimators=40,": f"n_estimators=20, {settings}"}
    names = {"SMOTE": SMOTE, "threshold": 1 / 6}
    return run("13", *SETUP, *cells, seed=seed, changes=changes, names=names)


def forest_recall(seed, settings=""):
    lesson = forests(seed, *FORESTS, settings=settings)
    flags = lesson.forest_flags
    assert lesson.total_cost(lesson.y, flags["threshold 1/6"]) < 700
    return {name: flagged[lesson.y == 1].mean() for name, flagged in flags.items()}


@pytest.mark.parametrize("seed", [1, 2])
def test_in_a_forest_they_raise_recall_less_unless_its_leaves_are_large(seed):
    grown, large = forest_recall(seed), forest_recall(seed, "min_samples_leaf=10,")
    assert grown["SMOTE, threshold 0.5"] < grown["threshold 0.3"] - 0.1
    assert grown["class weights 5:1"] < grown["threshold 1/6"] - 0.1
    assert large["class weights 5:1"] > large["threshold 1/6"] - 0.1


@pytest.mark.parametrize("seed", [1, 2])
def test_weights_hardly_raise_a_forests_recall_on_abalone(seed):
    lesson = forests(seed, *FORESTS[:2], "abalone")
    old = lesson.is_old == 1
    assert (lesson.balanced[old] > 0.5).mean() < 0.2
    assert (lesson.plain[old] > lesson.prevalence).mean() > 0.5
