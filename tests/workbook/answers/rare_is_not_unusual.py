"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

WORKED = {
    "alone-after-one-split": [0.075, 0.7],  # 3 / 40; 28 / 40
    "score-from-paths": 0.7071,  # a mean of 4.2 is half of 8.4; 1 / √2
    "what-contamination-flags": [0.045, 0.3],  # 18 / 400; 18 / 60
}
BLOOD_TESTS = ["TSH", "T3", "TT4", "T4U", "FTI"]


def detector_on_the_blood_tests(X, y, X_new):
    detector = make_pipeline(SimpleImputer(), IsolationForest(random_state=1))
    return -detector.fit(X[BLOOD_TESTS]).score_samples(X_new[BLOOD_TESTS])


def ranks_of_the_scores(X, y, X_new):
    return X_new["TSH"].fillna(0).to_numpy().argsort().argsort()


def logistic_on_nearly_all_features(X, y, X_new):
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
    return model.fit(X.drop(columns="sex"), y)


def shared(probability, score, n_known, n_unusual):
    first = pd.Series(probability).nlargest(n_known).index
    return np.r_[first, pd.Series(score).drop(first).nlargest(n_unusual).index]


RIGHT = {
    "lab-three-known-patients": [
        detector_on_the_blood_tests,
        logistic_on_nearly_all_features,
        ranks_of_the_scores,
    ],
    "fix-the-inspection-list": [
        lambda detector, X, n: detector.decision_function(X).argsort()[:n].tolist()
    ],
    "write-shared-inspections": [shared],
}
