"""Class weights for a classifier that takes only sample weights."""

from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if


class BalancedWeights(ClassifierMixin, BaseEstimator):
    """Fit `estimator` with balanced sample weights, passed to it as `parameter`."""

    def __init__(self, estimator: Any, parameter: str = "sample_weight") -> None:
        self.estimator = estimator
        self.parameter = parameter

    def fit(self, X: Any, y: Any) -> "BalancedWeights":
        weights = {self.parameter: compute_sample_weight("balanced", y)}
        self.estimator_ = clone(self.estimator).fit(X, y, **weights)
        self.classes_ = self.estimator_.classes_
        return self

    def predict(self, X: Any) -> Any:
        return self.estimator_.predict(X)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(X)
