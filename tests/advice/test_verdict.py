import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from smotelab import compare, datasets
from smotelab.advice.remedies import REMEDIES
from smotelab.advice.verdict import Evidence, judge


def test_noise_scores_chance_and_earns_almost_no_claims():
    results = []
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(250, 4))
        results.append(compare(X, np.arange(250) < 40, random_state=seed))
    auc = sum(result.table["roc_auc"] for result in results) / len(results)
    assert list(auc.index) == list(REMEDIES)
    assert (abs(auc - 0.5) < 0.05).all()
    assert sum(bool(result.better_ranking) for result in results) <= 1
    verdicts = [result.verdict for result in results]
    assert sum(v.startswith("Nothing beats the baseline") for v in verdicts) >= 18
    assert sum("not clearly better than chance" in v for v in verdicts) >= 18


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_gain_in_ranking_is_found(seed):
    # Leaves of 15% of the weight cannot isolate a 4% class until it weighs more.
    rng = np.random.default_rng(seed)
    y = np.arange(2500) < 100
    X = rng.normal(size=(2500, 2)) + 3 * y[:, None]
    tree = DecisionTreeClassifier(min_weight_fraction_leaf=0.15)
    result = compare(X, y, tree)
    assert "SMOTE" in result.better_ranking
    assert result.recommended in result.better_ranking
    assert "ranks the rows better, which no threshold can do" in result.verdict


def test_smote_is_not_advised_where_a_threshold_buys_the_same():
    y = np.arange(4000) < 300
    X = np.random.default_rng(0).normal(size=(4000, 2)) + y[:, None]
    result = compare(X, y)
    assert "SMOTE" in result.better_decisions
    assert result.better_ranking == []
    assert result.recommended == "tuned threshold"
    assert 0.04 < result.threshold < 0.14  # in theory the prevalence, 0.075


def verdict_on(ranking=None, decisions=None, aim="balanced_accuracy", n_rare=100):
    """Judge made-up gains over a baseline of 0.5: a number, or one for each fold."""
    scores = pd.concat(
        pd.DataFrame(
            {
                "remedy": [remedy] * 5,
                "average_precision": np.add(0.5, (ranking or {}).get(remedy, 0)),
                aim: np.add(0.5, (decisions or {}).get(remedy, 0)),
                "roc_auc": 0.8,
                "recall": 0.5,
            }
        )
        for remedy in REMEDIES
    )
    verdict = judge(Evidence(scores, 0.25, n_rare, aim))
    return verdict.remedy, verdict.moves_threshold


ERRATIC = [0.4, -0.1, 0.3, -0.05, 0.2]
FAIRLY_STEADY = [0.05, 0.1, 0.1, 0.15, 0.1]  # clear alone, but not as one of six
TUNED = "tuned threshold"


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({"ranking": {"SMOTE": 0.1}}, ("SMOTE", False)),
        ({"ranking": {"SMOTE": 0.001}}, ("nothing", False)),
        ({"ranking": {"SMOTE": ERRATIC}}, ("nothing", False)),
        ({"ranking": {"SMOTE": FAIRLY_STEADY}}, ("nothing", False)),
        ({"ranking": {"SMOTE": 0.1}, "n_rare": 9}, ("nothing", False)),
        ({"ranking": {"SMOTE": 0.101, "class weights": 0.1}}, ("class weights", False)),
        ({"ranking": {"SMOTE": 0.2, "class weights": 0.1}}, ("SMOTE", False)),
        ({"ranking": {"SMOTE": 0.1}, "decisions": {TUNED: 0.1}}, ("SMOTE", True)),
        ({"decisions": {"SMOTE": 0.2, TUNED: ERRATIC}}, (TUNED, True)),
        ({"decisions": {"SMOTE": 0.2, TUNED: 0.1}}, ("SMOTE", False)),
        ({"decisions": {"undersampling": 0.2}}, ("undersampling", False)),
        ({"decisions": {TUNED: FAIRLY_STEADY}}, (TUNED, True)),
        ({"decisions": {TUNED: -0.2}, "aim": "cost"}, (TUNED, True)),
        ({"decisions": {TUNED: 0.2}, "aim": "cost"}, ("nothing", False)),
    ],
)
def test_each_rule_of_the_verdict(evidence, expected):
    assert verdict_on(**evidence) == expected


def test_stated_costs_move_the_cut_even_when_no_gain_is_proven():
    result = compare(*datasets.load("abalone"), cost_false_negative=10)
    assert result.verdict.startswith("Nothing beats the baseline")
    assert 0.03 < result.threshold < 0.3  # the formula gives 1/11
    assert f"threshold={result.threshold}" in result.code
