"""Lesson 11: SMOTE beats undersampling on few rows, but adds no patients."""

import numpy as np
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import StandardScaler, scale

from smotelab import SMOTE, RandomUnderSampler
from smotelab.datasets.scans import scans

SEEDS = range(20, 40)  # not the lesson's


def test_smote_beats_undersampling_but_not_real_patients_and_inflates_risk():
    X_test, y_test = scans(4_600, 200, seed=1_000)

    def risks(table, *samplers):
        model = make_pipeline(StandardScaler(), *samplers, LogisticRegression())
        return model.fit(*table).predict_proba(X_test)[:, 1]

    aucs = []
    for seed in SEEDS:
        clinic = scans(1_150, 50, seed=seed)
        study = [
            risks(clinic, RandomUnderSampler(random_state=seed)),
            risks(clinic, SMOTE(random_state=seed)),
            risks(clinic),
            risks(scans(1_150, 1_150, seed=seed)),
        ]
        assert study[1].mean() > 4 * y_test.mean()
        aucs.append([roc_auc_score(y_test, risk) for risk in study])
    under, smote, plain, real = np.transpose(aucs)
    assert under.mean() + 0.01 < smote.mean() < plain.mean() < real.mean()
    assert smote.std() > 2 * real.std()


def test_scaling_changes_over_half_of_the_neighbours():
    shared = []
    for seed in SEEDS:
        X, y = scans(1_150, 50, seed=seed)
        before, after = (kneighbors_graph(t[y == 1, :2], 5) for t in (X, scale(X)))
        shared.append(before.multiply(after).sum() / 50)
    assert np.mean(shared) < 2.5
