"""What each explorer says, against numbers worked by hand."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from smotelab.datasets import two_clouds
from smotelab.plots import explorers

X, y = two_clouds(60, 10)
NAMES = ["<across>", "up & down"]


def said(explorer, *values):
    pairs = zip(explorer.controls, values, strict=True)
    explorer.positions = [control["options"].index(value) for control, value in pairs]
    return explorer.scene["sentence"]


def test_walk_lambda():
    explorer = explorers.walk_lambda([2.5, 0.8, 0.6], [2.7, 0.82, 0.58], "abc")
    assert said(explorer, 0.4).endswith("= [2.58, 0.808, 0.592].")
    assert "[2.7, 0.82, 0.58]. That is a copy" in said(explorer, 1)


def test_step_through_smote():
    explorer = explorers.step_through_smote(X, y, NAMES)
    assert "is 30 new ones. Number 7 " in said(explorer, 3, 300, 7)
    assert "Number 10 " in said(explorer, 3, 100, 50)


def test_slide_ratio():
    explorer = explorers.slide_ratio(9_900, 100)
    assert "300 majority rows and discard 9,600: a loss of 96.97%" in said(explorer, 3)
    assert "discard 0:" in said(explorer, 99)


def test_move_threshold():
    explorer = explorers.move_threshold([0, 0, 0, 1, 1], [0.1, 0.3, 0.6, 0.25, 0.9])
    assert "1 missed × 5 + 1 false alarms × 2 = 7" in said(explorer, 0.5, 5, 2)
    assert "0 missed × 3 + 2 false alarms × 1 = 2" in said(explorer, 0.2, 3, 1)
    assert "threshold of 0.25" in explorer.scene["sentence"]


def test_only_resampling_before_the_split_leaks():
    explorer = explorers.switch_leak(X, y, NAMES)

    def leaks(when):
        sentences = [said(explorer, when, fold) for fold in range(1, 6)]
        return sum(int(re.search(r"(\d+) of the", text)[1]) for text in sentences)

    assert leaks("inside each fold") == 0
    assert leaks("before the split") > 50


@pytest.mark.parametrize(
    "build",
    [
        lambda: explorers.walk_lambda([1, 2], [1, 5], NAMES),
        lambda: explorers.step_through_smote(X, y, NAMES),
        lambda: explorers.slide_ratio(999_000, 1_000),
        lambda: explorers.move_threshold(y, np.linspace(0, 1, len(y))),
        lambda: explorers.switch_leak(X, y, NAMES),
    ],
)
def test_the_picture_is_sound_at_the_ends_of_every_control(build):
    explorer = build()
    ends = [
        (control["options"][0], control["options"][-1]) for control in explorer.controls
    ]
    for values in itertools.product(*ends):
        said(explorer, *values)
        assert ElementTree.fromstring(explorer.scene["svg"]).findall("path")
        assert "nan" not in explorer.scene["svg"]
