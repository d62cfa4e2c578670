"""`compare`: cross-validate the models, and then the remedies, on the same folds."""

import sys
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from tqdm import tqdm

from smotelab.advice import notes
from smotelab.advice.aims import Aim, read_aim
from smotelab.advice.builder import (
    NOTHING,
    REMEDIES,
    THRESHOLD,
    WEIGHTS,
    PipelineBuilder,
)
from smotelab.advice.columns import MOST_LEVELS
from smotelab.advice.comparison import Comparison
from smotelab.advice.diagnosis import (
    USUAL_K,
    describe_left_out,
    describe_unlabelled,
    examine,
)
from smotelab.advice.evidence import Evidence, other_folds, score_flags, score_folds
from smotelab.advice.folds import FEWEST_RARE_ROWS, plan_folds, why_no_split
from smotelab.advice.models import AVERAGE, MODELS, Shares, best_shares, single_models
from smotelab.advice.own_model import OwnModel, read_estimator
from smotelab.advice.problem import Problem, read_problem
from smotelab.advice.trials import Candidate, Trials
from smotelab.advice.wording import listed, quoted

MOST_ENCODED_CELLS = 250_000_000
MOST_TRAINING_ROWS = 40_000  # in a fold, for our own models
FEWEST_RARE_IN_SAMPLE = 300
SECONDS_BEFORE_BAR = 3

if sys.platform == "emscripten":
    tqdm.monitor_interval = 0  # or it warns that a browser cannot start its thread


