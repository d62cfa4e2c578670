"""Lesson 09: copies of one row add nothing, and real rows do."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from smotelab.datasets import load, two_clouds


@pytest.mark.parametrize(("n_real", "n_copies"), [(1, 6), (2, 10)])
def test_padding_then_smote_makes_no_new_point(n_real, n_copies):
    for seed in range(10):
        X, y = two_clouds(200, n_real, seed=seed)
        rows = np.repeat(np.arange(len(y)), np.where(y == 1, n_copies, 1))
        X_new, y_new = SMOTE(random_state=seed).fit_resample(X[rows], y[rows])
        assert y_new.sum() == 200
        assert len(np.unique(X_new[y_new == 1], axis=0)) == n_real


def test_five_real_proteins_beat_one_however_often_it_is_copied():
    X, y = (part.to_numpy() for part in load("yeast"))
    model, aucs = make_pipeline(StandardScaler(), LogisticRegression()), []
    for seed in range(100, 120):
        X_train, X_test, y_train, y_test = train_test_split(
            X, y, test_size=0.5, stratify=y, random_state=seed
        )
        common, rare = np.flatnonzero(y_train == 0), np.flatnonzero(y_train == 1)
        for chosen in (rare[:1], rare[:1].repeat(len(common)), rare[:5]):
            rows = np.append(common, chosen)
            model.fit(X_train[rows], y_train[rows])
            aucs.append(roc_auc_score(y_test, model.decision_function(X_test)))
    one, copied, five = np.reshape(aucs, (-1, 3)).mean(axis=0)
    assert copied < one + 0.02
    assert five > one + 0.05
