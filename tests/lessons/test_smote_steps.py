"""Lesson 03: SMOTE's points lie on the segments between neighbours."""

import numpy as np
import pytest

from smotelab import SMOTE

FAILURES = np.array([[6.0, 4.0], [4.0, 3.0], [5.0, 7.0], [10.0, 5.0]])


@pytest.mark.parametrize(
    ("k", "expected"),
    [(1, "AB AC AD"), (2, "AB AC AD BC CD"), (3, "AB AC AD BC BD CD")],
)
def test_points_trace_the_lines_that_the_lesson_names(k, expected):
    X, y = np.vstack([FAILURES, np.zeros((504, 2))]), [1] * 4 + [0] * 504
    lengths = np.linalg.norm(FAILURES[:, None] - FAILURES, axis=2)
    first, second = np.triu_indices(4, 1)
    for seed in range(20):
        new = SMOTE(k_neighbors=k, random_state=seed).fit_resample(X, y)[0][len(X) :]
        to_rows = np.linalg.norm(new[:, None] - FAILURES, axis=2)
        detour = to_rows[:, first] + to_rows[:, second] - lengths[first, second]
        assert detour.min(axis=1).max() < 1e-12
        used = np.unique(detour.argmin(axis=1))
        assert (
            " ".join("ABCD"[first[at]] + "ABCD"[second[at]] for at in used) == expected
        )
