import re

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from smotelab import compare
from smotelab.advice.remedies import REMEDIES
from tests.advice import awkward
from tests.advice.awkward import QUICK, parts


def test_noise_scores_chance_and_almost_never_a_clear_gain():
    results = []
    for seed in range(12):
        X = np.random.default_rng(seed).normal(size=(250, 4))
        results.append(compare(X, np.arange(250) < 40, QUICK, random_state=seed))
    auc = sum(result.table["roc_auc"] for result in results) / len(results)
    assert list(auc.index) == list(REMEDIES)
    assert (abs(auc - 0.5) < 0.06).all()
    assert sum(bool(result.better_ranking) for result in results) <= 1
    assert sum(result.is_useful for result in results) <= 1
    assert sum(result.recommended != "tuned threshold" for result in results) <= 1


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
    assert "SMOTE" in result.choices[-1].partition("a clear gain from")[2]
    assert re.search(r"^SMOTE +\* \+", repr(result), re.MULTILINE)
    assert "Recalibrate" in result.verdict


def test_smote_is_not_advised_where_a_threshold_does_as_well():
    y = np.arange(4000) < 300
    X = np.random.default_rng(0).normal(size=(4000, 2)) + y[:, None]
    result = compare(X, y, QUICK)
    assert "SMOTE" in result.better_decisions
    assert result.better_ranking == []
    # The sentence and the table's stars have the same baseline.
    assert result.choices[-1].endswith("No remedy adds a clear gain.")
    assert "* " not in repr(result)
    assert result.recommended == "tuned threshold"
    assert 0.04 < result.threshold < 0.14  # in theory the prevalence, 0.075


def test_a_cost_is_shown_with_its_unit():
    result = compare(*parts(awkward.ordinary()), QUICK, cost_false_negative=10, folds=2)
    assert f"cost of {result.expected['cost']:.1f} per 1,000 rows" in result.verdict
    assert "per 1,000 rows" in repr(result.expected)
    assert "Brier  cost per 1,000" in repr(result)


def test_too_few_rare_rows_are_said_to_be_however_good_the_scores():
    result = compare(*parts(awkward.few_rare()), QUICK)
    assert result.expected["roc_auc"] > 0.95
    assert not result.is_useful
    assert result.verdict.startswith("Too few rare rows to tell")
    assert f"threshold={result.threshold}" in result.code
