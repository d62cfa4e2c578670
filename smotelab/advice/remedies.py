"""The seven remedies, and how each is tried on one fold."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smotelab.advice.folds import Splitter
from smotelab.advice.measures import Costs, best_threshold
from smotelab.advice.models import Model
from smotelab.advice.preparation import Fold
from smotelab.sampling import SMOTE, RandomOverSampler, RandomUnderSampler

# From the simplest up: between remedies that cannot be told apart, the earlier wins.
REMEDIES = (
    NOTHING := "nothing",
    THRESHOLD := "tuned threshold",
    WEIGHTS := "class weights",
    UNDER := "undersampling",
    OVER := "oversampling",
    SMOTE_ALONE := "SMOTE",
    SMOTE_UNDER := "SMOTE + undersampling",
)
INNER_FOLDS = 3


@dataclass(frozen=True)
class Setup:
    """What stays the same from fold to fold."""

    model: Model
    costs: Costs
    k: int
    halfway_ratio: float  # where SMOTE hands over to undersampling
    seed: int


@dataclass
class Outcome:
    """A score and a decision for each validation row, by remedy."""

    predictions: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    warnings: set[str] = field(default_factory=set)


def attempt(remedy: str, fold: Fold, splitter: Splitter, setup: Setup) -> Outcome:
    """Train with one remedy. `splitter` knows the training rows, and only those."""
    outcome = Outcome()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        X, y = fold.training, splitter.y
        try:
            for sampler in _samplers(remedy, fold, setup):
                X, y = sampler.fit_resample(X, y)
        except ValueError as error:
            return Outcome(skipped={remedy: str(error)})
        model, X, unseen = setup.model, fold.one_hot(X), fold.one_hot(fold.validation)
        try:
            fitted = model.fit(X, y, weighted=remedy == WEIGHTS)
            score = model.score(fitted, unseen)
            outcome.predictions[remedy] = score, fitted.predict(unseen) == 1
            if remedy == NOTHING:  # the same model serves the tuned threshold
                threshold = _tune(X, fitted, splitter, setup)
                outcome.predictions[THRESHOLD] = score, score >= threshold
        except ValueError as error:
            cause = f"{model.name} failed: {str(error).strip().splitlines()[0]}"
            if not outcome.predictions and remedy == NOTHING:
                raise ValueError(cause) from error
            outcome.skipped[THRESHOLD if remedy == NOTHING else remedy] = cause
    outcome.warnings = {warning.category.__name__ for warning in caught}
    return outcome


def _samplers(remedy: str, fold: Fold, setup: Setup) -> list[Any]:
    under = RandomUnderSampler(random_state=setup.seed)
    smote = SMOTE(
        k_neighbors=setup.k,
        ratio=setup.halfway_ratio if remedy == SMOTE_UNDER else 1,
        categorical_features=fold.categorical or None,
        random_state=setup.seed,
    )
    return {
        UNDER: [under],
        OVER: [RandomOverSampler(random_state=setup.seed)],
        SMOTE_ALONE: [smote],
        SMOTE_UNDER: [smote, under],
    }.get(remedy, [])


def _tune(X: Any, fitted: Any, splitter: Splitter, setup: Setup) -> float:
    """Choose a threshold on training rows, each scored by a model that lacked it."""
    model, y = setup.model, splitter.y
    splits = splitter.split(INNER_FOLDS, fewest_to_train=1)
    if not splits:  # the rare rows are all in one group, or from one moment
        return best_threshold(y, model.score(fitted, X), setup.costs)
    scores = [
        model.score(model.fit(X[seen], y[seen]), X[held]) for seen, held in splits
    ]
    rows = np.concatenate([held for _, held in splits])
    return best_threshold(y[rows], np.concatenate(scores), setup.costs)
