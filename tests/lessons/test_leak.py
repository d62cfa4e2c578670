"""Lesson 12: SMOTE before the split inflates a forest's scores, even on noise."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

from smotelab import SMOTE
from smotelab.datasets import two_clouds

SEEDS = range(10)


def leaked_honest_and_later(model, metric, separation, seed):
    """One split stands for the lesson's five folds, to keep the test quick."""
    shape = {"separation": separation, "n_columns": 8}
    X, y = two_clouds(950, 50, seed=seed, **shape)
    later = two_clouds(1_900, 100, seed=100 + seed, **shape)
    balance = SMOTE(random_state=seed).fit_resample

    def split(X, y):
        parts = train_test_split(X, y, test_size=0.2, stratify=y, random_state=seed)
        return parts[::2], parts[1::2]

    def score(X, y):
        risk = model.predict_proba(X)[:, 1]
        return metric(y, risk > 0.5 if metric is recall_score else risk)

    train, validation = split(*balance(X, y))
    model.fit(*train)
    leaked = score(*validation)
    train, validation = split(X, y)
    model.fit(*balance(*train))
    return leaked, score(*validation), score(*later)


def over_seeds(*arguments):
    return np.transpose([leaked_honest_and_later(*arguments, seed) for seed in SEEDS])


FOREST = RandomForestClassifier(n_estimators=10, random_state=0)


def test_the_leak_inflates_recall_and_the_honest_score_comes_true():
    leaked, honest, later = over_seeds(FOREST, recall_score, 1.5)
    assert (leaked > later + 0.5).all()
    assert abs(honest.mean() - later.mean()) < 0.1


def test_on_noise_a_forest_gains_far_more_than_a_linear_model():
    leaked, honest, _ = over_seeds(FOREST, roc_auc_score, 0)
    assert leaked.min() > 0.95
    assert abs(honest.mean() - 0.5) < 0.08
    assert over_seeds(LogisticRegression(), roc_auc_score, 0)[0].max() < 0.75


def test_only_fold_four_of_the_explorer_holds_out_no_real_rare_row():
    X, y = two_clouds(60, 10, seed=1)
    rows, labels = SMOTE(k_neighbors=3, random_state=0).fit_resample(X, y)
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, labels)
    has_real = [y[held[held < len(X)]].any() for _, held in splits]
    assert has_real == [True, True, True, False, True]
