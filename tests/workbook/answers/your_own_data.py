"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from smotelab import compare


def saving_from_the_matrix(y, flagged, false_alarm, miss):
    tn, fp, fn, tp = 1000 * confusion_matrix(y, flagged, normalize="all").ravel()
    return min(tp * miss - fp * false_alarm, tn * false_alarm - fn * miss)


def with_its_estimate(model, threshold):
    def method(X, y, X_new):
        probability = cross_val_predict(model, X, y, cv=2, method="predict_proba")[:, 1]
        cost = np.mean(np.where(y == 1, 10, 1) * ((probability > threshold) != y))
        return model.fit(X, y).predict_proba(X_new)[:, 1] > threshold, cost

    return method


def with_compare(X, y, X_new):
    comparison = compare(
        X,
        y,
        estimator=KNeighborsClassifier(15),  # quicker than the four default models
        cost_false_positive=1,
        cost_false_negative=10,
        progress=False,
    )
    return comparison.model, comparison.expected["cost"] / 1000


RIGHT = {
    "lab-the-whole-job": [
        with_compare,
        with_its_estimate(KNeighborsClassifier(15), 0.09),
        with_its_estimate(ExtraTreesClassifier(20, random_state=1), 0.15),
    ],
    "saving-per-1000": [saving_from_the_matrix],
    "mend-latest-quarter": [
        lambda days: [day > sorted(days)[3 * len(days) // 4] for day in days],
        lambda days: pd.Series(days).gt(pd.Series(days).quantile(0.75)),
    ],
}

WRONG = {
    "saving-per-1000": [
        lambda *case: max(saving_from_the_matrix(*case), 0),
        lambda y, flagged, a, b: saving_from_the_matrix(y, flagged, b, a),
    ],
    "mend-latest-quarter": [lambda days: days > 0.25 * min(days) + 0.75 * max(days)],
}

WORKED = {
    "counts-for-the-memo": [36, 476],  # 204 found; 240 − 204; 204 / 0.3 − 204
}
