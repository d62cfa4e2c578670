"""Answers unlike the solutions and known mistakes. See test_exercises.py."""

from sklearn.metrics import average_precision_score, confusion_matrix


def bill(y, risk, threshold, alarm_cost, miss_cost):
    _, alarms, misses, _ = confusion_matrix(y, risk > threshold).ravel()
    return alarms * alarm_cost + misses * miss_cost


RIGHT = {
    "write-threshold-bill": [bill],
    "write-threshold-search": [
        lambda y, risk, cuts, miss: min(cuts, key=lambda at: bill(y, risk, at, 1, miss))
    ],
    "mend-one-point-curve": [
        lambda model, X, y: average_precision_score(y, model.decision_function(X))
    ],
}
