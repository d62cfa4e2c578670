"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def report_by_cases(many, few, ratio):
    if many / few <= ratio:
        return [many, 0, 1]
    return [few * ratio, many - few * ratio, (1 / ratio) / (few / many)]


def filled(X, X_new):
    medians = X.select_dtypes("number").median()
    return X[medians.index].fillna(medians), X_new[medians.index].fillna(medians)


def corrected_through_the_odds(X, y, X_new):
    X, X_new = filled(X, X_new)
    sampler = RandomUnderSampler(sampling_strategy=1 / 3, random_state=1)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    probability = model.fit(*sampler.fit_resample(X, y)).predict_proba(X_new)[:, 1]
    probability = np.minimum(probability, 0.999999)
    odds = probability / (1 - probability) / ((y == 0).sum() / y.sum() / 3)
    return odds / (1 + odds)


def forest_on_all_rows(X, y, X_new):
    X, X_new = filled(X, X_new)
    forest = RandomForestClassifier(30, min_samples_leaf=5, random_state=0)
    return forest.fit(X, y).predict_proba(X_new)[:, 1]


RIGHT = {
    "lab-correct-the-prior": [corrected_through_the_odds, forest_on_all_rows],
    "write-sampling-report": [report_by_cases],
    "mend-inflated-risk": [lambda risk, f: [f * p / (f * p + 1 - p) for p in risk]],
}

WRONG = {
    "write-sampling-report": [lambda *table: np.round(report_by_cases(*table))],
    "mend-inflated-risk": [lambda risk, factor: np.minimum(risk * factor, 1)],
}

WORKED = {
    "keep-count": 300,  # 4 × 75
    "ratio-for-a-loss": 33,  # 4,500 must stay; 4,500 / 140 = 32.1, rounded up
}