def compare(
    X: Any,
    y: Any,
    estimator: Any = None,
    *,
    positive: object = None,
    groups: Any = None,
    time: Any = None,
    cost_false_positive: float | None = None,
    cost_false_negative: float | None = None,
    budget: float | None = None,
    min_precision: float | None = None,
    keep: Iterable[Hashable] = (),
    categories: Iterable[Hashable] = (),
    folds: int = 5,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Choose a model, a remedy for imbalance and a threshold, by cross-validation.

    X is a DataFrame or an array, and may hold text and missing values. The result's
    `model` is the recommendation, fitted on all rows, and its `code` builds the same.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or pipeline, or one of "linear", "forest", "shallow
        boosting", "boosting", "network" and "average". By default those are compared.
    positive
        The label to find; the rarer one by default.
    groups
        A column's name, or a value a row. Each group stays in one fold.
    time
        Likewise. Models are then validated only on rows later than they saw.
    cost_false_positive, cost_false_negative
        What a false alarm and a miss cost. Give one and the other is 1. Give neither
        and the aim is balanced accuracy.
    budget
        Another aim: the highest recall with at most this share of rows flagged.
    min_precision
        Another aim: the highest recall with at least this precision.
    keep
        Features to use though they look like an identifier or a copy of the label.
    categories
        Features whose numbers are codes for categories.
    folds
        How many; fewer are used if the rare class needs it.
    random_state
        Seeds the folds, the samplers and an unseeded estimator.
    n_jobs
        Processes to use, as in joblib.
    progress
        Whether to show a bar once the work has taken three seconds.
    """
    for name, value, least in [("folds", folds, 2), ("random_state", random_state, 0)]:
        if not isinstance(value, int | np.integer) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more.")
    only, own = _read_model(estimator, int(random_state))
    problem = read_problem(X, y, positive, groups, time, keep, categories)
    aim = read_aim(
        problem.y, cost_false_positive, cost_false_negative, budget, min_precision
    )
    builder = PipelineBuilder.of(problem, own, int(random_state))
    if own and own.prepares:
        own, read = own.probed(builder.preparation(), problem.table, problem.y)
        about_features = notes.about_own_features(problem, read)
        problem = problem.seen_as(read)
    else:
        _check_columns(problem, own)
        about_features = describe_left_out(problem.columns.left_out)

    splitter = plan_folds(problem, random_state)
    splits = splitter.split(folds)
    if not splits or problem.labels.n_minority < FEWEST_RARE_ROWS:
        raise ValueError(why_no_split(problem))
    diagnosis, n_training = examine(problem, splits), len(splits[-1][0])
    if own is None:
        splits = [(_sample(rows, problem, builder.seed), held) for rows, held in splits]
    builder = replace(builder, own=own, k=min(USUAL_K, diagnosis.largest_k))

    with tqdm(
        desc="Comparing models and remedies",
        unit="fit",
        delay=SECONDS_BEFORE_BAR,
        leave=False,
        disable=not progress,
    ) as bar:
        trials = Trials(problem, splits, builder, n_jobs, bar)
        by_model, by_remedy, shares = _hold_trials(trials, only, aim)
    model = by_model.best_model()
    positions = problem.table.index.to_numpy()
    return Comparison(
        by_model=by_model,
        by_remedy=by_remedy,
        shares=shares,
        diagnosis=diagnosis,
        predictions=_predictions(trials, model, by_remedy.folds),
        splits=[(positions[training], positions[held]) for training, held in splits],
        method=notes.describe_folds(problem, len(splits), model),
        notes=[
            *describe_unlabelled(diagnosis.n_unlabelled),
            *about_features,
            *map(str, filter(None, [diagnosis.strongest])),
            *splitter.remarks,
            *notes.about_trials(trials, n_training),
        ],
        _builder=replace(builder, shares=shares),
        _rows=(problem.table.copy(), problem.y),
    )


def _read_model(estimator: Any, seed: int) -> tuple[str | None, OwnModel | None]:
    """The name of the only model to try, if there is one, and the user's own."""
    if estimator is not None and not isinstance(estimator, str):
        own = read_estimator(estimator, seed)
        return own.name, own
    if estimator not in (None, *MODELS):
        raise ValueError(
            f"There is no model {estimator!r}, only {listed(map(repr, MODELS))}."
        )
    return estimator, None


def _check_columns(problem: Problem, own: OwnModel | None) -> None:
    columns = problem.columns
    if not columns.used:
        why = [f"{quoted(name)} {why}" for name, why in columns.left_out.items()]
        because = f", since {listed(why, most=3)}" if why else ""
        raise ValueError(f"No feature is left to predict from{because}.")
    levels = [min(c.max() + 1, MOST_LEVELS) for c in columns.categories.values()]
    cells = len(problem.table) * (len(columns.numbers) + int(sum(levels)))
    if own and cells > MOST_ENCODED_CELLS:
        raise ValueError(
            f"After one-hot encoding the table has {cells:,} cells, past the "
            f"limit of {MOST_ENCODED_CELLS:,}, so use a sample or the default models."
        )


def _sample(rows: np.ndarray, problem: Problem, seed: int) -> np.ndarray:
    """Enough of a large training fold to compare models on, with the same ratio."""
    is_minority = problem.labels.is_minority[rows]
    share = max(
        MOST_TRAINING_ROWS / len(rows), FEWEST_RARE_IN_SAMPLE / is_minority.sum()
    )
    if share > 0.9:
        return rows
    sample, _ = train_test_split(
        rows, train_size=share, stratify=is_minority, random_state=seed
    )
    return np.sort(sample)


def _hold_trials(
    trials: Trials, only: str | None, aim: Aim
) -> tuple[Evidence, Evidence, Shares]:
    """First each model with no remedy, and then each remedy with the best model."""
    problem, own, scores = trials.problem, trials.builder.own, trials.scores
    actual = [problem.y[held] for _, held in trials.splits]
    is_probability = trials.builder.gives_probabilities
    evidence = Evidence(
        folds={},
        test_to_train=float(
            np.mean([len(held) / len(rows) for rows, held in trials.splits])
        ),
        n_rare=int(min(*np.bincount(np.concatenate(actual)), problem.n_rare_cases)),
        aim=aim,
    )

    def scored(candidate: Candidate) -> pd.DataFrame:
        return score_folds(actual, scores[candidate], aim, is_probability)

    has_average = only in (None, AVERAGE)
    singles = single_models(len(problem.table)) if has_average else [str(only)]
    builders, remedies = [trials.builder] * len(actual), REMEDIES[2:]
    shares: Shares = {}
    trials.bar.total = len(actual) * (len(singles) + len(remedies))
    trials.run([Candidate(model, NOTHING) for model in singles], builders)
    if has_average:  # it needs no fit of its own
        members = {model: scores[Candidate(model, NOTHING)] for model in singles}
        shares, by_fold, scores[Candidate(AVERAGE, NOTHING)] = _average(actual, members)
        builders = [replace(trials.builder, shares=theirs) for theirs in by_fold]
    models = [only] if only else [*singles, AVERAGE]
    by_model = replace(
        evidence, folds={m: scored(Candidate(m, NOTHING)) for m in models}
    )

    model = by_model.best_model()
    second = [Candidate(model, remedy) for remedy in remedies]
    if own and (reason := own.why_no_weights()):
        trials.failures[Candidate(model, WEIGHTS)] = reason
    trials.run([c for c in second if c not in trials.failures], builders)

    plain = scores[Candidate(model, THRESHOLD)] = scores[Candidate(model, NOTHING)]
    flags = trials.default_flags or [score > 0.5 for score in plain]
    decisions = [score_flags(y, f, aim) for y, f in zip(actual, flags, strict=True)]
    untuned = by_model.folds[model].assign(**pd.DataFrame(decisions))
    by_remedy = {NOTHING: untuned, THRESHOLD: by_model.folds[model]}
    by_remedy |= {c.remedy: scored(c) for c in second if c in scores}
    return by_model, replace(evidence, folds=by_remedy), shares


def _average(
    actual: list[np.ndarray], members: dict[str, list[np.ndarray]]
) -> tuple[Shares, list[Shares], list[np.ndarray]]:
    """The final shares; and each fold's, chosen on the other folds, with its scores."""
    by_fold, scores = [], []
    for fold in range(len(actual)):
        others = {model: other_folds(s, fold) for model, s in members.items()}
        shares = best_shares(other_folds(actual, fold), others)
        pair = [members[model][fold] for model in shares]
        by_fold.append(shares)
        scores.append(np.average(pair, axis=0, weights=list(shares.values())))
    every = {model: np.concatenate(s) for model, s in members.items()}
    return best_shares(np.concatenate(actual), every), by_fold, scores


def _predictions(trials: Trials, model: str, remedies: Iterable[str]) -> pd.DataFrame:
    """Each validated row's score under each remedy."""
    held = [validation for _, validation in trials.splits]
    rows, problem = np.concatenate(held), trials.problem
    columns = {
        "fold": np.repeat(range(len(held)), [*map(len, held)]),
        "actual": problem.y[rows],
    }
    for remedy in remedies:
        columns[remedy] = np.concatenate(trials.scores[Candidate(model, remedy)])
    return pd.DataFrame(columns, index=problem.table.index[rows]).sort_index()
