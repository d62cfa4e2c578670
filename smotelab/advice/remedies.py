"""The seven remedies, and how each is tried on one fold."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smotelab.advice.folds import Splitter
from smotelab.advice.measures import Costs, best_threshold
from smotelab.advice.models import Model
from smotelab.advice.preparation import Fold
from smotelab.formulas import count_for_ratio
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
# These reuse another remedy's work, and so are tried along with it.
COMPANIONS = {NOTHING: THRESHOLD, SMOTE_ALONE: SMOTE_UNDER}
INNER_FOLDS = 3
COSTLY_NEIGHBOURS = 20_000  # minority rows; from here the search outlasts the fits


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
    """Try a remedy and its companion. `splitter` knows the training rows alone."""
    outcome = Outcome()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            for name, score, flag in _predictions(remedy, fold, splitter, setup):
                outcome.predictions[name] = score, flag
        except ValueError as error:
            cause = str(error).strip().partition("\n")[0]
            undone = {remedy, COMPANIONS.get(remedy, remedy)} - set(outcome.predictions)
            if NOTHING in undone:
                raise ValueError(f"{setup.model.name} failed: {cause}") from error
            outcome.skipped = dict.fromkeys(undone, cause)
    outcome.warnings = {warning.category.__name__ for warning in caught}
    return outcome


def _predictions(
    remedy: str, fold: Fold, splitter: Splitter, setup: Setup
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    model, unseen = setup.model, fold.one_hot(fold.validation)
    for name, rows, y in _training_sets(remedy, fold, splitter.y, setup):
        X = fold.one_hot(rows)
        fitted = model.fit(X, y, weighted=name == WEIGHTS)
        score = model.score(fitted, unseen)
        yield name, score, fitted.predict(unseen) == 1
        if name == NOTHING:
            yield THRESHOLD, score, score >= _tune(X, fitted, splitter, setup)


def _training_sets(
    remedy: str, fold: Fold, y: np.ndarray, setup: Setup
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    X, seed = fold.training, setup.seed
    undersample = RandomUnderSampler(random_state=seed).fit_resample
    if remedy == UNDER:
        yield remedy, *undersample(X, y)
    elif remedy == OVER:
        yield remedy, *RandomOverSampler(random_state=seed).fit_resample(X, y)
    elif remedy == SMOTE_ALONE:
        smote = SMOTE(
            k_neighbors=setup.k,
            categorical_features=fold.categorical or None,
            random_state=seed,
        )
        X_new, y_new = smote.fit_resample(X, y)
        yield remedy, X_new, y_new
        n_minority, n_majority = sorted(np.bincount(y).tolist())
        if n_minority < COSTLY_NEIGHBOURS:
            partly = smote.set_params(ratio=setup.halfway_ratio).fit_resample(X, y)
        else:  # a random share of the rows just made is as good as a second search
            n_new = count_for_ratio(n_majority, n_minority, setup.halfway_ratio)
            made = np.random.default_rng(seed).permutation(
                np.arange(len(y), len(y_new))
            )
            kept = np.append(np.arange(len(y)), made[:n_new])
            partly = X_new[kept], y_new[kept]
        yield SMOTE_UNDER, *undersample(*partly)
    else:
        yield remedy, X, y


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
