"""Lesson 01: accuracy hides a useless model, and a balanced test set misleads."""

import pytest

from tests.lessons.notebook import run


@pytest.fixture(scope="module", params=range(1, 11))
def lesson(request):
    return run("01", seed=request.param)


def test_the_model_is_as_accurate_as_the_baseline_and_finds_fewer_than_five(lesson):
    baseline = lesson.baseline.score(lesson.X_test, lesson.y_test)
    assert baseline == pytest.approx(1 - lesson.y_test.mean())
    accuracy = lesson.model.score(lesson.X_test, lesson.y_test)
    assert accuracy == pytest.approx(baseline, abs=0.005)
    assert lesson.predicted[lesson.y_test == 1].sum() < 5


def test_a_low_threshold_finds_most_and_the_scores_disagree(lesson):
    assert lesson.by_threshold.loc["threshold 0.02", "recall"] > 0.6
    best = lesson.by_threshold.idxmax()
    assert best["accuracy"] == "threshold 0.5"
    assert best["balanced accuracy"] == "threshold 0.02"


def test_a_balanced_test_set_inflates_precision_and_not_recall(lesson):
    real, balanced = lesson.real.iloc[0], lesson.balanced.iloc[0]
    assert balanced["recall"] == real["recall"]
    assert real["precision"] < 0.15
    assert balanced["precision"] > 0.7
