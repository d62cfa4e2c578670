"""The two stages of `compare`: first the models, and then the remedies."""

from dataclasses import replace

import numpy as np
import pandas as pd

from smotelab.advice.aims import DecisionAim
from smotelab.advice.evidence import Evidence, other_folds, score_flags, score_folds
from smotelab.advice.models import AVERAGE, Shares, best_shares, single_models
from smotelab.advice.remedies import NOTHING, REMEDIES, THRESHOLD, WEIGHTS
from smotelab.advice.trials import Candidate, Trials

REMEDIES_TO_FIT = [remedy for remedy in REMEDIES if remedy not in (NOTHING, THRESHOLD)]


def compare_models(
    trials: Trials, only_model: str | None, aim: DecisionAim
) -> tuple[Evidence, Shares]:
    """Score each model with no remedy. Also returns the weights of the average."""
    has_average = only_model in (None, AVERAGE)
    n_rows = len(trials.problem.table)
    singles = single_models(n_rows) if has_average else [str(only_model)]
    trials.bar.total = len(trials.splits) * (len(singles) + len(REMEDIES_TO_FIT))
    trials.run([Candidate(model, NOTHING) for model in singles])

    shares: Shares = {}
    if has_average:  # computed from the other models' scores, without another fit
        members = {model: trials.scores[Candidate(model, NOTHING)] for model in singles}
        shares, trials.shares_by_fold, scores = _average(trials.actual, members)
        trials.scores[Candidate(AVERAGE, NOTHING)] = scores

    models = [only_model] if only_model else [*singles, AVERAGE]
    class_sizes = np.bincount(np.concatenate(trials.actual))
    size_ratios = [len(validation) / len(rows) for rows, validation in trials.splits]
    evidence = Evidence(
        folds={m: _measures(trials, Candidate(m, NOTHING), aim) for m in models},
        test_to_train=float(np.mean(size_ratios)),
        n_rare=int(min(*class_sizes, trials.problem.n_rare_cases)),
        aim=aim,
    )
    return evidence, shares


def compare_remedies(trials: Trials, by_model: Evidence) -> Evidence:
    """Score each remedy with the best model."""
    model, own, aim = by_model.best_model(), trials.builder.own, by_model.aim
    candidates = [Candidate(model, remedy) for remedy in REMEDIES_TO_FIT]
    if own and (reason := own.why_no_weights()):
        trials.failures[Candidate(model, WEIGHTS)] = reason
    trials.run([c for c in candidates if c not in trials.failures])

    # "nothing" and "tuned threshold" have the same scores, and differ in the threshold.
    scores = trials.scores[Candidate(model, NOTHING)]
    trials.scores[Candidate(model, THRESHOLD)] = scores
    flags = trials.default_flags or [score > 0.5 for score in scores]
    untuned = [
        score_flags(y, is_flagged, aim)
        for y, is_flagged in zip(trials.actual, flags, strict=True)
    ]
    tuned = by_model.folds[model]
    folds = {NOTHING: tuned.assign(**pd.DataFrame(untuned)), THRESHOLD: tuned}
    for candidate in candidates:
        if candidate in trials.scores:
            folds[candidate.remedy] = _measures(trials, candidate, aim)
    return replace(by_model, folds=folds)


def _measures(trials: Trials, candidate: Candidate, aim: DecisionAim) -> pd.DataFrame:
    is_probability = trials.builder.gives_probabilities
    return score_folds(trials.actual, trials.scores[candidate], aim, is_probability)


def _average(
    actual: list[np.ndarray], members: dict[str, list[np.ndarray]]
) -> tuple[Shares, list[Shares], list[np.ndarray]]:
    """The final weights, each fold's weights, and each fold's averaged scores.

    A fold's weights are chosen on the other folds, so its scores are not optimistic.
    """
    by_fold, scores = [], []
    for fold in range(len(actual)):
        others = {model: other_folds(s, fold) for model, s in members.items()}
        shares = best_shares(other_folds(actual, fold), others)
        pair = [members[model][fold] for model in shares]
        by_fold.append(shares)
        scores.append(np.average(pair, axis=0, weights=list(shares.values())))
    all_folds = {model: np.concatenate(s) for model, s in members.items()}
    return best_shares(np.concatenate(actual), all_folds), by_fold, scores
