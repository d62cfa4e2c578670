"""Lesson 17: groups, copies, time and tuning each inflate a sound pipeline's score."""

from unittest.mock import MagicMock

from sklearn.model_selection import GridSearchCV

from tests.lessons.notebook import run

PIPELINES = "1cc57d46", "score"
SPEAKERS = "9b818526", "2c6a2a41", "by-speaker"
OTHER_GROUPINGS = {
    "GroupKFold(n_splits=5)": "GroupKFold(n_splits=5, shuffle=True, random_state=0)"
}


def test_shuffled_speakers_and_copies_favour_knn():
    for seed in (1, 2):
        cells = *PIPELINES, *SPEAKERS, "f9773c59", "7292a9f3"
        lesson = run("17", *cells, seed=seed, changes=OTHER_GROUPINGS)
        knn, linear = lesson.vowel_scores.to_dict("records")
        assert knn["shuffled rows"] > linear["shuffled rows"] + 0.05
        assert knn["by speaker"] < knn["shuffled rows"] - 0.1
        lead = lesson.vowel_scores.loc["k-NN"] - lesson.vowel_scores.iloc[1]
        assert lead["by speaker"] < lead["shuffled rows"] - 0.03
        knn, linear = lesson.copy_scores.to_dict("records")
        honest = max(knn["as published"], knn["copies grouped"])
        assert knn["with copies"] > honest + 0.15
        assert abs(linear["with copies"] - linear["as published"]) < 0.08


def test_shuffled_months_favour_knn_and_a_forward_split_does_not():
    cells = *PIPELINES, "9b818526", "bca84c74", "97a6d29e", "2653a2a1", "time-scores"
    lesson = run("17", *cells, seed=10)  # ten companies that the lesson does not use
    knn, linear = lesson.knn_time.mean(), lesson.linear_time.mean()
    assert knn["shuffled folds"] > knn["next year"] + 0.35
    assert knn["shuffled folds"] > linear["shuffled folds"]
    assert knn["next year"] < linear["next year"]
    assert -0.08 < knn["forward split"] - knn["next year"] < 0
    assert linear["forward split"] < linear["next year"]
    assert abs(linear["shuffled folds"] - linear["next year"]) < 0.08


def test_on_yeast_k_makes_little_difference():
    for seed in (1, 2):
        cells = *PIPELINES, "9b818526", "f9773c59", "tune-k", "tune-k-results"
        tried = run("17", *cells, seed=seed).tried
        by_amount = tried.groupby("smote__sampling_strategy")["mean score"]
        assert (by_amount.max() - by_amount.min() < 0.04).all()
        assert by_amount.mean()[0.2] > by_amount.mean()[1.0]


def test_on_noise_the_best_setting_beats_chance_only_on_the_tuning_rows():
    cells = *PIPELINES, "04394195", "351f0dc5", "ten-tables", "3f5249b6"
    names = {"seed": 10, "GridSearchCV": GridSearchCV, "draw": MagicMock()}
    noise = run("17", *cells, names=names).noise
    assert noise["winner in the search"] > noise["all combinations"] + 0.04
    assert noise["winner in the search"] > noise["nested"] + 0.03
    assert abs(noise["nested"] - 0.5) < 0.05
    assert abs(noise["winner on new rows"] - 0.5) < 0.02
