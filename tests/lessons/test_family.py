"""Lesson 16: each of SMOTE's relatives fails as pictured, in other potteries too."""

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from smotelab import ADASYN, SMOTE, BorderlineSMOTE, EditedNearestNeighbours, TomekLinks
from smotelab.datasets import load
from smotelab.datasets.family import N_SLIPS, pots

POTTERIES = [pots(300, 40, slips=True, seed=seed) for seed in range(10)]


def children_of(rows, kind, X, y):
    return kind(random_state=0).fit(X, y).origin_["parent"].isin(rows).sum()


def test_adasyn_amplifies_lone_wrong_labels_and_borderline_ignores_them():
    for X, y in POTTERIES:
        plain, borderline, adaptive = (
            children_of(range(N_SLIPS), kind, X, y)
            for kind in (SMOTE, BorderlineSMOTE, ADASYN)
        )
        assert borderline == 0
        assert adaptive > 2 * plain


def test_two_wrong_labels_together_fool_borderline():
    for X, y in POTTERIES:
        X_twin, y_twin = np.vstack([X, X[0] + 0.1]), np.append(y, 1)
        assert children_of([0, len(X)], BorderlineSMOTE, X_twin, y_twin) > 20


def test_cleaners_leave_the_imbalance_and_remove_more_after_smote():
    for X, y in POTTERIES:
        tomek, edited, after_smote = (
            300 - np.sum(cleaner.fit_resample(*rows)[1] == 0)
            for cleaner, rows in (
                (TomekLinks(), (X, y)),
                (EditedNearestNeighbours(), (X, y)),
                (EditedNearestNeighbours(), SMOTE(random_state=0).fit_resample(X, y)),
            )
        )
        assert max(tomek, edited) < 15
        assert after_smote > 2 * edited


def test_a_balanced_forest_overstates_the_risk():
    X_fresh, y_fresh = pots(1_500, 200, seed=99)
    for X, y in POTTERIES:
        forest = BalancedRandomForestClassifier(8, min_samples_leaf=3, random_state=0)
        risk = forest.fit(X, y).predict_proba(X_fresh)[:, 1]
        assert risk.mean() > 1.4 * y_fresh.mean()


def test_on_yeast_growing_raises_recall_and_not_the_ranking():
    X, y = load("yeast")
    gains = []
    for seed in range(10):
        X_train, X_test, y_train, y_test = train_test_split(
            scale(X), y.to_numpy(), stratify=y, random_state=seed
        )
        tables = [(X_train, y_train)] + [
            kind(random_state=seed).fit_resample(X_train, y_train)
            for kind in (SMOTE, BorderlineSMOTE, ADASYN)
        ]
        risks = [
            LogisticRegression().fit(*t).predict_proba(X_test)[:, 1] for t in tables
        ]
        scores = np.array(
            [
                (
                    np.mean(risk[y_test == 1] > 0.5),
                    average_precision_score(y_test, risk),
                )
                for risk in risks
            ]
        )
        gains.append(scores[1:] - scores[0])
    recall_gains, ranking_gains = np.mean(gains, axis=0).T
    assert recall_gains.min() > 0.4
    assert ranking_gains.max() < 0.02
