"""Lesson 18: SMOTE mends decisions at 0.5, as a threshold does, but not the ranking."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from smotelab import SMOTE
from smotelab.datasets import load


def balanced_accuracy(y, flagged):
    return (flagged[y == 1].mean() + 1 - flagged[y == 0].mean()) / 2


def trial(model, X, y, seed):
    """SMOTE's gain in ranking, then the balanced accuracy of three ways to decide."""
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, stratify=y, random_state=seed
    )
    grown = SMOTE(random_state=seed).fit_resample(X_train, y_train)
    plain, smote = (
        model.fit(*rows).predict_proba(X_test)[:, 1]
        for rows in ((X_train, y_train), grown)
    )
    before, after = (average_precision_score(y_test, risk) for risk in (plain, smote))
    flags = (plain > 0.5, smote > 0.5, plain > y_train.mean())
    return after - before, *(balanced_accuracy(y_test, flagged) for flagged in flags)


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(max_iter=1000),
        RandomForestClassifier(15, min_samples_leaf=2, random_state=0),
    ],
    ids=["linear", "forest"],
)
@pytest.mark.parametrize(("name", "step"), [("yeast", 1), ("satimage", 4)])
def test_smote_buys_what_a_moved_threshold_buys(name, step, model):
    X, y = (part.to_numpy()[::step] for part in load(name))
    trials = [trial(model, scale(X), y, seed) for seed in range(10)]
    ranking_gain, plain, smote, moved = np.mean(trials, axis=0)
    assert ranking_gain < 0.02
    assert smote > plain + 0.03
    assert moved > smote - 0.02
