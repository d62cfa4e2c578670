"""Lesson 08: synthetic rows lie among the majority about as often as real rows do."""

from unittest.mock import MagicMock

import pytest
from sklearn.linear_model import LogisticRegression

from tests.lessons.notebook import run

CLINICS = ("ba2ac8ad", "3c115418", "dcffb191", "9c603509", "measure-clinic", "bde68cdb")
JUDGE = "KNeighborsClassifier(n_neighbors=5)"


@pytest.mark.parametrize("judge", [JUDGE, "LogisticRegression()"])
def test_synthetic_rows_lie_among_the_majority_as_often_as_real_rows_do(judge):
    changes = {"range(20)": "range(100, 140)", JUDGE: judge}
    names = {"draw": MagicMock(), "LogisticRegression": LogisticRegression}
    shares = run("08", *CLINICS, changes=changes, names=names).shares
    real, synthetic, _, from_crossing = shares.mean()
    assert (shares["synthetic rows"] > 0).mean() > 0.9
    assert abs(synthetic - real) < 0.04
    assert from_crossing < synthetic / 2
