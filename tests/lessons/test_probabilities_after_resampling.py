"""Lesson 14: resampling raises probabilities, and each fix works where it says."""

import pytest

from tests.lessons.notebook import run

ADD_TO_THE_MINORITY = ["SMOTE", "class weights", "oversampling"]


@pytest.fixture(scope="module", params=[1, 2, 3])
def lesson(request):
    # One `seed` for all would make the training, aside and test sets the same rows.
    seed = request.param
    changes = {f"seed={n})": f"seed={100 * seed + n})" for n in range(3)}
    return run("14", changes=changes | {"random_state=0": f"random_state={seed}"})


def test_the_formula_fixes_logistic_regression(lesson):
    truth = lesson.true_probability.sum()
    for name in lesson.methods:
        assert lesson.predicted[name].sum() > 6 * truth
        assert lesson.corrected[name].sum() == pytest.approx(truth, rel=0.2)


def test_with_small_leaves_it_works_only_after_undersampling(lesson):
    expected = lesson.small_leaves / lesson.true_probability.sum()
    assert (expected["uncorrected"] > 1.5).all()
    corrected = expected["corrected"]
    assert corrected["undersampling"] == pytest.approx(1, abs=0.25)
    assert corrected[["class weights", "oversampling"]].max() < corrected["SMOTE"] < 0.6


def test_the_more_a_forest_overfits_the_worse_the_formula_does(lesson):
    seen, new = lesson.X[lesson.y == 1], lesson.X_test[lesson.y_test == 1]
    overfitting = {
        name: model.predict_proba(seen)[:, 1].mean()
        - model.predict_proba(new)[:, 1].mean()
        for name, model in lesson.forests.items()
    }
    worst_first = lesson.small_leaves["corrected"].sort_values().index
    assert sorted(overfitting, key=overfitting.get, reverse=True) == list(worst_first)


def test_large_leaves_remove_most_of_the_error(lesson):
    for name in ADD_TO_THE_MINORITY:
        assert lesson.error_large[name] < 0.5 * lesson.error_small[name]


def test_recalibration_works_and_so_does_not_resampling(lesson):
    brier = lesson.scores["Brier"]
    assert brier["recalibrated"] < brier["prior correction"]
    assert brier["no resampling"] == pytest.approx(brier["recalibrated"], abs=0.001)
    for name in ("recalibrated", "no resampling"):
        expected = lesson.versions[name].sum()
        assert expected == pytest.approx(lesson.true_probability.sum(), rel=0.2)


def test_uncorrected_probabilities_cost_more_than_no_model(lesson):
    costs = lesson.total_costs
    assert costs["SMOTE, uncorrected"] > 1.5 * costs["repair nothing"]
    assert costs["plain"] < costs["repair nothing"]
    assert costs["SMOTE, corrected"] == pytest.approx(costs["plain"], rel=0.05)
