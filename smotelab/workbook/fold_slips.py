"""Half-mended cross-validations: the known mistakes that `fold_review.py` names."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from smotelab.checking import Mistake
from smotelab.workbook import fold_review as review

# Each slip's credit and message.
_FEEDBACK = {
    review.SCORED_REAL_ROWS: (
        0.25,
        "You score on real rows now, but their children are among the training rows. "
        "Which rows is SMOTE given?",
    ),
    review.TRAINED_ON_ALL: (
        0.0,
        "The model is fitted on every real row, including those that judge it.",
    ),
    review.RESAMPLED_VALIDATION: (
        0.25,
        "The training rows are clean, but the model is judged on synthetic rows. Leave "
        "the validation rows as they are.",
    ),
    review.NO_SMOTE: (
        0.0,
        "The model sees no synthetic rows. Keep SMOTE, and fit on what it returns.",
    ),
    review.SCALED_FIRST: (
        0.5,
        "SMOTE is inside the folds. But another step learns from all the rows, the "
        "validation rows included.",
    ),
    review.OTHER_SCALE: (
        0.5,
        "The validation rows reach the model on another scale than the training rows. "
        "They should go through the scaler that the training rows fitted.",
    ),
    review.GAVE_ACCURACY: (
        0.75,
        "Nothing leaks, but those numbers are accuracies, which is what you get "
        "unless you ask for recall.",
    ),
    review.GAVE_PRECISION: (
        0.75,
        "Nothing leaks, but those numbers are precisions. If you called "
        "`recall_score`, check the order of its arguments.",
    ),
    review.NO_SCALER: (
        0.25,
        "The leak has gone, and so has the scaling. SMOTE still needs it.",
    ),
    review.SCALED_LATE: (
        0.5,
        "Nothing leaks now, but the scaler runs after SMOTE, which therefore picks its "
        "neighbours in the raw units.",
    ),
    review.RAW_NEIGHBOURS: (
        0.5,
        "Nothing leaks, and the scaler learns from the right rows. But SMOTE is handed "
        "the raw ones, so the largest column picks its neighbours.",
    ),
}
_SMOTE_ON_RAW_ROWS = review.NO_SCALER, review.SCALED_LATE, review.RAW_NEIGHBOURS


def _scaler_for(rows: np.ndarray) -> Callable:
    return lambda other: (other - rows.mean(axis=0)) / rows.std(axis=0)


def _balance(X: np.ndarray, y: np.ndarray) -> tuple:
    from smotelab import SMOTE

    return SMOTE(k_neighbors=3, random_state=0).fit_resample(X, y)


def _training_rows(slip: str, X: Any, y: Any, train: Any, scale: Callable) -> tuple:
    if slip == review.NO_SMOTE:
        return scale(X[train]), y[train]
    if slip in _SMOTE_ON_RAW_ROWS:
        rows, labels = _balance(X[train], y[train])
        return scale(rows), labels
    if slip == review.TRAINED_ON_ALL:
        return _balance(scale(X), y)
    if slip == review.SCORED_REAL_ROWS:
        rows, labels = _balance(scale(X), y)
        kept = np.r_[train, len(X) : len(rows)]
        return rows[kept], labels[kept]
    return _balance(scale(X[train]), y[train])


def _loop(slip: str, model: Any, X: np.ndarray, y: np.ndarray, folds: Any) -> list:
    """A hand-written cross-validation that is right but for one slip."""
    scores = []
    for train, validation in folds.split(X, y):
        learnt_from = X if slip == review.SCALED_FIRST else X[train]
        if slip == review.SCALED_LATE:
            learnt_from = _balance(X[train], y[train])[0]
        scale = np.asarray if slip == review.NO_SCALER else _scaler_for(learnt_from)
        model.fit(*_training_rows(slip, X, y, train, scale))
        rows, labels = X[validation], y[validation]
        if slip == review.RESAMPLED_VALIDATION:
            rows, labels = _balance(rows, labels)
        if slip == review.OTHER_SCALE:
            scale = _scaler_for(rows)
        measure = review.OTHER_MEASURES.get(slip, review.recall)
        scores.append(measure(labels, model.predict(scale(rows))))
    return scores


def _loop_by_patient(
    slip: str, model: Any, X: np.ndarray, y: np.ndarray, scan: Any, patient: Any
) -> list:
    from sklearn.model_selection import PredefinedSplit

    return _loop(slip, model, X, y, PredefinedSplit(patient % 3))


PIPELINE_MISTAKES = [
    Mistake(slip, partial(_loop, slip), message, credit)
    for slip, (credit, message) in _FEEDBACK.items()
]
# The grouped exercise asks for no scaler, so SMOTE may have raw rows there.
GROUPED_MISTAKES = [
    Mistake(slip, partial(_loop_by_patient, slip), message, credit)
    for slip, (credit, message) in _FEEDBACK.items()
    if slip not in _SMOTE_ON_RAW_ROWS
]
