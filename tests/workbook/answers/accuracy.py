"""Answers unlike the solutions and known mistakes. See test_exercises.py."""

from sklearn.metrics import precision_score, recall_score

RIGHT = {
    "write-recall-then-precision": [
        lambda y, risk, at: [
            recall_score(y, risk > at),
            precision_score(y, risk > at, zero_division=0),
        ]
    ],
    "mend-balanced-from-matrix": [lambda m: (m.diagonal() / m.sum(axis=1)).mean()],
}

WRONG = {
    "write-recall-then-precision": [
        lambda y, risk, at: [
            recall_score(y, risk > at),
            precision_score(y, risk > at, zero_division=1),
        ]
    ]
}
