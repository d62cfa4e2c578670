"""Sentences about how a comparison was run."""

from collections.abc import Hashable, Iterator

from smotelab.advice.diagnosis import USUAL_K
from smotelab.advice.problem import Problem
from smotelab.advice.trials import Trials
from smotelab.advice.wording import in_words, listed, quoted


def describe_folds(problem: Problem, n_folds: int, model: str) -> str:
    in_time = problem.has_time_order
    kind = "folds in time order" if in_time else "stratified folds"
    grouped = "" if problem.groups is None or in_time else " that keep each group whole"
    return (
        f"Remedies for {in_words(model)}, finding the label "
        f"{quoted(problem.labels.positive)}: the mean of {n_folds} {kind}{grouped}."
    )


def about_own_features(problem: Problem, used: list[Hashable]) -> list[str]:
    return [
        "Your pipeline chose and encoded the features, and resampling came after that.",
        *(
            f"Your pipeline uses {quoted(name)}, which {reason}."
            for name, reason in problem.columns.left_out.items()
            if name in used
        ),
    ]


def about_trials(trials: Trials, n_training: int) -> Iterator[str]:
    builder, n_sampled = trials.builder, len(trials.splits[-1][0])
    if n_sampled < n_training:
        yield (
            f"To save time, each fold trained on a sample of about {n_sampled:,} rows. "
            "The final model trains on all rows, so it may do better than these scores."
        )
    for cause in dict.fromkeys(trials.failures.values()):
        names = [c.remedy for c, why in trials.failures.items() if why == cause]
        yield f"Skipped {listed(names)}: {cause}"
    if builder.k < USUAL_K:
        yield f"SMOTE used k = {builder.k}, all that the smallest training fold allows."
    if not builder.gives_probabilities:
        yield "The model gives no probabilities, so there is no Brier score."
    if trials.warnings:
        yield f"Fitting raised {listed(sorted(trials.warnings))}."
