"""With no estimator, compare finds the right model, and reports it honestly."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from smotelab import compare
from smotelab.advice import experiment, stages
from smotelab.advice.aims import HEADINGS, Counts, DecisionAim
from smotelab.advice.evidence import Evidence, score_selection
from smotelab.advice.models import MODELS, best_shares, single_models
from smotelab.advice.recommendation import Recommendation
from smotelab.advice.remedies import REMEDIES
from tests.advice import awkward
from tests.advice.awkward import parts


@pytest.mark.parametrize(
    "make", [awkward.u_shape, awkward.telling_gaps, awkward.numeric_codes]
)
def test_a_signal_that_is_not_a_straight_line_is_found(make, no_resampling):
    result = compare(*parts(make()), folds=3)
    assert list(result.models.index) == list(MODELS)
    assert result.expected["roc_auc"] > 0.8
    assert result.is_useful
    assert result.choices[0].startswith("The model: average precision runs from")


@pytest.mark.filterwarnings("error")
def test_a_label_that_follows_an_exact_rule_is_learnt_almost_exactly(no_resampling):
    X, y = parts(awkward.exact_rule())
    result = compare(X[:450], y[:450], folds=2)
    assert average_precision_score(y[450:], result.score(X[450:])["score"]) > 0.95


def test_the_average_takes_the_pair_whose_errors_cancel():
    rng = np.random.default_rng(0)
    truth, error = rng.uniform(0.3, 0.7, 50_000), rng.uniform(-0.1, 0.1, 50_000)
    scores = {
        "up": truth + 3 * error,
        "best alone": truth + 0.09,
        "down": truth - 2 * error,
    }
    shares = best_shares(rng.random(50_000) < truth, scores)
    assert shares == {"up": 0.4, "down": 0.6}


def test_a_fold_does_not_affect_the_weights_that_score_it():
    actual = [np.array([0, 1]), np.array([0, 1])]
    right, wrong = np.array([0.0, 1.0]), np.array([1.0, 0.0])
    members = {"first": [right, wrong], "second": [wrong, right]}
    final, _, scores = stages._average(actual, members)
    assert final == {"first": 0.5, "second": 0.5}
    np.testing.assert_allclose(scores, [[0.9, 0.1], [0.9, 0.1]])


def test_only_a_large_table_goes_without_the_network():
    assert set(single_models(19_999)) - set(single_models(20_000)) == {"network"}


def test_codes_named_as_categories_suit_the_linear_model(no_resampling):
    X, y = parts(awkward.numeric_codes())
    as_numbers, as_codes = (
        compare(X, y, "linear", categories=c, folds=2) for c in ([], "branch")
    )
    assert as_numbers.expected["roc_auc"] < 0.65 < 0.8 < as_codes.expected["roc_auc"]


def test_a_small_table_keeps_the_linear_model_and_tunes_the_threshold():
    result = compare(*parts(awkward.ordinary()))
    assert (result.model_name, result.recommended) == ("linear", "tuned threshold")
    X, y = parts(awkward.ordinary(5000, seed=1))
    at_half = result.model.predict_proba(X)[:, 1] >= 0.5
    assert at_half[y == 1].mean() < 0.5 < 0.7 < result.model.predict(X)[y == 1].mean()


def test_a_large_table_is_compared_on_a_sample_and_fitted_whole(monkeypatch):
    monkeypatch.setattr(experiment, "MOST_TRAINING_ROWS", 200)
    monkeypatch.setattr(experiment, "FEWEST_RARE_IN_SAMPLE", 10)
    X, y = parts(awkward.ordinary(1000))
    result = compare(X, y, "linear", folds=2)
    assert all(abs(len(training) - 200) <= 1 for training, _ in result.splits)
    assert y[result.splits[0][0]].mean() == pytest.approx(y.mean(), abs=0.005)
    assert len(result.predictions) == 1000
    assert "sample of about" in " ".join(result.notes)
    scaler = result.model.estimator_["prepare"]["scaled"]["scale"]
    assert scaler.n_samples_seen_ == 1000
    assert roc_auc_score(y, result.score(X)["score"]) > 0.85


def evidence(names, ranking=None, decisions=None, aim="balanced_accuracy", n_rare=100):
    """Made-up gains over a score of 0.5: a number, or one for each of five folds."""
    folds = {
        name: pd.DataFrame(0.9, range(5), [*HEADINGS, *Counts._fields]).assign(
            average_precision=np.add(0.5, (ranking or {}).get(name, 0)),
            **{aim: np.add(0.5, (decisions or {}).get(name, 0))},
        )
        for name in names
    }
    return Evidence(folds, 0.25, n_rare, DecisionAim(aim, 1, 1))


ERRATIC = [0.4, -0.3, 0.3, -0.3, 0.0]
FAIRLY_STEADY = [0.05, 0.1, 0.1, 0.15, 0.1]  # likely, but not clear as one of six
TUNED = "tuned threshold"


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ({}, "linear"),
        ({"ranking": {"linear": -0.02}}, "average"),
        ({"ranking": {"linear": 0.01, "boosting": 0.05}}, "boosting"),
        ({"ranking": {"linear": -0.02, "forest": ERRATIC}}, "average"),
        ({"ranking": {"linear": -0.02}, "decisions": {"forest": 0.1}}, "forest"),
        ({"ranking": {"linear": 0.01}, "decisions": {"linear": -0.05}}, "average"),
    ],
)
def test_each_rule_for_the_model(gains, expected):
    assert evidence(MODELS, **gains).best_model() == expected


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ({}, TUNED),
        ({"decisions": {"nothing": 0.1}}, TUNED),
        ({"ranking": {"SMOTE": 0.1}}, "SMOTE"),
        ({"ranking": {"SMOTE": FAIRLY_STEADY}}, "SMOTE"),
        ({"ranking": {"SMOTE": 0.001}}, TUNED),
        ({"ranking": {"SMOTE": ERRATIC}}, TUNED),
        ({"ranking": {"SMOTE": 0.1}, "n_rare": 9}, TUNED),
        ({"ranking": {"SMOTE": 0.1, "class weights": 0.1}}, "class weights"),
        ({"ranking": {"SMOTE": 0.1}, "decisions": {"SMOTE": -0.1}}, TUNED),
        ({"decisions": {"undersampling": 0.2}}, "undersampling"),
        ({"decisions": {"SMOTE": -0.2}, "aim": "cost"}, "SMOTE"),
        ({"decisions": {"SMOTE": 0.2}, "aim": "cost"}, TUNED),
    ],
)
def test_each_rule_for_the_remedy(gains, expected):
    assert evidence(REMEDIES, **gains).best_remedy() == expected


@pytest.mark.parametrize(
    ("ranking", "decisions", "reason"),
    [
        ({"linear": 0}, {}, "linear model is chosen because it is the simplest"),
        ({"average": 0.1}, {}, "two models is chosen because it ranks best"),
        ({"forest": ERRATIC}, {}, "the lead of the forest could be luck"),
        ({"forest": 0.1}, {"forest": -0.1}, "serves the aim better than the forest"),
        ({"forest": 0.1}, {}, "forest is chosen because it leads the average"),
    ],
)
def test_the_verdict_says_why_the_model_was_chosen(ranking, decisions, reason):
    models = evidence(MODELS, {"linear": -0.1} | ranking, decisions)
    verdict = Recommendation(
        models, evidence(REMEDIES), {"linear": 0.3, "network": 0.7}
    )
    assert reason in verdict.choices[0]
    weights = "30% to the linear model and 70% to the neural network"
    assert (weights in verdict.choices[0]) == (verdict.model_name == "average")


def test_with_costs_the_best_remedy_is_the_cheapest():
    ranking, costs = {"SMOTE": ERRATIC}, {"oversampling": np.negative(ERRATIC)}
    remedies = evidence(REMEDIES, ranking, costs, aim="cost")
    verdict = Recommendation(evidence(["linear"], aim="cost"), remedies, {})
    assert "adding oversampling (the best of 5 for the aim)" in verdict.choices[-1]


def test_the_reported_score_has_no_selection_bias():
    rng, winners, reported = np.random.default_rng(0), [], []
    for _ in range(100):  # every model's true score is 0.5
        luck = {name: rng.normal(0, 0.1, 5) for name in MODELS}
        models = evidence(MODELS, luck)
        best = models.best_model()
        remedies = evidence([TUNED], {TUNED: luck[best]})
        winners.append(models.mean(best, "average_precision"))
        reported.append(score_selection(models, remedies)["average_precision"].mean())
    assert np.mean(winners) > 0.515
    assert np.mean(reported) == pytest.approx(0.5, abs=0.015)
