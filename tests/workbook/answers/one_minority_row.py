"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler


def on_numeric_features(*steps):
    return lambda X, y, X_new: make_pipeline(*steps).fit(X.drop(columns="sex"), y)


def k_by_trying(y, turns):
    k = 0
    while all(list(y[train]).count(1) >= k + 2 for train, _ in turns):
        k += 1
    return k


RIGHT = {
    "lab-five-old-abalone": [
        on_numeric_features(StandardScaler(), LogisticRegression()),
        on_numeric_features(SMOTE(k_neighbors=3, random_state=0), LogisticRegression()),
        on_numeric_features(
            StandardScaler(), LogisticRegression(class_weight="balanced")
        ),
    ],
    "write-k-for-every-turn": [k_by_trying],
    "mend-new-point-count": [
        lambda real, new: len(set(map(tuple, new)) - set(map(tuple, real)))
    ],
}

WRONG = {
    "write-k-for-every-turn": [
        lambda y, turns: k_by_trying(y, turns[:1]),
        lambda y, turns: k_by_trying(y, turns[-1:]),
        lambda y, turns: max(k_by_trying(y, turns), 1),
    ],
    "mend-new-point-count": [
        lambda real, new: sum(row not in real.tolist() for row in new.tolist()),
        lambda real, new: len(set(map(tuple, new))) - len(set(map(tuple, real))),
        lambda real, new: len(set(new.flat) - set(real.flat)) // 3,
        lambda real, new: len({tuple(row) for row in new if set(row) - set(real.flat)}),
    ],
}

WORKED = {
    "k-inside-folds": [7, 6],  # folds of 4, 4 and 3; 11 − 4; 7 − 1
}
