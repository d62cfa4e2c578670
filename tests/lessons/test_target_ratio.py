"""Lesson 07: undersampling 99:1 to 3:1 multiplies a model's odds by about 33."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from smotelab import RandomUnderSampler
from smotelab.datasets import two_clouds


def test_the_odds_are_inflated_and_the_ranking_is_not_changed():
    X_next, y_next = two_clouds(9_900, 100, seed=99)
    factors = []
    for seed in range(20):
        X, y = two_clouds(9_900, 100, seed=seed)
        sample = RandomUnderSampler(ratio=3, random_state=seed).fit_resample(X, y)
        whole, sampled = (
            LogisticRegression().fit(*rows).predict_proba(X_next)[:, 1]
            for rows in ((X, y), sample)
        )
        assert sampled.sum() > 1_000 and 80 < whole.sum() < 120
        assert abs(roc_auc_score(y_next, whole) - roc_auc_score(y_next, sampled)) < 0.02
        factors.append(np.median(sampled / (1 - sampled) * (1 - whole) / whole))
    assert np.mean(factors) == pytest.approx(33, rel=0.15)
