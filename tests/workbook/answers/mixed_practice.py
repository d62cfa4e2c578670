"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from imblearn.pipeline import make_pipeline


def risks_from_a_pipeline(model, sampler, X, y, is_test):
    pipeline = make_pipeline(sampler, model).fit(X[~is_test], y[~is_test])
    return [risk for _, risk in pipeline.predict_proba(X[is_test])]


RIGHT = {
    "exam-brewery": [risks_from_a_pipeline],
    "exam-vineyard": [lambda parent, new, lam: (new - (1 - lam) * parent) / lam],
}

WRONG = {
    "exam-brewery": [lambda *case: [r > 0.5 for r in risks_from_a_pipeline(*case)]],
    "exam-vineyard": [lambda parent, new, lam: 2 * new - parent],
}

WORKED = {
    "exam-orchard": 300,  # λ is 0 or 1 in 2 of 6 draws; 900 / 3
    "exam-bike-hire": [13_720, 93.97],  # 14,600 − 4 × 220; 13,720 / 14,600
    "exam-foundry": [170, 2_130, 4_430],  # 2 × 85; 2,215 − 85; 2 × 2,215
    "exam-toll-road": 99.2368,  # 377,100 / 380,000
}
