"""Fit models and remedies in each fold, and keep their validation scores."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from imblearn.pipeline import Pipeline
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from smotelab.advice.builder import NOTHING, PipelineBuilder
from smotelab.advice.folds import Split
from smotelab.advice.problem import Problem
from smotelab.advice.tidying import UnseenCategoryWarning


class Candidate(NamedTuple):
    model: str
    remedy: str


@dataclass
class FoldResult:
    """Of one candidate, on one fold's validation rows."""

    scores: Any = None
    default_flags: np.ndarray | None = None
    failure: str | None = None
    warnings: set[str] = field(default_factory=set)


@dataclass
class Trials:
    problem: Problem
    splits: list[Split]
    builder: PipelineBuilder
    n_jobs: int | None
    bar: tqdm
    scores: dict[Candidate, list[np.ndarray]] = field(default_factory=dict)  # by fold
    default_flags: list[np.ndarray] = field(default_factory=list)  # of an own model
    failures: dict[Candidate, str] = field(default_factory=dict)
    warnings: set[str] = field(default_factory=set)

    def run(self, candidates: list[Candidate], builders: list[PipelineBuilder]) -> None:
        """`builders` has one for each fold."""
        tasks = (  # lazy, so that few folds are in memory at once
            delayed(_attempt)(builder, candidate, *fold)
            for builder, fold in zip(builders, self._folds(), strict=True)
            for candidate in candidates
        )
        finished = Parallel(self.n_jobs, return_as="generator")(tasks)
        for number, result in enumerate(finished):
            candidate = candidates[number % len(candidates)]
            self.warnings |= result.warnings
            if result.failure is None:
                self.scores.setdefault(candidate, []).append(result.scores)
            else:
                self.failures.setdefault(candidate, result.failure)
            if result.default_flags is not None:
                self.default_flags.append(result.default_flags)
            self.bar.update()
        for candidate in self.failures:
            self.scores.pop(candidate, None)

    def _folds(self) -> Iterator[tuple[Any, np.ndarray, Any]]:
        """Each is prepared once, and shared by all the candidates."""
        table, y = self.problem.table, self.problem.y
        for training, validation in self.splits:
            X_training, X_validation = table.iloc[training], table.iloc[validation]
            if steps := self.builder.preparation():
                preparation = Pipeline(steps)
                with warnings.catch_warnings(
                    action="ignore", category=UnseenCategoryWarning
                ):
                    X_training = preparation.fit_transform(X_training, y[training])
                    X_validation = preparation.transform(X_validation)
            yield X_training, y[training], X_validation


def _attempt(
    builder: PipelineBuilder,
    candidate: Candidate,
    X: Any,
    y: np.ndarray,
    X_validation: Any,
) -> FoldResult:
    model, result = Pipeline(builder.learning(*candidate)), FoldResult()
    with warnings.catch_warnings(record=True, action="always") as caught, one_thread():
        try:
            model.fit(X, y)
            result.scores = score_rows(model, X_validation)
        except ValueError as error:
            result.failure = str(error).strip().partition("\n")[0]
            if candidate.remedy == NOTHING:
                raise ValueError(
                    f"{candidate.model} failed: {result.failure}"
                ) from error
        if builder.own and candidate.remedy == NOTHING:  # it may not decide at 0.5
            result.default_flags = model.predict(X_validation) == 1
    result.warnings = {warning.category.__name__ for warning in caught or []}
    return result


def score_rows(model: Any, X: Any) -> np.ndarray:
    """Predicted probabilities, or margins from a model that has none."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, 1]
    return model.decision_function(X)


def one_thread() -> Any:
    """On most tables, more threads spend far longer waiting than working."""
    return _thread_pools().limit(limits=1)


_thread_pools = cache(ThreadpoolController)  # finding them takes milliseconds
