"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from smotelab import SMOTE, RandomUnderSampler
from smotelab.formulas import correct_prior


def points_from_scikit_learn(y, risk, n_groups):
    shares, means = calibration_curve(y, risk, n_bins=n_groups, strategy="quantile")
    return list(zip(means, shares, strict=True))


def recalibrate(method):
    def risks(model, X, y, X_new):
        calibrator = CalibratedClassifierCV(FrozenEstimator(model), method=method, cv=2)
        return 1 - calibrator.fit(X[::-1], y[::-1]).predict_proba(X_new)[:, 0]

    return risks


def forest():
    return RandomForestClassifier(30, random_state=0)


def recalibrated_on_a_validation_set(X, y, X_new):
    X_train, X_valid, y_train, y_valid = train_test_split(
        X, y, stratify=y, random_state=0
    )
    model = forest().fit(*SMOTE(random_state=0).fit_resample(X_train, y_train))
    return CalibratedClassifierCV(FrozenEstimator(model)).fit(X_valid, y_valid)


def undersampled_and_corrected(X, y, X_new):
    model = forest().fit(*RandomUnderSampler(random_state=0).fit_resample(X, y))
    return correct_prior(model.predict_proba(X_new)[:, 1], y.sum() / (y == 0).sum())


RIGHT = {
    "lab-calibrated-soil": [
        recalibrated_on_a_validation_set,
        undersampled_and_corrected,
        lambda X, y, X_new: forest(),
        lambda X, y, X_new: KNeighborsClassifier(15),
    ],
    "write-prior-correction": [lambda q, b: expit(logit(q) + np.log(b))],
    "write-reliability-points": [points_from_scikit_learn],
    "mend-recalibration": [recalibrate("sigmoid")],
}

WRONG = {"mend-recalibration": [recalibrate("isotonic")]}

WORKED = {
    "brier-by-hand": 0.078,  # (0.01 + 0.16 + 0.09 + 0.04 + 0.09) / 5
    "true-risk-of-a-tree": 0.1667,  # odds of 4 × 300/6,000 = 0.2; 0.2 / 1.2
    "threshold-for-raw-risks": 0.7143,  # odds of 0.25 / 0.1 = 2.5; 2.5 / 3.5
}
