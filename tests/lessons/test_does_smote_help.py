"""Lesson 18: the paper's result and the six tables' hold for other seeds too."""

import re

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from smotelab.advice import paired_interval
from smotelab.plots import contest
from tests.lessons.captions import record_captions
from tests.lessons.notebook import run

SET_UP = "d64c8dc9", "116ecfb5", "training-sets", "40f0fd80"


@pytest.mark.parametrize("seed", [1, 2])
def test_smote_gains_little_in_the_papers_experiment_and_so_do_larger_leaves(seed):
    fewer_amounts = {
        "in paper:": "in (0, 200):",
        "for percentage in (0, 200):\n    mean": "for percentage in [0]:\n    mean",
    }
    cells = *SET_UP, "area", "f72ab27d", "9f72b419"
    lesson = run("18", *cells, seed=seed, changes=fewer_amounts)
    assert abs(lesson.ours[0] - lesson.paper[0]) < 0.02
    assert abs(lesson.ours[200] - lesson.ours[0]) < 0.02
    assert 0 < lesson.leaf_gain[0] < 0.02


def test_small_tables_give_wide_intervals_and_the_model_matters_more():
    experiment = "1302d6ef", "26559ed7", "80871e3f", "f3ebf9ee", "a1e75f5e"
    summaries = "6d1e5dbd", "b20a36d0", "1073e39f", "27825a32"
    names = {
        "DecisionTreeClassifier": DecisionTreeClassifier,
        "paired_interval": paired_interval,
    }
    lesson = run("18", *SET_UP, *experiment, *summaries, seed=2, names=names)
    assert np.median(lesson.margins) > 0.05
    change = lesson.means["SMOTE"] - lesson.means["no resampling"]
    assert lesson.between_models > 2 * change.abs().max()


@pytest.mark.parametrize(
    ("levels_with_smote", "curve", "gap", "n_farther"),
    [
        ([(0.3, 0.65), (0.7, 0.85)], "nearly the same curve", 0, 2),
        # A triangle of height 0.4 above the straight line has a mean height of 0.2.
        ([(0.1, 0.95), (0.7, 0.9833)], "a different curve", 0.2, 1),
    ],
)
def test_the_curves_are_described_from_their_points(
    levels_with_smote, curve, gap, n_farther, monkeypatch
):
    captions = record_captions(contest, monkeypatch)
    alone = np.array([(0, 0.5), (0.2, 0.6), (0.6, 0.8), (1, 1)])
    contest.paper_curves(alone, np.array([(0, 0.5), *levels_with_smote, (1, 1)]))
    [(title, alt)] = captions
    assert title.endswith(curve)
    stated_gap = float(re.search(r"differs by (\S+) on average", alt)[1])
    assert stated_gap == pytest.approx(gap, abs=0.002)
    assert f"at {n_farther} of the 2 levels" in alt


def test_the_pairs_are_counted_for_the_ten_folds_of_try_it(monkeypatch):
    captions = record_captions(contest, monkeypatch)
    contest.pairs(np.full(10, 0.88), np.array([0.89] * 7 + [0.87] * 3))
    [(title, alt)] = captions
    assert title == "SMOTE is ahead in 7 folds of 10"
    assert "each of 10 folds" in alt
