"""Lesson 25: a long tail's errors, what helps the tail, and at what price."""

import numpy as np
import pytest

from tests.lessons.notebook import run

SETUP = [
    *("the-messages", "verify-the-averages", "the-digits", "make-the-tail"),
    *("the-split", "the-network", "the-recalls", "the-reversed-tail", "divide"),
    *("the-gain", "the-function"),
]
PRICE = ["the-price", "try-strengths", "the-strengths"]
YEAST = ["the-yeast", "yeast-predictions", "yeast-scores", "yeast-classes"]
REPEATS = ["the-samplers", "one-repeat", "all-repeats"]
WITHOUT_THE_REPEATS = {"macro_recalls": lambda model, repeats: np.zeros(1)}


@pytest.fixture(scope="module", params=[1, 2, 3])
def lesson(request):
    cells = [*SETUP, "other-models", *PRICE, *YEAST]
    changes = {"scores.head(4).mean()": "None"}
    return run(
        "25", *cells, seed=request.param, changes=changes, names=WITHOUT_THE_REPEATS
    )


def test_the_network_fits_its_tail_and_misses_new_rows_of_it(lesson):
    assert lesson.recalls["training recall"][9] == 1
    assert lesson.before[-2:].mean() < lesson.before[:3].mean() - 0.15


def test_mistakes_go_toward_the_common_digits_whichever_they_are(lesson):
    truth, plain, turned = lesson.y_test, lesson.plain, lesson.reversed_plain
    assert np.sum(plain < truth) > 3 * np.sum(plain > truth)
    assert np.sum(turned > truth) > 3 * np.sum(turned < truth)
    assert lesson.recalls["tail reversed"][[0, 8, 9]].min() > 0.8


def test_dividing_exchanges_the_tails_precision_for_recall(lesson):
    change = lesson.tail.loc["divided by priors"] - lesson.tail.loc["plain"]
    assert change["tail recall"] > 0.05 and change["tail precision"] < -0.05
    assert lesson.after.mean() > lesson.before.mean() + 0.01


def test_the_forest_needs_a_weaker_correction_than_the_network(lesson):
    network, forest = lesson.by_strength.values()
    accuracy = "accuracy on long-tailed rows"
    assert network[accuracy][1.0] > network[accuracy][0.0] - 0.02
    assert forest[accuracy][1.0] < forest[accuracy][0.0] - 0.04
    assert (forest.loc[0.75] > forest.loc[1.0]).all()
    recall = forest["macro recall"]
    assert recall[2.0] < recall[0.0] < recall[1.0]


def test_the_network_is_more_confident_than_the_forest(lesson):
    of_forest = lesson.forest.predict_proba(lesson.X_test).max(axis=1)
    assert np.median(lesson.probability.max(axis=1)) > 0.9 > 0.7 > np.median(of_forest)


def test_on_yeast_the_price_is_larger_than_the_gain(lesson):
    change = lesson.yeast.loc["divided by priors"] - lesson.yeast.loc["plain"]
    assert abs(change["macro recall"]) < 0.04 < -change["accuracy"]
    assert change["macro F1"] < 0
    assert np.mean(lesson.site[lesson.divided_site == "vacuole"] == "vacuole") < 0.1


def test_what_helps_each_model_on_other_splits():
    changes = {
        "range(repeats)": "range(20, 23)",
        "scores.head(4)": "macro_recalls(network, 3)",
    }
    lesson = run("25", *SETUP, *REPEATS, "other-models", seed=1, changes=changes)
    for mean in lesson.means.values():
        assert mean["SMOTE"] > mean["plain"] + 0.01
        assert mean["oversampling"] == pytest.approx(mean["SMOTE"], abs=0.02)
        assert mean["divided by priors"] > mean["SMOTE"] - 0.02
        assert mean.idxmax() == "33 real rows each"
    network, logistic, _ = lesson.means.values()
    assert network["undersampling"] < network["plain"]
    assert logistic["divided by priors"] > network["divided by priors"] - 0.015
