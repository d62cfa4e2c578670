"""Build the pipeline of a model and a remedy, either as an object or as Python code.

One definition gives both, so the printed code builds the model that was scored. Each
part is passed through a function, as in `name("scale", StandardScaler())`. By default
that returns the part unchanged. In `code`, it records the line
`scale = StandardScaler()` and returns a placeholder that prints as `scale`.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from imblearn import over_sampling
from imblearn.pipeline import Pipeline
from sklearn import get_config
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

from smotelab.advice import models
from smotelab.advice.columns import MOST_LEVELS, Columns
from smotelab.advice.diagnosis import USUAL_K
from smotelab.advice.labels import labelled_rows
from smotelab.advice.listing import Listing, Namer, unnamed
from smotelab.advice.models import AVERAGE, FOREST, LINEAR, NETWORK, SHALLOW_BOOSTING
from smotelab.advice.own_model import OwnModel, step_at
from smotelab.advice.problem import Problem
from smotelab.advice.remedies import (
    NOTHING,
    OVER,
    SMOTE_ALONE,
    SMOTE_UNDER,
    UNDER,
    WEIGHTS,
)
from smotelab.advice.tidying import TidyColumns
from smotelab.advice.weighting import BalancedWeights
from smotelab.sampling import SMOTE, RandomOverSampler, RandomUnderSampler

Steps = list[tuple[str, Any]]


@dataclass(frozen=True)
class PipelineBuilder:
    numbers: list[str]
    categories: list[str]
    positive: Any
    own: OwnModel | None
    n_rows: int
    halfway_ratio: float  # in "SMOTE + undersampling", the ratio after SMOTE
    seed: int
    k: int = USUAL_K
    shares: models.Shares = field(default_factory=dict)

    @classmethod
    def of(cls, problem: Problem, own: OwnModel | None, seed: int) -> "PipelineBuilder":
        labels, columns = problem.labels, problem.columns
        positive = labels.positive
        if own and own.prepares:
            columns = Columns()
        return cls(
            numbers=[*map(str, columns.numbers)],
            categories=[*map(str, columns.categories)],
            positive=positive if isinstance(positive, int | float) else str(positive),
            own=own,
            n_rows=len(problem.table),
            halfway_ratio=round(math.sqrt(labels.n_majority / labels.n_minority), 1),
            seed=seed,
        )

    @property
    def gives_probabilities(self) -> bool:
        return self.own is None or hasattr(self.own.estimator, "predict_proba")

    def build(
        self, model: str, remedy: str, threshold: float | None, name: Namer = unnamed
    ) -> Any:
        steps = self.preparation(name) + self.learning(model, remedy, name)
        pipeline = name("pipeline", Pipeline(steps))
        if threshold is None:
            return pipeline
        return name("model", FixedThresholdClassifier(pipeline, threshold=threshold))

    def code(self, model: str, remedy: str, threshold: float | None) -> str:
        """Python code that builds what `build` does, and fits it on `X` and `y`."""
        listing = Listing()
        outermost = self.build(model, remedy, threshold, listing.name)
        listing.add(f"X, y = labelled_rows(X, y, positive={self.positive!r})")
        listing.add(f"return {outermost!r}.fit(X, y)")
        return listing.as_function(
            [labelled_rows, clone, FunctionTransformer, np.ravel]
        )

    def preparation(self, name: Namer = unnamed) -> Steps:
        """The preprocessing steps, which every model and remedy share."""
        if self.own is None or not self.own.prepares:
            return self._default_preparation(name)
        own, steps = self._own_estimator(self.own, NOTHING, name), []
        if self.own.reads_text:  # a vectorizer takes a list of texts, not a table
            flatten = FunctionTransformer(np.ravel)
            steps.append(
                ("flatten", name("flatten", flatten, "FunctionTransformer(ravel)"))
            )
        for number, path in enumerate(self.own.paths[:-1], start=1):
            steps.append((f"step_{number}", step_at(own, path)))
        return steps

    def learning(self, model: str, remedy: str, name: Namer = unnamed) -> Steps:
        """The steps after preprocessing: the samplers and the classifier."""
        steps = self._samplers(remedy, name)
        if self.own is None:
            return [*steps, ("classifier", self._classifier(model, remedy, name))]
        if self.categories:
            steps.append(("one_hot", self._one_hot(name, sparse_output=False)))
        own = self._own_estimator(self.own, remedy, name)
        classifier = step_at(own, self.own.paths[-1])
        if remedy == WEIGHTS and not self.own.class_weight_parameter:
            parameter = self.own.sample_weight_parameter
            classifier = name("weighted", BalancedWeights(classifier, parameter))
        return [*steps, ("classifier", classifier)]

    def _default_preparation(self, name: Namer) -> Steps:
        """Encode categories as integers, which SMOTE-NC needs, and scale numbers."""
        numbers = name("numbers", self.numbers)
        categories = name("categories", self.categories)
        tidy, parts = name("tidy", TidyColumns(numbers, categories)), []
        if self.categories:
            to_codes = OrdinalEncoder(
                handle_unknown="use_encoded_value",
                unknown_value=-1,
                max_categories=MOST_LEVELS,
            )
            parts.append(("codes", name("to_codes", to_codes), categories))
        if self.numbers:
            impute = SimpleImputer(
                strategy="median", add_indicator=True, keep_empty_features=True
            )
            steps = [
                ("impute", name("impute", impute)),
                ("scale", name("scale", StandardScaler())),
            ]
            parts.append(("scaled", name("to_scaled", Pipeline(steps)), numbers))
        return [("tidy", tidy), ("prepare", name("prepare", ColumnTransformer(parts)))]

    def _categorical_positions(self, name: Namer) -> Any:
        """The positions of the categorical features after preprocessing."""
        return name("codes", list(range(len(self.categories))))

    def _one_hot(self, name: Namer, sparse_output: bool) -> Any:
        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=sparse_output)
        parts = [
            ("encode", name("encoder", encoder), self._categorical_positions(name))
        ]
        return name("one_hot", ColumnTransformer(parts, remainder="passthrough"))

    def _samplers(self, remedy: str, name: Namer) -> Steps:
        samplers: dict[str, Any] = {}
        if remedy in (SMOTE_ALONE, SMOTE_UNDER):
            ratio = self.halfway_ratio if remedy == SMOTE_UNDER else 1
            if self.own and self.own.is_sparse:  # our SMOTE needs a dense table
                smote = over_sampling.SMOTE(sampling_strategy=1 / ratio)
            else:
                codes = self._categorical_positions(name) if self.categories else None
                smote = SMOTE(ratio=ratio, categorical_features=codes)
            smote.k_neighbors = self.k
            samplers["smote"] = smote
        if remedy == OVER:
            samplers["oversample"] = RandomOverSampler()
        if remedy in (UNDER, SMOTE_UNDER):
            samplers["undersample"] = RandomUnderSampler()
        return [
            (label, name(label, sampler.set_params(random_state=self.seed)))
            for label, sampler in samplers.items()
        ]

    def _built_in(self, model: str, remedy: str) -> Any:
        if model == LINEAR:
            return models.linear(self.n_rows, self.k < USUAL_K)
        if model == FOREST:
            classifier = models.forest(self.n_rows, remedy == UNDER)
        elif model == NETWORK:
            classifier = models.network()
        else:
            classifier = models.boosting(self.n_rows, model == SHALLOW_BOOSTING)
        return classifier.set_params(random_state=self.seed)

    def _classifier(self, model: str, remedy: str, name: Namer) -> Any:
        if model == AVERAGE:
            members = [(m, self._classifier(m, remedy, name)) for m in self.shares]
            weights = list(self.shares.values())
            average = VotingClassifier(members, voting="soft", weights=weights)
            return name(model, average)
        classifier = self._built_in(model, remedy)
        if remedy == WEIGHTS and model != NETWORK:
            classifier.set_params(class_weight="balanced")
        label = model.replace(" ", "_")
        classifier = name(label, classifier)
        if remedy == WEIGHTS and model == NETWORK:
            classifier = name("weighted", BalancedWeights(classifier))
        if model in (LINEAR, NETWORK) and self.categories:  # trees need no one-hot
            allows_sparse = get_config()["transform_output"] == "default"
            steps = [
                ("one_hot", self._one_hot(name, allows_sparse)),
                (label, classifier),
            ]
            classifier = name(f"encoded_{label}", Pipeline(steps))
        return classifier

    def _own_estimator(self, own: OwnModel, remedy: str, name: Namer) -> Any:
        changes: dict[str, Any] = dict(own.seeds)
        label = "own"
        if remedy == WEIGHTS and own.class_weight_parameter:
            changes[own.class_weight_parameter], label = "balanced", "weighted"
        source = "clone(estimator)"
        if changes:
            source += f".set_params(**{changes!r})"
        return name(label, clone(own.estimator).set_params(**changes), source)
