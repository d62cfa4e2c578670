"""Cross-validate every remedy on the same folds."""

import math
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from smotelab.advice import remedies
from smotelab.advice.columns import MOST_LEVELS
from smotelab.advice.comparison import Comparison
from smotelab.advice.diagnosis import USUAL_K, Diagnosis, describe_left_out, examine
from smotelab.advice.folds import Split, Splitter, plan_folds
from smotelab.advice.measures import measure, read_costs
from smotelab.advice.models import Model, read_model
from smotelab.advice.preparation import prepare, prepare_with
from smotelab.advice.problem import Problem, read_problem
from smotelab.advice.recipe import Recipe
from smotelab.advice.remedies import REMEDIES, Outcome, Setup
from smotelab.advice.wording import counted, listed, quoted

FEWEST_RARE_ROWS = 4
MOST_ENCODED_CELLS = 250_000_000
LARGE_TABLE = 1_000_000  # cells
SECONDS_BEFORE_BAR = 3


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
    keep: Iterable[Hashable] = (),
    folds: int = 5,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Cross-validate seven remedies for imbalance, and say which to use.

    X is a DataFrame or an array, and may hold text and missing values.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or pipeline; logistic regression by default.
    positive
        The label to find; the rarer one by default.
    groups
        A column's name, or a value a row. Each group stays in one fold.
    time
        Likewise. Models are then validated only on rows later than they saw.
    cost_false_positive, cost_false_negative
        What a false alarm and a miss cost. Give one and the other is 1. Give neither
        and the aim is balanced accuracy.
    keep
        Columns to use though they look like an identifier or a copy of the label.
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
    model = read_model(estimator, random_state)
    problem = read_problem(X, y, positive, groups, time, keep)
    costs = read_costs(cost_false_positive, cost_false_negative, problem.labels)
    splitter, about_repeats = plan_folds(problem, random_state)
    splits = splitter.split(folds)
    _check_columns(problem, model)
    _check_rows(problem, splits)
    diagnosis = examine(problem, splits)
    setup = Setup(
        model=model,
        costs=costs,
        k=min(USUAL_K, diagnosis.largest_k),
        halfway_ratio=round(math.sqrt(diagnosis.ratio), 1),
        seed=int(random_state),
    )
    with threadpool_limits(None if _gains_from_threads(problem, model) else 1, "blas"):
        outcomes = _run(problem, splitter, splits, setup, n_jobs, progress)
    predictions, scores = _collect(outcomes, splitter.y, splits, setup)
    return Comparison(
        diagnosis=diagnosis,
        scores=scores,
        predictions=predictions,
        splits=splits,
        setup=setup,
        recipe=Recipe.of(problem, setup),
        method=_describe_folds(problem, len(splits), model),
        notes=[
            *_about_columns(diagnosis, model),
            *filter(None, [about_repeats]),
            *_about_remedies(outcomes, setup),
        ],
    )


def _check_columns(problem: Problem, model: Model) -> None:
    columns = problem.columns
    if model.own_preparation is not None:
        return
    if not columns.used:
        why = [f"{quoted(name)} {why}" for name, why in columns.left_out.items()]
        because = f", since {listed(why, most=3)}" if why else ""
        raise ValueError(f"No column is left to predict from{because}.")
    levels = [min(c.max() + 1, MOST_LEVELS) for c in columns.categories.values()]
    cells = len(problem.table) * (len(columns.numbers) + int(sum(levels)))
    if cells > MOST_ENCODED_CELLS and not model.is_default:
        raise ValueError(
            f"With a column for each level the table has {cells:,} cells, past the "
            f"limit of {MOST_ENCODED_CELLS:,}, so use a sample or the default model."
        )


def _check_rows(problem: Problem, splits: list[Split]) -> None:
    labels = problem.labels
    if labels.n_minority < FEWEST_RARE_ROWS:
        is_positive_rare = labels.counts[labels.positive] == labels.n_minority
        which = "has" if is_positive_rare else "leaves out"
        raise ValueError(
            f"There are too few rare rows: the label {quoted(labels.positive)} {which} "
            f"only {counted(labels.n_minority, 'row')}, and cross-validation needs at "
            f"least {FEWEST_RARE_ROWS}."
        )
    if splits:
        return
    if problem.time is not None:
        cause = "are bunched too closely in time"
        if problem.groups is not None:
            cause += ", or their groups span too much of it,"
    elif problem.groups is not None:
        cause = "lie in too few groups"
    else:
        cause = "are copies of too few distinct rows"
    raise ValueError(
        f"The {labels.n_minority:,} rare rows {cause} to be both trained and "
        "validated on."
    )


