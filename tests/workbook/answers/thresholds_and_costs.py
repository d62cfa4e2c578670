"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def total_cost(y, risk, threshold, alarm_cost, miss_cost):
    _, alarms, misses, _ = confusion_matrix(y, risk > threshold).ravel()
    return alarms * alarm_cost + misses * miss_cost


def logistic(**settings):
    return make_pipeline(StandardScaler(), LogisticRegression(**settings))


def forest_at_the_cost_threshold(X, y, X_new):
    forest = RandomForestClassifier(50, min_samples_leaf=3, random_state=0)
    return forest.fit(X, y).predict_proba(X_new)[:, 1] > 1 / 21


RIGHT = {
    "lab-cheapest-decisions": [
        lambda X, y, X_new: FixedThresholdClassifier(logistic(), threshold=1 / 21),
        lambda X, y, X_new: logistic(class_weight={0: 1, 1: 20}),
        forest_at_the_cost_threshold,
    ],
    "write-threshold-bill": [total_cost],
    "write-threshold-search": [
        lambda y, risk, candidates, miss: min(
            candidates, key=lambda threshold: total_cost(y, risk, threshold, 1, miss)
        )
    ],
    "mend-one-point-curve": [
        lambda model, X, y: average_precision_score(y, model.decision_function(X))
    ],
}

WORKED = {
    "when-to-send-an-engineer": 0.1509,  # 80 / (80 + 450)
    "bills-to-beat": [9_450, 18_000, 24_000],  # 45×50 + 12×600; 360×50; 40×600
    "roc-point-to-precision": 0.1525,  # 54 found, 300 false alarms; 54 / 354
}
