"""Lesson 04: bridges begin when k outgrows a row's own group."""

import numpy as np
import pytest

from smotelab import SMOTE
from smotelab.datasets.loans import van_loans


@pytest.mark.parametrize("k", [1, 5, 6, 11])
def test_the_share_of_bridges_follows_k(k):
    for seed in range(15):
        X, y = van_loans(6, 6, seed=seed)
        sampler = SMOTE(percentage=10_000, k_neighbors=k, random_state=seed)
        new = sampler.fit_resample(X, y)[0][len(X) :]
        is_large, origin = X[:, 1] > 40, sampler.origin_
        share = np.mean(is_large[origin["parent"]] != is_large[origin["neighbour"]])
        assert share == pytest.approx(max(k - 5, 0) / k, abs=0.06)
        among_the_good = (new[:, 0] > 35) & (new[:, 0] < 60)
        assert among_the_good.any() == (k > 5)
