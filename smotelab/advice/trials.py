"""Fit models and remedies in each fold, and keep their validation scores."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from imblearn.pipeline import Pipeline
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from smotelab.advice.builder import PipelineBuilder
from smotelab.advice.folds import Split
from smotelab.advice.models import Shares
from smotelab.advice.problem import Problem
from smotelab.advice.remedies import NOTHING
from smotelab.advice.tidying import UnseenCategoryWarning


class Candidate(NamedTuple):
    model: str
    remedy: str


@dataclass
class FoldResult:
    """What one candidate gave on one fold's validation rows."""

    scores: Any = None
    default_flags: np.ndarray | None = None
    failure: str | None = None
    warnings: set[str] = field(default_factory=set)


@dataclass
class Trials:
    """Cross-validates candidates, and collects their scores, errors and warnings."""

    problem: Problem
    splits: list[Split]
    builder: PipelineBuilder
    n_jobs: int | None
    bar: tqdm
    scores: dict[Candidate, list[np.ndarray]] = field(default_factory=dict)  # by fold
    # By fold, the decisions of `predict`. Only for the user's own estimator.
    default_flags: list[np.ndarray] = field(default_factory=list)
    shares_by_fold: list[Shares] = field(default_factory=list)  # of the average
    failures: dict[Candidate, str] = field(default_factory=dict)
    warnings: set[str] = field(default_factory=set)

    @property
    def actual(self) -> list[np.ndarray]:
        """The labels of each fold's validation rows."""
        y = self.problem.y
        return [y[validation] for _, validation in self.splits]

    def run(self, candidates: list[Candidate]) -> None:
        shares_by_fold = self.shares_by_fold or [{} for _ in self.splits]
        builders = [replace(self.builder, shares=shares) for shares in shares_by_fold]
        tasks = (  # lazy, so that few folds are in memory at once
            delayed(_fit_and_score)(builder, candidate, *fold)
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
        """Each fold's rows, preprocessed once for all the candidates."""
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


def _fit_and_score(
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
        # The user's estimator may have a threshold other than 0.5.
        if builder.own and candidate.remedy == NOTHING:
            result.default_flags = model.predict(X_validation) == 1
    result.warnings = {warning.category.__name__ for warning in caught or []}
    return result


def score_rows(model: Any, X: Any) -> np.ndarray:
    """Predicted probabilities or, if the model has none, its decision function."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, 1]
    return model.decision_function(X)


def one_thread() -> Any:
    """Limit BLAS and OpenMP to one thread. On most tables, more threads are slower."""
    return _thread_pools().limit(limits=1)


_thread_pools = cache(ThreadpoolController)  # finding them takes milliseconds
