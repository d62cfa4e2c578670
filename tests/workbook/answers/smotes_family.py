"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
from imblearn.combine import SMOTEENN
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.over_sampling import ADASYN
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler


def removed_by(cleaner, X, y):
    cleaner.fit_resample(X, y)
    return np.setdiff1d(range(len(y)), cleaner.sample_indices_)


def edited(X, y, k):
    return removed_by(EditedNearestNeighbours(n_neighbors=k, kind_sel="mode"), X, y)


def validated(*steps):
    def answer(X, y, X_new):
        model = make_pipeline(StandardScaler(), *steps)
        return model, cross_val_score(model, X, y, scoring="balanced_accuracy").mean()

    return answer


RIGHT = {
    "lab-compare-the-variants": [
        validated(ADASYN(random_state=0), KNeighborsClassifier()),
        validated(SMOTEENN(random_state=0), KNeighborsClassifier()),
        validated(BalancedRandomForestClassifier(20, random_state=0)),
    ],
    "rows-in-danger": [
        lambda counts, m: [row for row, n in enumerate(counts) if m <= 2 * n < 2 * m],
        lambda counts, m: np.where(~((counts < m / 2) | (counts == m))),
    ],
    "tomek-removals": [lambda X, y: removed_by(TomekLinks(), X, y)],
    "mend-edited-neighbours": [edited],
}

WRONG = {
    "tomek-removals": [lambda X, y: removed_by(TomekLinks(), X[:, :2], y)],
    "mend-edited-neighbours": [lambda X, y, k: edited(X, y, 3)],
}

WORKED = {
    "adasyn-children": [6, 0, 30, 12, 18, 24],  # 90 / 15 = 6 a majority neighbour
    "share-the-trees-see": 0.5543,  # 1 − (1 − 80/4,000) ** 40
}
