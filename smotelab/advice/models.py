"""Work out what the user's estimator can do, and ask it for scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

_READS_RAW_COLUMNS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)


@dataclass(frozen=True)
class Model:
    estimator: Any  # seeded, and never fitted
    own_preparation: Pipeline | None  # the steps that take the place of ours
    is_default: bool

    @property
    def name(self) -> str:
        return type(_last_step(self.estimator)[1]).__name__

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def class_weight_parameter(self) -> str | None:
        """Its name for `set_params`, which is longer inside a pipeline or a search."""
        prefix = _last_step(self.estimator)[0]
        names = [prefix + "class_weight", prefix + "estimator__class_weight"]
        return next((n for n in names if n in self.estimator.get_params()), None)

    @property
    def sample_weight_parameter(self) -> str:
        return _last_step(self.estimator)[0] + "sample_weight"

    def why_no_weights(self) -> str | None:
        if name := self.class_weight_parameter:
            if self.estimator.get_params()[name] is not None:
                return f"this {self.name} has them already, under every remedy."
        elif not has_fit_parameter(_last_step(self.estimator)[1], "sample_weight"):
            return f"{self.name} takes neither class nor sample weights."
        return None

    def fit(self, X: Any, y: np.ndarray, weighted: bool = False) -> Any:
        estimator, options = clone(self.estimator), {}
        if weighted and (name := self.class_weight_parameter):
            estimator.set_params(**{name: "balanced"})
        elif weighted:
            options[self.sample_weight_parameter] = compute_sample_weight("balanced", y)
        return estimator.fit(X, y, **options)

    def score(self, fitted: Any, X: Any) -> np.ndarray:
        if self.gives_probabilities:
            return fitted.predict_proba(X)[:, 1]
        return fitted.decision_function(X)


def read_model(estimator: Any, seed: int) -> Model:
    if estimator is None:
        return Model(LogisticRegression(max_iter=1000), None, is_default=True)
    if not isinstance(estimator, BaseEstimator) or not is_classifier(estimator):
        raise ValueError(
            "estimator must be a scikit-learn classifier, such as "
            "RandomForestClassifier(), with its brackets."
        )
    if not any(hasattr(estimator, m) for m in ("predict_proba", "decision_function")):
        raise ValueError(
            f"{type(estimator).__name__} has neither predict_proba nor "
            "decision_function, so it cannot rank rows."
        )
    estimator = clone(estimator)
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
    estimator.set_params(**dict.fromkeys(unseeded, seed))
    steps = [s for p in _parts(estimator, Pipeline) for _, s in p.steps]
    if any(hasattr(step, "fit_resample") for step in steps):
        raise ValueError(
            "The pipeline already resamples, so nothing could be compared with doing "
            "nothing: take the sampler out."
        )
    preparation = None
    if isinstance(estimator, Pipeline) and _parts(estimator[:-1], _READS_RAW_COLUMNS):
        preparation, estimator = estimator[:-1], estimator[-1]
    if _parts(estimator, ColumnTransformer):
        raise ValueError(
            f"Resampling cannot be put between the steps inside this "
            f"{type(estimator).__name__}, so pass a flat pipeline: the "
            "ColumnTransformer first, and the classifier or search last."
        )
    return Model(estimator, preparation, is_default=False)


def _parts(estimator: Any, kind: Any) -> list[Any]:
    """Everything of one kind in an estimator, however deep."""
    parts = [estimator, *estimator.get_params().values()]
    return [part for part in parts if isinstance(part, kind)]


def _last_step(estimator: Any) -> tuple[str, Any]:
    """The classifier that ends a pipeline, and the prefix of its parameters."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator
