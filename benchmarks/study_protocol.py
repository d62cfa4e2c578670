"""What the study of lesson 21 fits and scores. docs/study.md says it in words."""

import math
import warnings
from functools import cache

import numpy as np
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    average_precision_score,
    brier_score_loss,
    roc_auc_score,
    roc_curve,
)
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from benchmarks import real_tables
from smotelab import sampling
from smotelab.sampling.border import NoBoundaryError

TABLES = [name for name in real_tables.NAMES if name not in real_tables.ARTIFICIAL]
MOST_ROWS = 2_400
LEAST_POSITIVES = 60  # a sample grows past MOST_ROWS to hold this many
N_FOLDS = 3
FOLDS = StratifiedKFold(N_FOLDS, shuffle=True, random_state=0)
COST_OF_MISS = 5  # a false alarm costs 1

MODELS = {
    "logistic regression": LogisticRegression(max_iter=1000),
    "decision tree": DecisionTreeClassifier(random_state=0),
    "nearest neighbours": KNeighborsClassifier(),
    "SVM": SVC(),
    "neural network": MLPClassifier(
        (32,), learning_rate_init=0.01, max_iter=50, random_state=0
    ),
    "random forest": RandomForestClassifier(50, random_state=0),
    "boosting": HistGradientBoostingClassifier(
        max_iter=50, max_bins=63, random_state=0
    ),
}
# Tuning chooses between the model as it stands above, and these.
OTHER_SETTINGS = {
    "logistic regression": [{"C": 0.1}, {"C": 0.01}, {"C": 10}],
    "decision tree": [{"min_samples_leaf": size} for size in (5, 20, 50)],
    "nearest neighbours": [{"n_neighbors": k} for k in (15, 45, 90)],
    "SVM": [{"C": 10}, {"C": 10, "gamma": 0.001}],
    "neural network": [{"alpha": 0.1}, {"alpha": 1}],
    "random forest": [{"min_samples_leaf": size} for size in (5, 20)],
    "boosting": [{"max_depth": depth} for depth in (2, 4)],
}
SAMPLERS = {
    "nothing": [],
    "weights": [],
    "undersampling": [sampling.RandomUnderSampler(random_state=0)],
    "oversampling": [sampling.RandomOverSampler(random_state=0)],
    "SMOTE": [sampling.SMOTE(random_state=0)],
    "Borderline-SMOTE": [sampling.BorderlineSMOTE(random_state=0)],
    "ADASYN": [sampling.ADASYN(random_state=0)],
    "SMOTE + ENN": [
        sampling.SMOTE(random_state=0),
        sampling.EditedNearestNeighbours(sampling_strategy="all"),
    ],
}
# These two are also run tuned, and with a moved threshold under a second name.
WITH_THRESHOLD = {"nothing": "threshold", "SMOTE": "SMOTE + threshold"}


def rows_of(table):
    """X and y: a stratified sample, if the table is large."""
    X, y = real_tables.load(table)
    n_rows = max(MOST_ROWS, math.ceil(LEAST_POSITIVES / y.mean()))
    if n_rows < len(X):
        X, _, y, _ = train_test_split(
            X, y, train_size=n_rows, stratify=y, random_state=0
        )
    return X, y.to_numpy()


def resample(X, y, remedy):
    try:
        for sampler in SAMPLERS[remedy]:
            X, y = clone(sampler).fit_resample(X, y)
    except NoBoundaryError:
        return resample(X, y, "SMOTE")  # as the error advises
    return X, y


class Split:
    """Training and held-out rows. All that is learnt comes from the training rows."""

    def __init__(self, X, y, train, held_out):
        numbers = make_column_selector(dtype_include="number")
        text = make_column_selector(dtype_exclude="number")
        prepare = make_column_transformer(
            (
                make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
                numbers,
            ),
            (SimpleImputer(strategy="constant", fill_value="unknown"), text),
        ).set_output(transform="pandas")
        one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        self.X, self.y = prepare.fit_transform(X.iloc[train]), y[train]
        self.encode = make_column_transformer((one_hot, text), remainder="passthrough")
        self.encode.fit(self.X)
        self.X_held_out = self.encode.transform(prepare.transform(X.iloc[held_out]))
        self.y_held_out = y[held_out]
        # Models share each resampled set, and remedies share each fit.
        self.training_set = cache(self._training_set)
        self.scores = cache(self._scores)

    def _training_set(self, remedy):
        X, y = resample(self.X, self.y, remedy)
        return self.encode.transform(X), y

    def _scores(self, model, setting, remedy):
        """Predicted probabilities for the held-out rows, or the SVM's own scores."""
        changes = [{}, *OTHER_SETTINGS[model]][setting]
        estimator = clone(MODELS[model]).set_params(**changes)
        X, y = self.training_set(remedy)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            if remedy == "weights":
                estimator.fit(X, y, sample_weight=compute_sample_weight("balanced", y))
            else:
                estimator.fit(X, y)
        if model == "SVM":
            return estimator.decision_function(self.X_held_out)
        return estimator.predict_proba(self.X_held_out)[:, 1]


