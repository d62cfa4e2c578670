"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from collections import Counter

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def count_with_a_counter(labels):
    (_, most), (_, fewest) = Counter(labels).most_common()
    return [most / fewest, fewest]


def the_starters_logistic_regression(X, y, X_new):
    X = pd.get_dummies(X, dtype=float)
    X_new = pd.get_dummies(X_new, dtype=float).reindex(columns=X.columns, fill_value=0)
    X_train, _, y_train, _ = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=0
    )
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return model.fit(X_train, y_train).predict_proba(X_new)[:, 1]


def forest_in_a_pipeline(X, y, X_new):
    text = list(X.select_dtypes(exclude="number"))
    encode = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), text), remainder="passthrough"
    )
    return make_pipeline(encode, RandomForestClassifier(50, random_state=0))


RIGHT = {
    "lab-rank-the-loans": [the_starters_logistic_regression, forest_in_a_pipeline],
    "write-walk-the-ranking": [
        average_precision_score,
        lambda y, risk: np.mean(
            [y[risk >= threshold].mean() for threshold in risk[y == 1]]
        ),
    ],
    "mend-ratio-and-rare-count": [count_with_a_counter],
}

WORKED = {
    "size-up-the-churn": [3.5405, 0.2202],  # 6,550 / 1,850; 1,850 / 8,400
    "ten-ranked-subscribers": 0.5556,  # (1/2 + 2/3 + 3/6) / 3
}
