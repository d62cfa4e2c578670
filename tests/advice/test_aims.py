import numpy as np
import pytest

from smotelab import compare
from smotelab.advice.aims import DecisionAim
from tests.advice import awkward
from tests.advice.awkward import QUICK, parts

X, y = parts(awkward.ordinary(3000))
X_new, y_new = parts(awkward.ordinary(30_000, seed=1))


def test_a_threshold_can_be_tiny_or_flag_all_rows_or_none():
    y, score = np.array([0, 0, 1, 0, 1]), np.array([1e-6, 2e-6, 4e-6, 5e-6, 0.9])
    assert DecisionAim("cost", 1, 5).threshold(y, score) == pytest.approx(3e-6)
    assert DecisionAim("cost", 1, 50).threshold(y, 1 - score) == 0
    assert DecisionAim("cost", 50, 1).threshold(y, 1 - score) > 1


@pytest.mark.parametrize("miss", [1, 4, 19])
def test_with_true_probabilities_the_threshold_is_near_the_formula(miss):
    rng = np.random.default_rng(0)
    probability = rng.random(100_000)
    y = (rng.random(100_000) < probability).astype(int)
    found = DecisionAim("cost", 1, miss).threshold(y, probability)
    assert found == pytest.approx(1 / (1 + miss), abs=0.03)


def test_tied_scores_never_break_the_budget():
    y, score = np.array([1, 1, 0, 1, 0, 0, 0, 0]), np.array([9, 5, 5, 5, 1, 1, 1, 1])
    assert DecisionAim("budget", 1, 1, 3 / 8).threshold(y, score) == 7
    assert DecisionAim("budget", 1, 1, 4 / 8).threshold(y, score) == 3


def test_a_budget_holds_on_new_rows():
    result = compare(X, y, QUICK, budget=0.05)
    assert result.model.predict(X_new).mean() == pytest.approx(0.05, abs=0.01)
    assert list(result.policies.index) == [
        "flag nobody",
        "flag 5% at random",
        "the model",
    ]
    assert result.policies.loc["flag 5% at random", "found"] == pytest.approx(
        0.05 * y.sum()
    )
    assert "at most 5% of rows flagged" in result.verdict
    assert (result.to_dict()["aim"], result.to_dict()["limit"]) == ("budget", 0.05)


def test_a_least_precision_holds_on_new_rows():
    result = compare(X, y, QUICK, min_precision=0.7)
    assert y_new[result.model.predict(X_new) == 1].mean() >= 0.7
    assert result.is_useful


def test_a_precision_out_of_reach_is_said_to_be():
    result = compare(X[["b"]], y, QUICK, min_precision=0.9)
    assert result.headline == "The model does not reach a precision of 90%."
    assert "which flags no row" in result.verdict


def test_the_verdict_describes_the_threshold_that_the_model_has():
    result = compare(X[["b"]], y, QUICK, cost_false_negative=5000)
    assert "does not beat the policy 'flag everybody'" in result.headline
    assert "flags no row" not in result.verdict
    result = compare(X[["b"]] > 0, y, QUICK, cost_false_negative=5000)
    assert result.model.predict(X[["b"]] > 0).all()
    assert "which flags every row" in result.verdict


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ({"budget": 5}, "budget must be a share"),
        ({"min_precision": 0}, "min_precision must be a share"),
        ({"budget": 0.1, "cost_false_negative": 3}, "only one aim"),
    ],
)
def test_a_bad_aim_is_refused(aim, message):
    with pytest.raises(ValueError, match=message):
        compare(X, y, **aim)
