"""Lesson 07: undersampling 99:1 to 3:1 multiplies a model's odds by about 33."""

import numpy as np
import pandas as pd
import pytest

from tests.lessons.notebook import run

COUNTS = ("25ccd3cc", "36f34222", "59c42939", "4d85a60f", "9c687e50")
MODELS = ("01dc0d3a", "two-models", "correct-prior", "score-ratios", "ratios-table")
RESULTS = ("75052f56", "lower-threshold")


def bank(seed, *more_cells):
    changes = {"seed=1)": "seed=int(99))"}  # next month must not get the training seed
    cells = (*COUNTS, *MODELS, *RESULTS, *more_cells)
    return run("07", *cells, seed=seed, changes=changes, names={"pd": pd})


@pytest.fixture(scope="module")
def banks():
    return [bank(seed) for seed in range(2, 14)]


def odds(probability):
    return probability / (1 - probability)


def test_the_odds_are_33_times_too_high_and_the_correction_undoes_it(banks):
    factors, corrected = [], []
    for lesson in banks:
        sample, whole = lesson.probability_sample, lesson.probability_all
        assert sample.sum() > 1_000 and 80 < whole.sum() < 120
        factors.append(np.median(odds(sample) / odds(whole)))
        corrected.append(lesson.correct_prior(sample).sum())
    assert np.mean(factors) == pytest.approx(33, rel=0.15)
    assert np.mean(corrected) == pytest.approx(100, rel=0.15)


def test_for_logistic_regression_r_works_like_a_threshold(banks):
    for lesson in banks:
        assert np.ptp(lesson.results["ROC AUC"].to_numpy()) < 0.02
    for count in ("true positives", "false positives"):
        by_threshold = np.mean([lesson.lowered[count] for lesson in banks])
        by_ratio = np.mean([lesson.results.loc["r = 3", count] for lesson in banks])
        assert by_threshold == pytest.approx(by_ratio, rel=0.1)


def test_the_forest_expects_too_many_frauds_and_its_ranking_changes():
    runs = [bank(seed, "forest-ratios").forest_results for seed in range(2, 6)]
    assert min(results.loc["r = 3", "expected frauds"] for results in runs) > 1_000
    mean = sum(runs) / len(runs)
    change = mean.loc["r = 99"] - mean.loc["r = 1"]
    assert change["ROC AUC"] < -0.02 and change["average precision"] > 0.02
