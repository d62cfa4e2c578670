"""Lesson 01: accuracy hides a useless model, and a balanced test set flatters one."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from smotelab.datasets import load


def test_the_abalone_story_holds_on_other_splits():
    X, y = load("abalone")
    X, y = X.drop(columns="sex").to_numpy(), y.to_numpy()
    for seed in range(20):
        X_train, X_test, y_train, truth = train_test_split(
            X, y, test_size=0.5, stratify=y, random_state=seed
        )
        model = make_pipeline(StandardScaler(), LogisticRegression())
        risk = model.fit(X_train, y_train).predict_proba(X_test)[:, 1]
        assert np.mean((risk > 0.5) == truth) > 0.975
        assert np.sum(risk[truth == 1] > 0.5) < 5

        found, false_alarms = risk[truth == 1] > 0.02, risk[truth == 0] > 0.02
        few = np.random.default_rng(seed).choice(false_alarms, 31, replace=False)
        assert found.mean() > 0.6
        assert found.sum() / (found.sum() + false_alarms.sum()) < 0.15
        assert found.sum() / (found.sum() + few.sum()) > 0.7
