"""Lesson 06: balancing costs a simple majority nothing, and one with routines much."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from smotelab import RandomUnderSampler
from smotelab.datasets import two_clouds
from smotelab.datasets.extreme_imbalance import ORDINARY, ROUTINES, pump_readings


def test_the_pump_has_the_counts_asked_for():
    X, y, activity = pump_readings(10_000, 30, routine_share=0.002)
    assert X.shape == (10_030, 2)
    assert np.bincount(y).tolist() == [10_000, 30]
    for name, centre in ROUTINES.items():
        assert y[activity == name].tolist() == [0] * 20
        assert np.allclose(X[activity == name].mean(axis=0), centre, atol=0.15)


def test_a_simple_majority_ranks_as_well_after_balancing():
    X_test, y_test = two_clouds(5_000, 1_000, separation=1.6, seed=99)
    for seed in range(10):
        X, y = two_clouds(99_900, 100, separation=1.6, seed=seed)
        balanced = RandomUnderSampler(random_state=seed).fit_resample(X, y)
        before, after = (
            roc_auc_score(
                y_test, LogisticRegression().fit(*rows).decision_function(X_test)
            )
            for rows in ((X, y), balanced)
        )
        assert abs(before - after) < 0.015


def test_the_skill_goes_with_the_routine_rows_and_returns_with_them():
    # A smaller log with commoner routines, so that ten forests on all rows are quick.
    size = {"n_normal": 15_000, "n_faults": 50, "routine_share": 0.004}
    X_test, y_test, doing = pump_readings(**size, seed=99)
    alike = doing != ORDINARY
    for seed in range(10):
        X, y, activity = pump_readings(**size, seed=seed)
        kept = RandomUnderSampler(random_state=seed).fit(X, y).sample_indices_
        restored = np.union1d(kept, np.flatnonzero(activity != ORDINARY))
        forest = RandomForestClassifier(10, min_samples_leaf=5, random_state=seed)
        risks = [
            forest.fit(X[rows], y[rows]).predict_proba(X_test)[:, 1]
            for rows in (slice(None), kept, restored)
        ]
        whole, balanced, mended = (
            roc_auc_score(y_test[alike], r[alike]) for r in risks
        )
        assert min(whole, mended) > balanced + 0.15
        whole, balanced = (average_precision_score(y_test, r) for r in risks[:2])
        assert whole > 1.5 * balanced
