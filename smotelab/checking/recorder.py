"""A model that records which rows it was fitted on, and which it predicted.

With this record, a judge can find data leakage however the learner's code is written.
"""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from smotelab.checking import probes
from smotelab.checking.plain import to_plain


class RecordingClassifier(ClassifierMixin, BaseEstimator):
    """A fast two-class model: a nearest-centroid classifier with class priors.

    Each `fit` and each prediction adds a `reports.ModelUse` to the call's `seen` list.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        probes.recorded.append({"fit": to_plain(X), "y": to_plain(y)})
        self.classes_, counts = np.unique(y, return_counts=True)
        if len(self.classes_) != 2:
            raise ValueError("The model needs training rows of two classes.")
        first, second = (X[y == label].mean(axis=0) for label in self.classes_)
        self.coef_ = second - first
        prior = np.log(counts[1] / counts[0])
        self.intercept_ = prior - self.coef_ @ (first + second) / 2
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = np.asarray(X, dtype=float)
        risk = expit(X @ self.coef_ + self.intercept_)
        probes.recorded.append({"predict": to_plain(X), "risk": to_plain(risk)})
        return np.column_stack([1 - risk, risk])

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
