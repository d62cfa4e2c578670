"""Judges of cross-validation, which read the rows that a `RecordingClassifier` saw.

They never look at code, so a pipeline and a hand-written loop are the same to them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from smotelab.checking import Call, WrongForm, numbers

RESAMPLED_FIRST = "resampled before the split"
SCORED_REAL_ROWS = "scored real rows, but still resampled first"
RESAMPLED_VALIDATION = "resampled the validation rows too"
NO_SMOTE = "removed SMOTE"
NO_SCALER = "removed the scaler"
SCALED_FIRST = "scaled before the split"
SCALED_LATE = "scaled after SMOTE"
OTHER_SCALE = "scaled the validation rows differently"
TRAINED_ON_ALL = "trained on the validation rows"
SPLIT_PATIENTS = "kept scans whole, but not patients"
SPLIT_SCANS = "ignored the groups"

_CLOSE = 1e-4  # loose enough for float32


def traceable_table(
    rng: np.random.Generator, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows for the labels `y` that can be recognised after any scaling of columns.

    A quarter of the majority sits at each end of each column's range. So every
    training fold holds both ends, and they show how the column was scaled.
    """
    X = rng.uniform(-1, 1, size=(len(y), 2))
    X[y == 1] = rng.normal(loc=0.4, scale=0.7, size=(y.sum(), 2))
    for place, row in enumerate(np.flatnonzero(y == 0)):
        X[row, place % 2] = 1 if place % 4 < 2 else -1
    return X * [40, 3] + [200, 10], y


