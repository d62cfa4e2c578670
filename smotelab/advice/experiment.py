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
from smotelab.advice.aims import read_aim
from smotelab.advice.builder import (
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
from smotelab.advice.folds import FEWEST_RARE_ROWS, plan_folds, why_no_split
from smotelab.advice.models import MODELS
from smotelab.advice.own_model import OwnModel, read_estimator
from smotelab.advice.problem import Problem, read_problem
from smotelab.advice.stages import compare_models, compare_remedies
from smotelab.advice.trials import Candidate, Trials
from smotelab.advice.wording import check_name, listed, quoted

MOST_ENCODED_CELLS = 250_000_000
MOST_TRAINING_ROWS = 40_000  # in a fold, for the built-in models
FEWEST_RARE_IN_SAMPLE = 300
SECONDS_BEFORE_BAR = 3

if sys.platform == "emscripten":
    tqdm.monitor_interval = 0  # a browser has no threads, and tqdm would warn of that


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
        A column's name, or one value for each row. Each group stays in one fold.
    time
        Given like `groups`. Each model is then validated only on rows that come after
        its training rows.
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
        The number of folds. Fewer are used if there are too few rare rows.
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
    seed = int(random_state)
    only_model, own = _read_model(estimator, seed)
    problem = read_problem(X, y, positive, groups, time, keep, categories)
    aim = read_aim(
        problem.y, cost_false_positive, cost_false_negative, budget, min_precision
    )
    problem, builder, about_features = _select_features(problem, own, seed)

    splitter = plan_folds(problem, seed)
    splits = splitter.split(folds)
    if not splits or problem.labels.n_minority < FEWEST_RARE_ROWS:
        raise ValueError(why_no_split(problem))
    diagnosis, n_training = examine(problem, splits), len(splits[-1][0])
    if own is None:
        splits = [(_sample(rows, problem, seed), held_out) for rows, held_out in splits]
    builder = replace(builder, k=min(USUAL_K, diagnosis.largest_k))

    with tqdm(
        desc="Comparing models and remedies",
        unit="fit",
        delay=SECONDS_BEFORE_BAR,
        leave=False,
        disable=not progress,
    ) as bar:
        trials = Trials(problem, splits, builder, n_jobs, bar)
        by_model, shares = compare_models(trials, only_model, aim)
        by_remedy = compare_remedies(trials, by_model)
    model = by_model.best_model()
    positions = problem.table.index.to_numpy()
    return Comparison(
        by_model=by_model,
        by_remedy=by_remedy,
        shares=shares,
        diagnosis=diagnosis,
        predictions=_predictions(trials, model, by_remedy.folds),
        splits=[
            (positions[training], positions[held_out]) for training, held_out in splits
        ],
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
    """The name of the one model to try (None for all), and the user's estimator."""
    if estimator is None:
        return None, None
    if isinstance(estimator, str):
        check_name(estimator, MODELS, "model")
        return estimator, None
    own = read_estimator(estimator, seed)
    return own.name, own


def _select_features(
    problem: Problem, own: OwnModel | None, seed: int
) -> tuple[Problem, PipelineBuilder, list[str]]:
    """The problem with the features in use, its pipelines, and notes on the choice."""
    builder = PipelineBuilder.of(problem, own, seed)
    if own is None or not own.prepares:
        _check_columns(problem, own)
        return problem, builder, describe_left_out(problem.columns.left_out)
    own, used = own.probed(builder.preparation(), problem.table, problem.y)
    about_features = notes.about_own_features(problem, used)
    return problem.with_features(used), replace(builder, own=own), about_features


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
    """A stratified sample of a large training fold, to save time."""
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


def _predictions(trials: Trials, model: str, remedies: Iterable[str]) -> pd.DataFrame:
    """The out-of-fold score of each row, under each remedy."""
    held_out = [rows for _, rows in trials.splits]
    rows, problem = np.concatenate(held_out), trials.problem
    columns = {
        "fold": np.repeat(range(len(held_out)), [*map(len, held_out)]),
        "actual": problem.y[rows],
    }
    for remedy in remedies:
        columns[remedy] = np.concatenate(trials.scores[Candidate(model, remedy)])
    return pd.DataFrame(columns, index=problem.table.index[rows]).sort_index()
