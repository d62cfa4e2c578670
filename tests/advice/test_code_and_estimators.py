"""The printed code runs and builds what was scored, whatever the estimator."""

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import smotelab
from smotelab import compare
from smotelab.advice.remedies import REMEDIES


def run(code, X, y):
    names = {"X": X, "y": y}
    exec(code, names)
    return names


def check_first_fold(result, remedy, X, y):
    """Run the code on a training fold, and expect that fold's validation scores."""
    seen, held = result.splits[0]
    model = run(result.code_for(remedy), X.iloc[seen], y.iloc[seen])["model"]
    if hasattr(model, "predict_proba"):
        score = model.predict_proba(X.iloc[held])[:, 1]
    else:
        score = model.decision_function(X.iloc[held])
    np.testing.assert_allclose(score, result.predictions.loc[held, remedy], atol=1e-6)


@pytest.mark.parametrize("remedy", REMEDIES)
def test_code_builds_the_model_that_was_scored(compared, remedy, monkeypatch):
    X, y, result = compared
    model = run(result.code_for(remedy), X, y)["model"]
    assert set(model.predict(X)) == {0, 1}

    # With the same random draws, the scores must be the same.
    def smote_nc(codes, **options):
        return smotelab.SMOTE(categorical_features=codes, **options)

    for name, sampler in {
        "over_sampling.SMOTENC": smote_nc,
        "over_sampling.RandomOverSampler": smotelab.RandomOverSampler,
        "under_sampling.RandomUnderSampler": smotelab.RandomUnderSampler,
    }.items():
        monkeypatch.setattr(f"imblearn.{name}", sampler)
    check_first_fold(result, remedy, X, y)


def test_recommended_code_cuts_at_the_reported_threshold(compared):
    X, y, result = compared
    model = run(result.code, X, y)["model"]
    flagged = model.predict_proba(X)[:, 1] >= result.threshold
    assert (model.predict(X) == flagged).all()
    assert flagged[y == "left"].mean() > 0.6


def awkward(X):
    cycle = np.arange(len(X)) % 3
    return pd.DataFrame(
        {
            'it\'s "age"\n': X["age"],
            "count": pd.array(X["income"].round(), dtype="Int64"),
            "plan": X["plan"].astype("string"),
            "member": pd.array(np.array([True, False, None])[cycle], dtype="boolean"),
            "paid": X["age"] > 45,
            "mixed": np.array([1, "two", None], dtype=object)[cycle],
            "grade": pd.Categorical(cycle),
            "band": pd.cut(X["income"], 3),
        }
    )


@pytest.mark.parametrize(
    "reshape",
    [
        awkward,
        lambda X: X[["age", "income"]].to_numpy(),
        lambda X: X.set_axis([3, 2, 1, 0], axis="columns"),
    ],
)
def test_code_runs_on_any_kind_of_table(customers, reshape):
    X, y = customers(150, 30)
    X, y = reshape(X), y.mask(y.index % 2 == 0, y.str.upper())
    result = compare(X, y, folds=2)
    assert len(result.table) == 7
    for remedy in ("nothing", "SMOTE + undersampling"):
        names = run(result.code_for(remedy), X, y)
        assert sum(names["target"]) == 30
        assert len(names["model"].predict(names["X"])) == 150


def test_categories_alone_are_compared_without_smote(customers):
    X, y = customers(150, 30)
    result = compare(X[["plan", "town"]], y, folds=2)
    assert list(result.table.index) == list(REMEDIES[:5])
    assert "Skipped SMOTE and SMOTE + undersampling" in " ".join(result.notes)
    check_first_fold(result, "nothing", X, y)


OWN_COLUMNS = make_column_transformer(
    (FunctionTransformer(np.log1p), ["age"]),
    (OneHotEncoder(handle_unknown="ignore"), make_column_selector("town")),
    sparse_threshold=0,
)


@pytest.mark.parametrize(
    "estimator",
    [
        GaussianNB(),  # takes sample weights only
        RidgeClassifier(),  # has no predict_proba
        make_pipeline(StandardScaler(), GaussianNB()),
        make_pipeline(OWN_COLUMNS, RidgeClassifier()),
        GridSearchCV(RidgeClassifier(), {"alpha": [0.5]}, cv=2),
    ],
    ids=["weights", "margins", "pipeline", "own columns", "search"],
)
def test_class_weights_reach_any_estimator_that_can_take_them(customers, estimator):
    X, y = customers(200, 40)
    X, before = X.assign(town=X["town"].str[:6]), repr(estimator)
    result = compare(X, y, estimator, folds=2)
    assert not result.predictions["class weights"].equals(result.predictions["nothing"])
    assert result.table["brier"].isna().all() != hasattr(estimator, "predict_proba")
    check_first_fold(result, "class weights", X, y)
    assert repr(estimator) == before


@pytest.mark.parametrize(
    ("estimator", "note"),
    [
        (KNeighborsClassifier(), "Skipped class weights: KNeighborsClassifier takes"),
        (KNeighborsClassifier(45), "Skipped undersampling"),
        (RidgeClassifier(class_weight="balanced"), "has them already"),
        (LogisticRegression(max_iter=1), "ConvergenceWarning"),
    ],
)
def test_what_an_estimator_cannot_do_is_noted(customers, estimator, note):
    result = compare(*customers(200, 30), estimator, folds=2)
    assert note in " ".join(result.notes)
    assert result.table["roc_auc"].notna().all()


def test_an_unseeded_estimator_gives_the_same_result_twice(customers):
    tree = DecisionTreeClassifier(max_features=1)
    first, second = (compare(*customers(150, 30), tree, folds=2) for _ in range(2))
    assert repr(first) == repr(second)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (LinearRegression(), "must be a scikit-learn classifier"),
        (GaussianNB, "with its brackets"),
        (MultinomialNB(), "MultinomialNB failed: Negative values"),
        (make_sampling_pipeline(smotelab.SMOTE(), GaussianNB()), "already resamples"),
        (GridSearchCV(make_pipeline(OWN_COLUMNS, GaussianNB()), {}), "flat pipeline"),
    ],
)
def test_an_unusable_estimator_is_refused(customers, estimator, message):
    with pytest.raises(ValueError, match=message):
        compare(*customers(100, 20), estimator)
