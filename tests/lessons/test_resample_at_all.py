"""Lesson 05: SMOTE gives what a lower threshold gives, and the ratio is not all."""

import re

import pandas as pd
import pytest

from smotelab.plots import mild_imbalance
from tests.lessons.captions import record_captions
from tests.lessons.notebook import run

LOANS = ("0bb7e652", "five-loans", "6df3b853", "split-and-scale", "first-model")
TRIALS = ("19b71fdc", "methods", "all-trials", "d12fc94d", "forest-trials")
BRANCHES = ("2a67e96e", "four-tables", "branch-trials", "4d48ab1c")
NEW_RUNS = {"range(n_runs)": "range(20, 20 + n_runs)"}


@pytest.fixture(scope="module")
def loans():
    """The lesson as far as the forest's trials, on splits that it does not show."""
    cells = ("b7dca825", "ce5ec847", *LOANS, *TRIALS)
    return run("05", *cells, seed=1, changes={"range(10)": "range(100, 108)"})


def test_smote_trades_precision_for_recall_with_both_models(loans):
    for means in (loans.means, loans.forest_means):
        gain = means.loc["SMOTE to 1:1"] - means.loc["no resampling"]
        assert gain["recall"] > 0.1
        assert gain["precision"] < -0.04
        assert abs(gain["average precision"]) < 0.02


def test_a_threshold_of_three_tenths_matches_smote_for_the_linear_model_only(loans):
    linear, forest = (
        means.loc["threshold 0.3"] - means.loc["SMOTE to 1:1"]
        for means in (loans.means, loans.forest_means)
    )
    assert linear.abs().max() < 0.06
    assert forest["recall"] > 0.1


def test_few_rows_and_overlap_lower_the_ranking_more_than_the_ratio(loans):
    lesson = run("05", *BRANCHES, "dd86c9ee", changes=NEW_RUNS, names=vars(loans))
    linear, forest = (
        ap["the branch"].mean() - ap.mean() for ap in (lesson.ap, lesson.forest_ap)
    )
    assert linear["50:1 ratio"] < 0.01
    assert 0.05 < linear["few rows"] < linear["more overlap"]
    assert 0 < forest["50:1 ratio"] < forest["few rows"] < forest["more overlap"]
    assert lesson.recall.mean()["50:1 ratio"] < 0.25
    assert lesson.forest_recall.mean()["50:1 ratio"] < 0.25


def test_more_stayers_do_not_make_up_for_few_leavers(loans):
    changes = {"(35, 15, 2)": "(700, 15, 2)"}
    ap = run("05", *BRANCHES, changes=changes, names=vars(loans)).ap.mean()
    assert ap["few rows"] == pytest.approx(0.78, abs=0.01)  # as "Try it" says
    assert ap["few rows"] < ap["the branch"] - 0.04


@pytest.mark.parametrize(("stayers", "n_new_ratios"), [(35, 1), (700, 2)])
def test_the_four_tables_are_described_as_try_it_leaves_them(
    stayers, n_new_ratios, monkeypatch
):
    captions = record_captions(mild_imbalance, monkeypatch)
    changes = {"(35, 15, 2)": f"({stayers}, 15, 2)"}
    run("05", *BRANCHES[:2], changes=changes, names={"draw": mild_imbalance})
    [(title, alt)] = captions
    assert f"different in {n_new_ratios} of the 3" in title
    assert f"few rows: {stayers} stay and 15 leave" in alt
    gaps = [float(gap) for gap in re.findall(r"centres (\S+) standard", alt)]
    assert gaps == pytest.approx([2, 2, 2, 1], abs=0.5)


@pytest.mark.parametrize(
    ("few_rows", "overlap", "ending"),
    [
        (0.72, 0.56, "only with “few rows” and “more overlap”"),
        (0.84, 0.56, "only with “more overlap”"),
        (0.84, 0.85, "No table ranks clearly worse than the branch"),
    ],
)
def test_the_title_names_the_tables_that_rank_worse(
    few_rows, overlap, ending, monkeypatch
):
    captions = record_captions(mild_imbalance, monkeypatch)
    means = {"the branch": 0.84, "few rows": few_rows, "more overlap": overlap}
    mild_imbalance.what_hurts(pd.DataFrame([means]))
    [(title, alt)] = captions
    assert title.endswith(ending)
    assert f"few rows {few_rows}" in alt
