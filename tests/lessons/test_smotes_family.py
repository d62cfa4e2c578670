"""Lesson 16: what it says of SMOTE's variants holds for other seeds too."""

import pandas as pd

from tests.lessons.notebook import run

POTS = "f02ead61", "kinds", "5e52da25"
PLAIN_FOREST = "from sklearn.ensemble import RandomForestClassifier"


def test_which_parents_each_sampler_chooses():
    for seed in range(6):
        lesson = run("16", *POTS, "3323cd1f", "5fe945e2", "count-pair", seed=seed)
        from_wrong_labels = lesson.n_synthetic.loc["wrong label"]
        assert from_wrong_labels["Borderline-SMOTE"] == 0
        assert from_wrong_labels["ADASYN"] > 2 * from_wrong_labels["SMOTE"]
        assert lesson.n_from_pair > 20


def scores_on_new_pots(seed, changes):
    smaller = {"range(10)": "range(4)", "7_500, 1_000": "1_500, 200"}
    cells = *POTS, "harm-setup", "harm"
    return run("16", *cells, seed=seed, changes=smaller | changes).test_ap


def test_the_variants_harm_a_forest_with_or_without_wrong_labels():
    for seed in (10, 20):
        scores = scores_on_new_pots(seed, {})
        for variant in ("Borderline-SMOTE", "ADASYN"):
            assert (scores.loc[variant] < scores.loc["SMOTE"] - 0.04).all()
        assert (scores.loc["SMOTE"] < scores.loc["no resampling"]).all()
        assert abs(scores.loc["ADASYN"].diff().iloc[1]) < 0.05


def test_try_it_the_samplers_matter_less_to_logistic_regression():
    linear = {
        PLAIN_FOREST: "from sklearn.linear_model import LogisticRegression",
        "model = RandomForestClassifier(": "model = LogisticRegression()  # (",
    }
    for seed in (10, 20):
        scores = scores_on_new_pots(seed, linear)
        assert (scores.max() - scores.min() < 0.08).all()


def test_cleaning_leaves_the_imbalance_and_removes_more_after_smote():
    for seed in range(6):
        cells = "245e16a5", "count-kept", "c36b808d", "count-cleaned"
        lesson = run("16", *POTS, *cells, seed=seed)
        n_removed = 300 - lesson.n_kept.loc["sound"]
        assert n_removed.max() < 15
        assert lesson.n_sound_removed > 2 * n_removed["ENN"]


def test_a_lower_threshold_matches_the_balanced_forest_which_is_not_calibrated():
    imported = {"plain = Random": f"{PLAIN_FOREST}\nplain = Random"}
    ranking_gains, recall_gains = [], []
    for seed in range(6):
        cells = "f02ead61", "harm-setup", "0f6b9a31", "forest-decisions"
        lesson = run("16", *cells, seed=seed, changes=imported)
        plain, balanced = lesson.probabilities.values()
        assert balanced.mean() > 1.4 * lesson.y_test.mean()
        ranking_gains.append(
            lesson.average_precision_score(lesson.y_test, balanced)
            - lesson.average_precision_score(lesson.y_test, plain)
        )
        recall_gains.append(lesson.at_threshold["recall"].diff().iloc[-1])
    assert pd.Series(ranking_gains).mean() < 0.01
    assert pd.Series(recall_gains).abs().max() < 0.06


def test_on_yeast_smote_improves_the_ranking_of_knn_alone():
    cells = "harm-setup", "245e16a5", "7e874807", "c36b808d", "yeast-steps", "744c582d"
    for seed in (1, 2):
        lesson = run(
            "16", *POTS, *cells, "01988cb2", "yeast-knn", "f287dccb", seed=seed
        )
        assert lesson.linear_gains.loc["SMOTE", "test_recall"] > 0.4
        assert lesson.linear_gains.drop(columns="test_recall").max(axis=None) < 0.02
        assert lesson.knn_gains.loc["SMOTE", "test_roc_auc"] > 0.02
        assert lesson.knn_gains.loc["SMOTE", "test_average_precision"] < 0.03
