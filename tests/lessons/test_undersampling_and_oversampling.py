"""Lesson 02: what each method can cost, and why the winner depends on the model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.lessons.notebook import run

SHOP = ["b3803252", "60f270ad", "twenty-models", "bd3ca4a4"]
TREES = ["small-tree", "unlimited-tree", "271ade14"]


@pytest.fixture(scope="module")
def shops():
    return [run("02", *SHOP, *TREES, "33c935d6", seed=seed) for seed in range(2, 22)]


def test_removed_rows_and_not_the_ratio_make_the_models_disagree():
    fewer = {"range(20)": "range(10)"}
    ranges = []
    for seed in range(1, 7):
        shop = run("02", *SHOP, "bea7bee5", "16bbc84a", seed=seed, changes=fewer)
        copied = shop.twenty_models(shop.RandomOverSampler, r=1)
        batches = [*shop.batches.values(), copied]
        ranges.append(
            [np.ptp(shop.fewest_and_most_false_positives(b)) for b in batches]
        )
    mild, undersampled, oversampled = np.transpose(ranges)
    assert (undersampled > mild).all()
    assert undersampled.mean() > 2 * oversampled.mean()


def test_copies_make_the_limited_tree_overfit_but_not_logistic_regression(shops):
    mean = pd.concat([shop.recall_table for shop in shops]).groupby(level=0).mean()
    gap = mean["training recall"] - mean["test recall"]
    assert gap["tree, no limit, no copies"] > 0.6
    assert gap["tree, 4 rows a leaf, copies"] > 0.6
    assert gap["tree, 4 rows a leaf, no copies"] < 0.35
    assert gap["logistic regression, copies"] < 0.2


def auc(shop, model):
    return roc_auc_score(shop.y_new, model.predict_proba(shop.X_new)[:, 1])


def test_copies_raise_the_recall_of_logistic_regression_but_not_its_roc_auc(shops):
    recall_gains, auc_gains = [], []
    for shop in shops:
        before, after = shop.linear_before, shop.linear_after
        recall_gains.append(
            shop.recalls(after)["test recall"] - shop.recalls(before)["test recall"]
        )
        auc_gains.append(auc(shop, after) - auc(shop, before))
    assert np.mean(recall_gains) > 0.1
    assert abs(np.mean(auc_gains)) < 0.02


def test_copies_do_not_improve_the_trees_ranking(shops):
    gains = [auc(shop, shop.after) - auc(shop, shop.before) for shop in shops]
    assert np.mean(gains) < 0.01


@pytest.mark.parametrize("splits", ["range(100, 115)", "range(200, 215)"])
def test_the_winner_depends_on_the_model_and_its_leaf_size(splits):
    contest = ["d74cfd08", "many-splits", "de37b04f", "e20811c2", "leaf-share"]
    cells = [*SHOP, *TREES, "33c935d6", "small-roc", "small-auc", *contest]
    lesson = run("02", *cells, changes={"range(15)": splits})
    linear, four_rows = lesson.scores.values()
    assert lesson.oversampling_wins(linear) >= 13
    assert lesson.oversampling_wins(four_rows) <= 2
    assert lesson.oversampling_wins(lesson.equal_limit) >= 8

    limited = lesson.equal_limit.mean()
    assert lesson.equal_limit["undersampling"].equals(four_rows["undersampling"])
    assert limited["no resampling"] > four_rows["no resampling"].mean() + 0.15
    assert limited["no resampling"] == pytest.approx(limited["oversampling"], abs=0.04)
    assert linear["no resampling"].mean() > limited.max() + 0.05
