"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def with_the_best_printed_threshold(X, y, X_new):
    X_train, _, y_train, _ = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=0
    )
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return model.fit(X_train, y_train).predict_proba(X_new)[:, 1] > 0.1


RIGHT = {
    "lab-find-damp-soil": [
        with_the_best_printed_threshold,
        lambda X, y, X_new: make_pipeline(
            StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=500)
        ),
        lambda X, y, X_new: KNeighborsClassifier().fit(X, y).predict(X_new).tolist(),
    ],
    "write-recall-then-precision": [
        lambda y, risk, threshold: [
            recall_score(y, risk > threshold),
            precision_score(y, risk > threshold, zero_division=0),
        ]
    ],
    "mend-balanced-from-matrix": [lambda m: (m.diagonal() / m.sum(axis=1)).mean()],
}

WRONG = {
    "write-recall-then-precision": [
        lambda y, risk, threshold: [
            recall_score(y, risk > threshold),
            precision_score(y, risk > threshold, zero_division=1),
        ]
    ]
}

WORKED = {
    "do-nothing-accuracy": 0.928,  # 1,160 / 1,250
    "read-the-matrix": [0.7, 0.3784],  # 42 / (18 + 42); 42 / (69 + 42)
    "balanced-by-hand": 0.775,  # (13/20 + 432/480) / 2
}
