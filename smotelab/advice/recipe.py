"""Write a remedy out as plain scikit-learn and imbalanced-learn."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from smotelab.advice import remedies
from smotelab.advice.columns import MOST_LEVELS
from smotelab.advice.problem import Problem
from smotelab.advice.remedies import Setup
from smotelab.advice.script import Script, call

PIPELINE = "make_pipeline"


@dataclass(frozen=True)
class Recipe:
    """What the code needs to know about a table, without holding on to its rows."""

    setup: Setup
    numbers: list[Any]  # names, or positions where the names are not text
    categories: list[Any]
    unsortable: list[Any]  # categories that scikit-learn accepts only as text
    has_gaps: bool
    spellings: list[Any]

    @classmethod
    def of(cls, problem: Problem, setup: Setup) -> "Recipe":
        table, columns = problem.table, problem.columns
        is_named = all(isinstance(name, str) for name in table)
        key = {name: str(name) if is_named else i for i, name in enumerate(table)}
        return cls(
            setup=setup,
            numbers=[key[name] for name in columns.numbers],
            categories=[key[name] for name in columns.categories],
            unsortable=[n for n in columns.categories if _needs_text(table[n])],
            has_gaps=any(pd.isna(values).any() for values in columns.numbers.values()),
            spellings=problem.labels.spellings,
        )

    def code(self, remedy: str, threshold: float | None) -> str:
        """Lines that turn `X` and `y` into a fitted `model`, which predicts 1 or 0."""
        model, script = self.setup.model, Script()
        estimator, fitting = model.estimator, ["X", "target"]
        if remedy == remedies.WEIGHTS and model.class_weight_parameter:
            weights = {model.class_weight_parameter: "balanced"}
            estimator = clone(estimator).set_params(**weights)
        elif remedy == remedies.WEIGHTS:
            step = type(estimator).__name__.lower()
            weigh = script.use("sklearn.utils.class_weight", "compute_sample_weight")
            fitting.append(
                f"{step}__{model.sample_weight_parameter}={weigh}('balanced', target)"
            )

        if model.own_preparation is None:
            before, after = self._preparation(remedy, script)
        else:
            before, after = (
                [script.value(s) for _, s in model.own_preparation.steps],
                [],
            )
        samplers = self._samplers(remedy, script)
        script.use("imblearn.pipeline" if samplers else "sklearn.pipeline", PIPELINE)
        steps = [*before, *samplers, *after, script.value(estimator)]
        script.add(call(f"model = {PIPELINE}", steps))
        if threshold is not None:
            fix = script.use("sklearn.model_selection", "FixedThresholdClassifier")
            script.add(f"model = {fix}(model, threshold={threshold})")
        labels = script.value(self.spellings)
        script.add(f"target = {script.use('numpy', 'isin')}(y, {labels}).astype(int)")
        script.add(call("model.fit", fitting))
        return str(script)

    def _preparation(self, remedy: str, script: Script) -> tuple[list[str], list[str]]:
        """The steps that go before the samplers, and those that go after."""
        by_column = script.use("sklearn.compose", "make_column_transformer")
        parts, after = [], []
        if self.numbers:
            script.assign("numbers", self.numbers)
            scale = script.use("sklearn.preprocessing", "StandardScaler") + "()"
            if self.has_gaps:
                impute = SimpleImputer(strategy="median", keep_empty_features=True)
                script.assign("impute", impute)
                scale = f"{PIPELINE}(impute, {scale})"
            parts.append(f"({scale}, numbers)")
        if self.categories:
            script.assign("categories", self.categories)
            if self.unsortable:
                script.assign("mixed", self.unsortable)
                script.add("X = X.astype(dict.fromkeys(mixed, str))  # new rows too")
            one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
            if remedy in (remedies.SMOTE_ALONE, remedies.SMOTE_UNDER):
                # SMOTE-NC needs one code for each category, so one-hot comes after it.
                start, n_codes = len(self.numbers), len(self.categories)
                script.add(f"codes = list(range({start}, {start + n_codes}))")
                script.assign("one_hot", one_hot)
                kept = f"('passthrough', slice({start}))"
                after = [call(by_column, [kept, "(one_hot, codes)"])]
                encode = OrdinalEncoder(
                    handle_unknown="use_encoded_value",
                    unknown_value=-1,
                    encoded_missing_value=MOST_LEVELS,
                )
            else:
                encode = one_hot
            script.assign("encode", encode.set_params(max_categories=MOST_LEVELS))
            parts.append("(encode, categories)")
        return [call(by_column, parts)], after

    def _samplers(self, remedy: str, script: Script) -> list[str]:
        setup, samplers = self.setup, []
        seed = f"random_state={setup.seed}"
        if remedy in (remedies.SMOTE_ALONE, remedies.SMOTE_UNDER):
            name, options = "SMOTE", [f"k_neighbors={setup.k}", seed]
            if self.categories and setup.model.own_preparation is None:
                name, options = "SMOTENC", ["codes", *options]
            if remedy == remedies.SMOTE_UNDER and setup.halfway_ratio > 1:
                options.append(f"sampling_strategy=1 / {setup.halfway_ratio}")
            samplers.append(call(script.use("imblearn.over_sampling", name), options))
        if remedy == remedies.OVER:
            over = script.use("imblearn.over_sampling", "RandomOverSampler")
            samplers.append(f"{over}({seed})")
        if remedy in (remedies.UNDER, remedies.SMOTE_UNDER):
            under = script.use("imblearn.under_sampling", "RandomUnderSampler")
            samplers.append(f"{under}({seed})")
        return samplers


def _needs_text(column: pd.Series) -> bool:
    if column.dtype == "category":
        return pd.api.types.infer_dtype(column.cat.categories).startswith("mixed")
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column)
        return kind != "string" or any(gap is pd.NA for gap in column[column.isna()])
    return getattr(column.dtype, "na_value", None) is pd.NA and column.hasnans
