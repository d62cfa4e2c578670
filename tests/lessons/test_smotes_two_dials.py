"""Lesson 04: bridges begin when k reaches a group's size, and they harm a tree."""

import pytest

from tests.lessons.notebook import run

CELLS = ["4a4d9a13", "d6c53927", "48bde35f", "17c01f4a", "43a4695c"]


@pytest.fixture(scope="module")
def lessons():
    return [run("04", *CELLS, "training-sets", "harm", seed=s) for s in range(2, 14)]


def test_the_share_of_bridges_follows_k(lessons):
    for lesson in lessons:
        for k, new in lesson.new_rows.items():
            assert lesson.measured[k] == pytest.approx(lesson.expected[k], abs=0.12)
            among_the_good = (new[:, 0] > 35) & (new[:, 0] < 60)
            assert among_the_good.any() == (k > 5)


def test_a_larger_k_goes_farther_from_the_real_rows(lessons):
    for lesson in lessons:
        distance = lesson.mean_distance
        assert distance[1] < distance[5] < distance[11]


def test_bridges_add_false_positives_and_a_small_k_changes_little(lessons):
    for lesson in lessons:
        false_positives = lesson.mistakes["false positives"]
        assert false_positives["SMOTE, k = 11"] > 2 * false_positives["SMOTE, k = 5"]
    mean = sum(lesson.mistakes for lesson in lessons) / len(lessons)
    for name in ("SMOTE, k = 1", "SMOTE, k = 5"):
        assert (mean.loc[name] - mean.loc["no resampling"]).abs().max() < 5
