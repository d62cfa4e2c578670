"""Lesson 02: each remedy has a price, and the winner depends on the model."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from smotelab import RandomOverSampler, RandomUnderSampler
from smotelab.datasets import load
from smotelab.datasets.loans import shop_customers


def tree():
    return DecisionTreeClassifier(min_samples_leaf=4, random_state=0)


def test_a_tree_learns_copies_by_heart():
    gaps = []
    for seed in range(20):
        X, y = shop_customers(95, 5, seed=seed)
        new_bad, _ = shop_customers(0, 500, seed=seed + 100)
        copier = RandomOverSampler(percentage=300, random_state=seed)
        model = tree().fit(*copier.fit_resample(X, y))
        gaps.append(model.predict(X[y == 1]).mean() - model.predict(new_bad).mean())
    assert min(gaps) > 0.1
    assert np.mean(gaps) > 0.5


def test_fewer_rows_leave_more_to_luck():
    for seed in range(10):
        X, y = shop_customers(95, 5, seed=seed)
        disputed = {}
        for ratio in (15, 1):
            flags = []
            for draw in range(6):
                dropper = RandomUnderSampler(ratio=ratio, random_state=draw)
                model = make_pipeline(StandardScaler(), LogisticRegression())
                flags.append(model.fit(*dropper.fit_resample(X, y)).predict(X[y == 0]))
            disputed[ratio] = np.ptp(flags, axis=0).sum()
        assert disputed[1] > disputed[15] + 5


def test_the_winner_depends_on_the_model():
    X, y = load("abalone")
    X, y = X.drop(columns="sex").to_numpy(), y.to_numpy()
    for seed in range(100, 110):
        X_train, X_test, y_train, y_test = train_test_split(
            X, y, test_size=0.5, stratify=y, random_state=seed
        )
        auc = {}
        for name, sampler in (
            ("under", RandomUnderSampler),
            ("over", RandomOverSampler),
        ):
            rows = sampler(random_state=seed).fit_resample(X_train, y_train)
            simple = make_pipeline(StandardScaler(), LogisticRegression())
            for kind, model in (("simple", simple), ("tree", tree())):
                risk = model.fit(*rows).predict_proba(X_test)[:, 1]
                auc[kind, name] = roc_auc_score(y_test, risk)
        assert np.mean(risk == 0) > 0.95  # the oversampled tree
        assert auc["simple", "over"] > auc["simple", "under"]
        assert auc["tree", "under"] > auc["tree", "over"] + 0.05
