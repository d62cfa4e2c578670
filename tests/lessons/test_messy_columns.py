"""Lesson 15: what each kind of column suffers in silence, and what prevents it."""

import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE as ImblearnSMOTE
from sklearn.preprocessing import scale

from smotelab import SMOTE
from smotelab.datasets import load

LOANS, WENT_BAD = load("german")
NUMERIC = ["duration_months", "amount", "age"]
SEEDS = range(10)


def new_rows(kind, seed, X, y=WENT_BAD):
    return kind(random_state=seed).fit_resample(X, y)[0].iloc[len(X) :]


def test_chopping_drags_a_count_down_and_rounding_does_not():
    counts = LOANS[[*NUMERIC, "dependants"]]
    real = counts["dependants"][WENT_BAD == 1].eq(2).mean()
    for seed in SEEDS:
        theirs, ours = (
            new_rows(kind, seed, counts)["dependants"].eq(2).mean()
            for kind in (ImblearnSMOTE, SMOTE)
        )
        assert theirs < real / 3
        assert ours == pytest.approx(real, abs=0.05)


@pytest.mark.parametrize(("dtype", "n_homes"), [(int, 0), (float, 2)])
def test_about_half_of_interpolated_dummies_are_impossible(dtype, n_homes):
    dummies = pd.get_dummies(LOANS[[*NUMERIC, "housing"]]).astype({"amount": dtype})
    for seed in SEEDS:
        theirs, ours = (
            new_rows(kind, seed, dummies).filter(like="housing").sum(axis=1)
            for kind in (ImblearnSMOTE, SMOTE)
        )
        assert 0.4 < theirs.eq(n_homes).mean() < 0.6
        assert ours.eq(1).all()


def test_the_vote_thins_out_unusual_categories():
    mixed = pd.DataFrame(scale(LOANS[NUMERIC]), columns=NUMERIC)
    mixed = mixed.join(LOANS[["housing", "purpose"]])
    unusual = mixed["purpose"][WENT_BAD == 1].value_counts(normalize=True).iloc[-5:]
    for seed in SEEDS:
        purposes = new_rows(SMOTE, seed, mixed)["purpose"]
        assert purposes.isin(unusual.index).mean() < unusual.sum()


def test_a_marked_gap_gives_ages_that_no_real_patient_has():
    patients, is_ill = load("hypothyroid")
    marked = patients[["age", "TT4"]].fillna(-1)
    youngest = patients["age"][is_ill == 1].min()
    for seed in SEEDS:
        ages = new_rows(ImblearnSMOTE, seed, marked, is_ill)["age"]
        assert ages.between(-1, youngest, inclusive="neither").sum() > 10
