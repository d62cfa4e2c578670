import doctest
import math
from fractions import Fraction

import numpy as np
import pytest

from smotelab import formulas as f


def test_the_examples_in_the_docstrings_hold():
    result = doctest.testmod(f)
    assert result.attempted >= 8
    assert result.failed == 0


def test_worked_examples():
    assert f.imbalance_ratio(95, 20) == 4.75
    assert f.keep_count(999_000, 1_000) == 1_000
    assert round(f.undersampling_loss(999_000, 1_000), 6) == 0.998999
    assert round(f.undersampling_loss(9_900, 100), 4) == 0.9899
    assert f.count_for_ratio(95, 5, ratio=4.75) == 15
    assert f.count_for_percentage(5, 300) == 15
    point = f.interpolate([2.5, 0.8, 0.6], [2.7, 0.82, 0.58], 0.4)
    assert point == pytest.approx([2.58, 0.808, 0.592])


def test_counts_round_halves_up_as_exact_fractions_do():
    half = Fraction(1, 2)
    for n in range(1, 60):
        for hundredths in range(5, 300, 5):
            exact, ratio = Fraction(hundredths, 100), hundredths / 100
            assert f.keep_count(999, n, ratio) == math.floor(exact * n + half)
            assert f.count_for_percentage(n, hundredths) == math.floor(exact * n + half)
            target = math.floor(exact * n + half)
            assert f.count_for_ratio(n, 1, 1 / ratio) == max(target - 1, 0)


def test_a_ratio_already_met_changes_nothing():
    assert f.keep_count(100, 50, ratio=3) == 100
    assert f.undersampling_loss(100, 50, ratio=3) == 0
    assert f.count_for_ratio(100, 50, ratio=3) == 0
    assert f.count_for_percentage(50, 0) == 0


def test_interpolate_takes_unsigned_integers_many_lambdas_and_any_lambda():
    assert f.interpolate(np.uint8([20]), np.uint8([10]), 0.5) == [15]
    assert f.interpolate([0, 0], [2, 4], [[0], [1.5]]).tolist() == [[0, 0], [3, 6]]


def test_correct_prior_undoes_undersampling():
    risk = np.linspace(0, 1, 11)
    inflated = risk / (risk + 0.03 * (1 - risk))  # Bayes' rule
    assert f.correct_prior(inflated, 0.03) == pytest.approx(risk)


def test_both_choices_cost_the_same_at_the_threshold():
    risk = f.cost_threshold(3, 20)
    assert (1 - risk) * 3 == pytest.approx(risk * 20)


@pytest.mark.parametrize(
    ("function", "arguments", "named"),
    [
        (f.imbalance_ratio, (10, 0), "n_minority"),
        (f.keep_count, (10, 2, -1), "ratio"),
        (f.undersampling_loss, (0, 2), "n_majority"),
        (f.count_for_ratio, (10, 2, math.nan), "ratio"),
        (f.count_for_percentage, (10, -5), "percentage"),
        (f.interpolate, ([1, 2], [1], 0.5), "coordinates"),
        (f.correct_prior, (1.2, 0.5), "probabilities"),
        (f.correct_prior, (0.2, 5), "kept_share"),
        (f.cost_threshold, (1, math.inf), "cost_false_negative"),
    ],
)
def test_bad_input_is_named(function, arguments, named):
    with pytest.raises(ValueError, match=named):
        function(*arguments)