def on_segments(rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each row, whether it lies between some start and the matching end."""
    ways, offsets = ends - starts, rows[:, None] - starts
    lam = (offsets * ways).sum(axis=2) / (ways**2).sum(axis=1)
    misses = offsets - lam.clip(0, 1)[..., None] * ways
    return (np.linalg.norm(misses, axis=2) < _CLOSE).any(axis=1)


def positions(rows: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Where each row is in `table`, or -1 if it is not there."""
    gaps = abs(rows[:, None] - table).max(axis=2)
    return np.where(gaps.min(axis=1) < _CLOSE, gaps.argmin(axis=1), -1)


def is_standard(rows: np.ndarray) -> bool:
    """Whether a scaler was fitted on these very rows, dividing by n or by n − 1."""
    centred = abs(rows.mean(axis=0)).max() < _CLOSE
    return bool(centred and abs(rows.std(axis=0) - 1).max() < 0.02)


@dataclass(frozen=True)
class Round:
    """One fit and the predictions that followed, traced back to the table."""

    fitted: np.ndarray  # as the model saw them
    labels: np.ndarray
    sources: np.ndarray  # each fitted row's position in the table; -1 if synthetic
    synthetic: np.ndarray  # in the table's units
    scaled_table: np.ndarray  # the whole table, in the model's units
    held_out: np.ndarray
    flagged: dict[int, bool]  # for each real row that was predicted
    saw_strange_rows: bool  # predicted rows that are neither real nor fitted


def _trace(X: np.ndarray, y: np.ndarray, fit: dict, predictions: list[dict]) -> Round:
    fitted, labels = numbers(fit["fit"]), numbers(fit["y"])
    seen, true = fitted[labels == 0], X[y == 0]
    scale = np.ptp(seen, axis=0) / np.ptp(true, axis=0)
    shift = seen.min(axis=0) - scale * true.min(axis=0)
    asked = np.vstack([numbers(each["predict"]) for each in predictions])
    risks = np.concatenate([numbers(each["risk"]) for each in predictions])
    sources = positions((fitted - shift) / scale, X)
    if (sources[labels == 0] < 0).any():
        raise WrongForm(
            "I cannot match the rows that the model was fitted on to those of `X`. "
            "Keep the columns as they are, and the labels in step with their rows."
        )
    found = positions((asked - shift) / scale, X)
    return Round(
        fitted=fitted,
        labels=labels,
        sources=sources,
        synthetic=(fitted[sources < 0] - shift) / scale,
        scaled_table=X * scale + shift,
        held_out=np.setdiff1d(np.arange(len(X)), sources),
        flagged={at: r > 0.5 for at, r in zip(found, risks, strict=True) if at >= 0},
        saw_strange_rows=bool(((found < 0) & (positions(asked, fitted) < 0)).any()),
    )


def _rounds(call: Call) -> list[Round]:
    """The call's arguments must begin with the model, X and y."""
    _, X, y, *_ = call.arguments
    fits: list[tuple[dict, list[dict]]] = []
    for record in call.seen:
        if "fit" in record:
            fits.append((record, []))
        elif fits:
            fits[-1][1].append(record)
    rounds = [_trace(X, y, fit, asked) for fit, asked in fits if asked]
    if not rounds:
        raise WrongForm("The `model` that was passed in was never fitted and asked.")
    return rounds


def _resampling_fault(rounds: list[Round], X: np.ndarray, y: np.ndarray) -> str | None:
    strange = any(each.saw_strange_rows for each in rounds)
    for each in rounds:
        if not len(each.held_out):
            return TRAINED_ON_ALL
        if not len(each.synthetic):
            return NO_SMOTE
        rare = X[np.intersect1d(each.sources, np.flatnonzero(y == 1))]
        first, second = np.triu_indices(len(rare), 1)
        if not on_segments(each.synthetic, rare[first], rare[second]).all():
            return RESAMPLED_FIRST if strange else SCORED_REAL_ROWS
    if not all(each.flagged for each in rounds):
        return OTHER_SCALE
    if strange:
        return RESAMPLED_VALIDATION
    if any(each.labels.mean() != 0.5 for each in rounds):
        return "The training rows are no longer balanced. Keep SMOTE's target of 1:1."
    return None


def _scaling_fault(each: Round, X: np.ndarray) -> str | None:
    if is_standard(each.fitted[each.sources >= 0]):
        return None
    if np.allclose(each.scaled_table, X):
        return NO_SCALER
    if is_standard(each.scaled_table):
        return SCALED_FIRST
    if is_standard(each.fitted):
        return SCALED_LATE
    return "The scaler should be a `StandardScaler`, fitted on a fold's training rows."


def _recall_fault(rounds: list[Round], y: np.ndarray, result: Any) -> str | None:
    recalls = []
    for each in rounds:
        rare = each.held_out[y[each.held_out] == 1]
        if not set(rare) <= each.flagged.keys():
            return "The model is not asked about the rows that were held out from it."
        recalls.append(np.mean([each.flagged[row] for row in rare]))
    if not np.allclose(numbers(result, (len(rounds),)), recalls, atol=1e-6):
        return (
            "Nothing leaks, but the numbers that you return are not each fold's "
            "recall on its validation rows, in order and unrounded."
        )
    return None


def review_pipeline_folds(calls: Sequence[Call]) -> str | None:
    """For calls of (model, X, y, folds): scaling and SMOTE stay inside the folds."""
    for call in calls:
        _, X, y, folds = call.arguments
        rounds = _rounds(call)
        faults = [_resampling_fault(rounds, X, y)]
        faults += [_scaling_fault(each, X) for each in rounds]
        wanted = [validation.tolist() for _, validation in folds.split(X, y)]
        if [each.held_out.tolist() for each in rounds] != wanted:
            faults.append("The rows held out are not those of `folds.split(X, y)`.")
        if fault := next(filter(None, faults), None):
            return fault
        if fault := _recall_fault(rounds, y, call.result):
            return fault
    return None


def review_grouped_folds(calls: Sequence[Call]) -> str | None:
    """For calls of (model, X, y, scan, patient): three folds of whole patients."""
    for call in calls:
        _, X, y, scan, patient = call.arguments
        rounds = _rounds(call)
        if fault := _resampling_fault(rounds, X, y):
            return fault
        for groups, fault in ((scan, SPLIT_SCANS), (patient, SPLIT_PATIENTS)):
            for each in rounds:
                in_training = np.delete(groups, each.held_out)
                if np.isin(groups[each.held_out], in_training).any():
                    return fault
        turns = np.sort(np.concatenate([each.held_out for each in rounds]))
        if len(rounds) != 3 or turns.tolist() != list(range(len(X))):
            return "Keep to three folds, which between them hold out every row once."
        if fault := _recall_fault(rounds, y, call.result):
            return fault
    return None
