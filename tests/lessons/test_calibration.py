"""Lesson 14: remedies inflate risks, and each repair works where the lesson says."""

import pytest
from imblearn.pipeline import make_pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

from smotelab import SMOTE, RandomUnderSampler
from smotelab.datasets.pipes import pipes
from smotelab.formulas import correct_prior

X_TEST, _, TRUE_RISK = pipes(4_000, seed=1_000)


def times_too_high(risk):
    return risk.mean() / TRUE_RISK.mean()


@pytest.mark.parametrize("seed", range(10))
def test_the_formula_repairs_a_linear_model(seed):
    X, y, _ = pipes(10_000, seed=seed)
    for model in (
        make_pipeline(RandomUnderSampler(random_state=seed), LogisticRegression()),
        make_pipeline(SMOTE(random_state=seed), LogisticRegression()),
        LogisticRegression(class_weight="balanced"),
    ):
        raw = model.fit(X, y).predict_proba(X_TEST)[:, 1]
        assert times_too_high(raw) > 6
        assert 0.75 < times_too_high(correct_prior(raw, y.sum() / sum(y == 0))) < 1.33


@pytest.mark.parametrize("seed", range(10))
def test_a_forest_after_smote_needs_recalibrating(seed):
    X, y, _ = pipes(2_500, seed=seed)
    forest = RandomForestClassifier(10, min_samples_leaf=5, random_state=seed)
    forest.fit(*SMOTE(random_state=seed).fit_resample(X, y))
    raw = forest.predict_proba(X_TEST)[:, 1]
    assert times_too_high(correct_prior(raw, y.sum() / sum(y == 0))) < 0.75
    calibrator = CalibratedClassifierCV(FrozenEstimator(forest), cv=2)
    calibrator.fit(*pipes(10_000, seed=100 + seed)[:2])
    assert 0.8 < times_too_high(calibrator.predict_proba(X_TEST)[:, 1]) < 1.25