def decision_measures(y, n_found, n_false_alarms):
    n_positive, n_negative = y.sum(), len(y) - y.sum()
    n_missed = n_positive - n_found
    return {
        "balanced_accuracy": (n_found / n_positive + 1 - n_false_alarms / n_negative)
        / 2,
        "f1": 2 * n_found / (2 * n_found + n_false_alarms + n_missed),
        "cost": (n_false_alarms + COST_OF_MISS * n_missed) / len(y),
    }


def best_thresholds(y, scores):
    """For each measure of decisions, the best threshold: midway between two scores."""
    false_alarm_rate, recall, lowest = roc_curve(y, scores, drop_intermediate=False)
    midway = (lowest + np.append(lowest[1:], -np.inf)) / 2
    n_found = np.rint(recall * y.sum())
    n_false_alarms = np.rint(false_alarm_rate * (len(y) - y.sum()))
    return {
        name: midway[values.argmin() if name == "cost" else values.argmax()]
        for name, values in decision_measures(y, n_found, n_false_alarms).items()
    }


def measures(y, scores, model, thresholds=None):
    """Without `thresholds`, decisions are those of the model's own `predict`."""
    result = {
        "roc_auc": roc_auc_score(y, scores),
        "average_precision": average_precision_score(y, scores),
    }
    usual = 0 if model == "SVM" else 0.5
    for name in ("balanced_accuracy", "f1", "cost"):
        flagged = y[scores > (thresholds[name] if thresholds else usual)]
        n_found = flagged.sum()
        result[name] = decision_measures(y, n_found, len(flagged) - n_found)[name]
    if model != "SVM":  # it gives no probabilities
        result["brier"] = brier_score_loss(y, scores)
        result["mean_probability"] = scores.mean()
    return result


def score_fold(X, y, fold, models=tuple(MODELS), remedies=tuple(SAMPLERS)):
    """A row of measures for each model and remedy, on one held-out fold."""
    train, held_out = list(FOLDS.split(X, y))[fold]
    outer = Split(X, y, train, held_out)
    X, y = X.iloc[train], y[train]  # every choice below sees these rows alone
    inner = [Split(X, y, *positions) for positions in FOLDS.split(X, y)]
    y_inner = np.concatenate([split.y_held_out for split in inner])

    def best_setting(model, remedy):
        def mean_precision(setting):
            return sum(
                average_precision_score(
                    split.y_held_out, split.scores(model, setting, remedy)
                )
                for split in inner
            ) / len(inner)

        return max(range(1 + len(OTHER_SETTINGS[model])), key=mean_precision)

    def row(model, tuned, remedy, scores, thresholds=None):
        names = {"model": model, "tuned": tuned, "remedy": remedy}
        return names | measures(outer.y_held_out, scores, model, thresholds)

    rows = []
    for model in models:
        for remedy in remedies:
            if (model, remedy) == ("nearest neighbours", "weights"):
                continue  # it takes no class weights
            if remedy not in WITH_THRESHOLD:
                rows.append(row(model, False, remedy, outer.scores(model, 0, remedy)))
                continue
            for tuned, setting in [(False, 0), (True, best_setting(model, remedy))]:
                scores = outer.scores(model, setting, remedy)
                unseen = [split.scores(model, setting, remedy) for split in inner]
                moved = best_thresholds(y_inner, np.concatenate(unseen))
                rows.append(row(model, tuned, remedy, scores))
                rows.append(row(model, tuned, WITH_THRESHOLD[remedy], scores, moved))
    return rows
