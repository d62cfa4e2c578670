"""compare's numbers against pipelines written out by hand."""

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_validate
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from smotelab import SMOTE, RandomOverSampler, RandomUnderSampler, compare
from smotelab.advice import paired_interval, remedies
from smotelab.advice.measures import Costs, best_threshold

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
SCORING = {
    "average_precision": "average_precision",
    "roc_auc": "roc_auc",
    "recall": "recall",
    "precision": metrics.make_scorer(metrics.precision_score, zero_division=0),
    "balanced_accuracy": "balanced_accuracy",
    "brier": "neg_brier_score",
}


def by_hand(*samplers, class_weight=None):
    scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    codes = OrdinalEncoder(
        handle_unknown="use_encoded_value",
        unknown_value=-1,
        encoded_missing_value=99,
        max_categories=30,
    )
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(
        make_column_transformer((scale, ["age", "income"]), (codes, ["plan", "town"])),
        *samplers,
        make_column_transformer(("passthrough", [0, 1]), (one_hot, [2, 3])),
        LogisticRegression(max_iter=1000, class_weight=class_weight),
    )


def smote(ratio):
    return SMOTE(ratio=ratio, categorical_features=[2, 3], random_state=0)


PIPELINES = {
    "nothing": by_hand(),
    "class weights": by_hand(class_weight="balanced"),
    "undersampling": by_hand(RandomUnderSampler(random_state=0)),
    "oversampling": by_hand(RandomOverSampler(random_state=0)),
    "SMOTE": by_hand(smote(1)),
    # 2.6 is the square root of 350 / 50.
    "SMOTE + undersampling": by_hand(smote(2.6), RandomUnderSampler(random_state=0)),
}


@pytest.mark.parametrize("remedy", PIPELINES)
def test_scores_equal_a_pipeline_written_by_hand(compared, remedy):
    X, y, result = compared
    theirs = cross_validate(
        PIPELINES[remedy], X, y == "left", cv=FOLDS, scoring=SCORING
    )
    ours = result.scores[result.scores["remedy"] == remedy]
    for name in SCORING:
        np.testing.assert_allclose(ours[name], abs(theirs[f"test_{name}"]), atol=1e-8)


def test_tuned_threshold_and_cost_equal_a_search_by_hand(customers):
    X, y = customers()
    X, y = X[["age"]].to_numpy(), (y == "left").to_numpy()
    scores = compare(X, y, cost_false_positive=2, cost_false_negative=9.1).scores

    def cost(actual, flag):
        return 2 * (flag & ~actual).sum() + 9.1 * (actual & ~flag).sum()

    expected, model = [], LogisticRegression(max_iter=1000)
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    for seen, held in FOLDS.split(X, y):
        Z = StandardScaler().fit(X[seen]).transform(X)
        risk = cross_val_predict(
            model, Z[seen], y[seen], cv=inner, method="predict_proba"
        )
        risk, ordered = risk[:, 1], np.sort(risk[:, 1])[::-1]
        cuts = (ordered[1:] + ordered[:-1]) / 2
        cut = min(cuts, key=lambda cut, r=risk, a=y[seen]: cost(a, r >= cut))
        flag = model.fit(Z[seen], y[seen]).predict_proba(Z[held])[:, 1] >= cut
        expected.append(1000 * cost(y[held], flag) / len(held))
    tuned = scores[scores["remedy"] == "tuned threshold"]
    assert list(tuned["cost"]) == pytest.approx(expected)


def test_a_threshold_can_be_tiny_or_flag_all_rows_or_none():
    y, risk = np.array([0, 0, 1, 0, 1]), np.array([1e-6, 2e-6, 4e-6, 5e-6, 0.9])
    assert best_threshold(y, risk, Costs(1, 5, True)) == pytest.approx(3e-6)
    assert best_threshold(y, 1 - risk, Costs(1, 50, True)) == 0
    assert best_threshold(y, 1 - risk, Costs(50, 1, True)) > 1


def test_changing_one_validation_row_changes_no_other_in_its_fold(compared):
    X, y, before = compared
    first, *others = before.splits[0][1]
    X = X.copy()
    X.loc[first] = [900.0, -1e7, "unheard of", "nowhere"]
    after = compare(X, y)
    pd.testing.assert_frame_equal(
        before.predictions.loc[others], after.predictions.loc[others]
    )
    elsewhere = before.splits[1][1]
    assert not before.predictions.loc[elsewhere].equals(
        after.predictions.loc[elsewhere]
    )


class Spy(ClassifierMixin, BaseEstimator):
    seen = []

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        self.seen.append((np.bincount(y).tolist(), len(np.unique(X[y == 1]))))
        return self

    def decision_function(self, X):
        return X[:, 0]

    def predict(self, X):
        return X[:, 0] > 0


@pytest.mark.parametrize("costly", [1, 20_000])
def test_each_remedy_trains_on_the_rows_that_it_promises(monkeypatch, costly):
    monkeypatch.setattr(remedies, "COSTLY_NEIGHBOURS", costly)
    monkeypatch.setattr(Spy, "seen", [])
    X = np.random.default_rng(0).normal(size=(200, 1))
    compare(X, np.arange(200) < 20, Spy())
    nothing, *_, under, over, smote, both = Spy.seen[:8]
    assert nothing == ([144, 16], 16)
    assert under == ([16, 16], 16)
    assert over == ([144, 144], 16)
    assert smote == ([144, 144], 144)
    assert both == ([48, 48], 48)


def test_interval_matches_hand_arithmetic():
    differences = [0.01, 0.02, 0.03, 0.04, 0.05]  # variance 0.00025
    margin = 2.7764 * (0.00025 * (1 / 5 + 1 / 4)) ** 0.5
    assert paired_interval(differences) == pytest.approx(
        (0.03, 0.03 - margin, 0.03 + margin), abs=1e-5
    )
    margin = 4.6041 * (0.00025 * (1 / 5 + 1)) ** 0.5  # the t table's 99% point
    wider = paired_interval(differences, n_comparisons=5, test_to_train=1)
    assert wider.high == pytest.approx(0.03 + margin, abs=1e-5)
    with pytest.raises(ValueError, match="folds"):
        paired_interval([0.1])


def test_differences_are_paired_and_corrected_for_six_comparisons(compared):
    result = compared[2]
    cost = result.scores.pivot(index="fold", columns="remedy", values="cost")
    expected = paired_interval(cost["SMOTE"] - cost["nothing"], n_comparisons=6)
    assert tuple(result.differences("cost").loc["SMOTE"]) == pytest.approx(expected)
    with pytest.raises(ValueError, match="no measure 'f1'"):
        result.differences("f1")


def test_result_does_not_depend_on_jobs_and_leaves_the_table_alone(compared, customers):
    X, y, serial = compared
    pd.testing.assert_frame_equal(compare(X, y, n_jobs=2).scores, serial.scores)
    pd.testing.assert_frame_equal(X, customers()[0])
