"""Lesson 10: synthetic rows vary less than real ones, unless λ leaves 0 to 1."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale

from smotelab import SMOTE
from smotelab.datasets import two_clouds


@pytest.mark.parametrize(("n_columns", "expected"), [(2, 0.84), (100, 2 / 3)])
def test_synthetic_rows_have_less_variance(n_columns, expected):
    ratios = []
    for seed in range(100, 120):
        X, y = two_clouds(1_050, 50, n_columns=n_columns, seed=seed)
        new = SMOTE(random_state=seed).fit_resample(X, y)[0][len(X) :]
        ratios.append(np.mean(new.var(axis=0) / X[y == 1].var(axis=0)))
    assert max(ratios) < 1
    assert np.mean(ratios) == pytest.approx(expected, abs=0.04)


def test_extrapolation_restores_variance_and_makes_impossible_rows():
    X, benign = load_breast_cancer(return_X_y=True)
    for seed in range(10):
        origin = (
            SMOTE(percentage=1_000, random_state=seed).fit(scale(X), benign).origin_
        )
        parents, neighbours = X[origin["parent"]], X[origin["neighbour"]]
        wide_lams = 3 * origin[["lam"]].to_numpy() - 1
        new = parents + wide_lams * (neighbours - parents)
        assert np.mean(new.var(axis=0) / X[benign == 0].var(axis=0)) > 1
        assert (new < 0).any()
