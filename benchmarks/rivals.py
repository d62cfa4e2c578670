"""What `compare` is measured against on real tables: FLAML, and three plain models."""

import time
from unittest.mock import patch

from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def flaml(X, y, cpu_seconds, seed):
    """FLAML's model after a search for average precision, on one core."""
    from flaml import AutoML

    search = AutoML(metric="ap", n_jobs=1, seed=seed, verbose=0)
    # FLAML measures its budget in wall time. Give it CPU time instead, so that a busy
    # machine does not shorten its search.
    with patch("time.time", time.process_time):
        search.fit(X.copy(), y, task="classification", time_budget=cpu_seconds)
    return search


def plain_models(seed):
    """scikit-learn's defaults, after the usual imputing, scaling and encoding."""
    prepare = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    models = {
        "linear": LogisticRegression(max_iter=1000),
        "forest": RandomForestClassifier(random_state=seed),
        "boosting": HistGradientBoostingClassifier(random_state=seed),
    }
    return {name: make_pipeline(prepare, model) for name, model in models.items()}


def cheapest_threshold(y, probability, cost_of_miss):
    """The threshold with the lowest total cost, where a false positive costs 1."""
    false_alarm_rate, recall, thresholds = roc_curve(y, probability)
    cost = false_alarm_rate * (y == 0).sum() + cost_of_miss * (1 - recall) * y.sum()
    return thresholds[cost.argmin()]
