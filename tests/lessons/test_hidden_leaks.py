"""Lesson 17: groups, copies, time and tuning each inflate a sound pipeline's score."""

import numpy as np
from imblearn.pipeline import make_pipeline
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from smotelab import SMOTE
from smotelab.datasets import load, table, two_clouds
from smotelab.datasets.card_fraud import changing_fraud

SEEDS = range(10)


def score(X, y, split, seed):
    """One split stands for the lesson's several, to keep the test quick."""
    train, held = split
    model = make_pipeline(
        StandardScaler(), SMOTE(random_state=seed), KNeighborsClassifier()
    )
    risk = model.fit(X[train], y[train]).predict_proba(X[held])[:, 1]
    return average_precision_score(y[held], risk)


def shuffled(y, seed):
    return next(StratifiedKFold(shuffle=True, random_state=seed).split(y, y))


def mean_gain_from_splitting(groups, X, y):
    gains = []
    for seed in SEEDS:
        folds = StratifiedGroupKFold(shuffle=True, random_state=seed)
        whole = next(folds.split(X, y, groups))
        gains.append(score(X, y, shuffled(y, seed), seed) - score(X, y, whole, seed))
    return np.mean(gains)


def test_shuffled_rows_flatter_a_model_for_new_speakers():
    rows = table("vowel")
    X, y = rows.filter(like="sound").to_numpy(), (rows["vowel"] == "hid").to_numpy(int)
    assert mean_gain_from_splitting(rows["speaker"], X, y) > 0.25


def test_copies_raise_the_score():
    X, y = (part.to_numpy() for part in load("yeast"))
    rows = np.concatenate([np.arange(len(y)), np.arange(0, len(y), 2)])
    assert mean_gain_from_splitting(rows % 50, X[rows], y[rows]) > 0.1


def test_shuffled_months_flatter_a_model_for_next_month():
    gains = []
    for seed in SEEDS:
        X, y, month = changing_fraud(seed=seed)
        forward = score(X, y, (month < 12, month == 12), seed)
        gains.append(score(X, y, shuffled(y, seed), seed) - forward)
    assert np.mean(gains) > 0.2


def test_on_noise_the_best_setting_beats_chance_only_on_the_rows_that_chose_it():
    chosen, judged = [], []
    for seed in range(20):
        train, tuning, test = (
            two_clouds(180, 20, separation=0, n_columns=5, seed=3 * seed + part)
            for part in range(3)
        )
        balanced = SMOTE(random_state=seed).fit_resample(*train)
        models = [KNeighborsClassifier(k).fit(*balanced) for k in (1, 5, 15, 45)]
        on_tuning, on_test = (
            [roc_auc_score(y, model.predict_proba(X)[:, 1]) for model in models]
            for X, y in (tuning, test)
        )
        chosen.append(max(on_tuning))
        judged.append(on_test[np.argmax(on_tuning)])
    assert np.mean(chosen) > np.mean(judged) + 0.02
    assert abs(np.mean(judged) - 0.5) < 0.04
