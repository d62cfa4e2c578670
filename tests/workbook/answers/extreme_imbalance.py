"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from smotelab import RandomUnderSampler


def keep_from_a_shuffle(kinds, n_each, rng):
    kept = {}
    for position in rng.permutation(len(kinds)):
        kept.setdefault(kinds[position], []).append(int(position))
    return sorted(row for rows in kept.values() for row in rows[:n_each])


def forest(X, y, X_new):
    return RandomForestClassifier(min_samples_leaf=5, random_state=1).fit(X, y)


def undersampled_forest(X, y, X_new):
    X_small, y_small = RandomUnderSampler(random_state=0).fit_resample(X, y)
    return forest(X_small, y_small, X_new).predict_proba(X_new)[:, 1]


RIGHT = {
    "lab-forest-on-few-positives": [
        forest,
        undersampled_forest,
        lambda X, y, X_new: KNeighborsClassifier(25),
    ],
    "audit-the-sample": [
        lambda kinds, kept: np.setdiff1d(kinds, kinds[kept]),
        lambda kinds, kept: [k for k in np.unique(kinds) if k not in kinds[kept]],
    ],
    "mend-keep-every-kind": [keep_from_a_shuffle],
}

WRONG = {
    "audit-the-sample": [
        lambda kinds, kept: len(np.setdiff1d(kinds, kinds[kept])),
        lambda kinds, kept: np.setdiff1d(kinds, kinds[kept])[::-1],
    ],
    "mend-keep-every-kind": [
        lambda kinds, n_each, rng: kinds[keep_from_a_shuffle(kinds, n_each, rng)],
        lambda kinds, n_each, rng: keep_from_a_shuffle(kinds, n_each, np.random),
        lambda kinds, n_each, rng: np.arange(len(kinds)),
        lambda kinds, n, rng: keep_from_a_shuffle(kinds, n, np.random.default_rng(0)),
    ],
}

WORKED = {
    "what-balancing-leaves": [3_000, 1_197_000],  # 2 × 1,500; 1,200,000 − 3,000
    "routine-vanishes": 0.7406,  # (1 − 800/400,000) ** 150
}