def _gains_from_threads(problem: Problem, model: Model) -> bool:
    """On small products, BLAS threads spend far longer waiting than working."""
    if problem.labels.n_minority >= remedies.COSTLY_NEIGHBOURS:
        return True
    return not model.is_default and problem.table.size >= LARGE_TABLE


def _run(
    problem: Problem,
    splitter: Splitter,
    splits: list[Split],
    setup: Setup,
    n_jobs: int | None,
    progress: bool,
) -> list[Outcome]:
    """One outcome a fold."""
    model, outcomes = setup.model, [Outcome() for _ in splits]
    due = [remedy for remedy in REMEDIES if remedy not in remedies.COMPANIONS.values()]
    if reason := model.why_no_weights():
        due.remove(remedies.WEIGHTS)
        outcomes[0].skipped[remedies.WEIGHTS] = reason

    def tasks() -> Iterator[Any]:  # lazy, so that few folds are in memory at once
        for split in splits:
            if model.own_preparation is None:
                fold = prepare(problem.columns, split, allow_sparse=model.is_default)
            else:
                fold = prepare_with(model.own_preparation, problem, split)
            inner = splitter.within(split[0])
            for remedy in due:
                yield delayed(remedies.attempt)(remedy, fold, inner, setup)

    with tqdm(
        Parallel(n_jobs, return_as="generator")(tasks()),
        desc="Comparing remedies",
        total=len(splits) * len(due),
        unit="step",
        delay=SECONDS_BEFORE_BAR,
        leave=False,
        disable=not progress,
    ) as finished:
        for number, part in enumerate(finished):
            outcome = outcomes[number // len(due)]
            outcome.predictions |= part.predictions
            outcome.skipped |= part.skipped
            outcome.warnings |= part.warnings
    return outcomes


def _collect(
    outcomes: list[Outcome], y: np.ndarray, splits: list[Split], setup: Setup
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each validation row's score under each remedy, and each fold's measures."""
    done = [r for r in REMEDIES if all(r in fold.predictions for fold in outcomes)]
    held = [validation for _, validation in splits]
    is_risk = setup.model.gives_probabilities
    scores = pd.DataFrame(
        {"remedy": remedy, "fold": number}
        | measure(y[held[number]], *fold.predictions[remedy], setup.costs, is_risk)
        for remedy in done
        for number, fold in enumerate(outcomes)
    )
    rows = np.concatenate(held)
    predictions = pd.DataFrame(
        {"fold": np.repeat(range(len(held)), [*map(len, held)]), "actual": y[rows]}
        | {r: np.concatenate([f.predictions[r][0] for f in outcomes]) for r in done},
        index=rows,
    )
    return predictions.sort_index(), scores


def _describe_folds(problem: Problem, n_folds: int, model: Model) -> str:
    kind = "stratified folds" if problem.time is None else "folds in time order"
    grouped = "" if problem.groups is None else " that keep each group whole"
    return (
        f"{model.name}, finding the label {quoted(problem.labels.positive)}: the "
        f"mean of {n_folds} {kind}{grouped}."
    )


def _about_columns(diagnosis: Diagnosis, model: Model) -> list[str]:
    if model.own_preparation is None:
        return describe_left_out(diagnosis.left_out)
    return [
        "Your pipeline chose and encoded the columns, and resampling came after that, "
        "so SMOTE treated every encoded column as a number.",
        *(
            f"Check that the pipeline does not use {quoted(name)}: it {reason}."
            for name, reason in diagnosis.left_out.items()
        ),
    ]


def _about_remedies(outcomes: list[Outcome], setup: Setup) -> Iterator[str]:
    name = setup.model.name
    skipped: dict[str, list[str]] = {}
    for remedy in REMEDIES:
        if why := [fold.skipped[remedy] for fold in outcomes if remedy in fold.skipped]:
            skipped.setdefault(why[0], []).append(remedy)
    for cause, names in skipped.items():
        yield f"Skipped {listed(names)}: {cause}"
    if setup.k < USUAL_K:
        yield f"SMOTE used k = {setup.k}, all that the smallest training fold allows."
    if not setup.model.gives_probabilities:
        yield f"{name} gives no probabilities, so there is no Brier score."
    if kinds := sorted(set().union(*(fold.warnings for fold in outcomes))):
        yield f"Fitting {name} raised {listed(kinds)}."
