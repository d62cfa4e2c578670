"""Say which of the course's worked examples a table resembles."""

from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotelab.advice import page
from smotelab.advice.columns import (
    DATE,
    IDENTIFIER,
    LABEL_COPY,
    LIKELY_GROUP,
    MOST_LEVELS,
)
from smotelab.advice.folds import Split, largest_k, plan_folds
from smotelab.advice.patterns import StrongestFeature, strongest_feature
from smotelab.advice.problem import Problem, read_problem
from smotelab.advice.wording import listed, quoted
from smotelab.formulas import imbalance_ratio, keep_count, undersampling_loss
from smotelab.plurals import counted

USUAL_K = 5
ENOUGH_FOR_USUAL_K = 8  # rare rows; each of five training folds then has k + 1
MILD_BELOW, EXTREME_FROM = 10, 100  # imbalance ratios
DOMINANT_SPREAD = 5  # times the typical column's standard deviation

CASES = {
    "A": (
        "05_resample_at_all",
        "mild imbalance",
        "The ratio is under 10:1. Start with no resampling, and watch precision and "
        "recall.",
    ),
    "B": (
        "06_extreme_imbalance",
        "extreme imbalance",
        "The ratio is 100:1 or more, so undersampling to balance discards nearly "
        "every majority row. Choose a model and tune its threshold first.",
    ),
    "E": (
        "09_one_minority_row",
        "too few rare rows",
        "Inside training folds SMOTE cannot find 5 distinct neighbours, and no score "
        "is reliable. Only more real rare rows help.",
    ),
    "G": (
        "11_choose_the_tool",
        "a choice of methods",
        "The ratio is between 10:1 and 100:1. Undersampling discards most rows, and "
        "SMOTE keeps them but adds no real case. Choose a model and tune its "
        "threshold first. In lesson 21's study, resampling then added little.",
    ),
}


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """What `diagnose` found. docs/your-data.md describes each field."""

    case: str
    positive: Any
    counts: dict[Any, int]
    n_majority: int
    n_minority: int
    n_rare_cases: int
    ratio: float
    n_discarded: int
    undersampling_loss: float
    n_folds: int
    largest_k: int
    dominant: list[Hashable]
    categories: dict[Hashable, int]
    missing: dict[Hashable, int]
    n_repeated: int
    n_conflicting: int
    left_out: dict[Hashable, str]
    lessons: list[str]
    n_unlabelled: int
    strongest: StrongestFeature | None

    def to_dict(self) -> dict[str, Any]:
        """The same fields, ready for JSON, with labels and column names as text."""
        fields = asdict(self)
        for name in ("counts", "categories", "missing", "left_out"):
            fields[name] = {str(key): value for key, value in fields[name].items()}
        fields["positive"] = str(self.positive)
        fields["dominant"] = [str(name) for name in self.dominant]
        if self.strongest:
            fields["strongest"]["name"] = str(self.strongest.name)
        return fields

    def facts(self) -> list[str]:
        """What was found about the rows and the features, as sentences."""
        return [*self._about_rows(), *self._about_features()]

    def __repr__(self) -> str:
        return page.as_text(self._blocks())

    def _repr_html_(self) -> str:
        return page.as_html(self._blocks())

    def _blocks(self) -> list[page.Block]:
        _, title, advice = CASES[self.case]
        return [
            page.Paragraph(f"This table resembles case {self.case}: {title}.", True),
            page.Paragraph(advice),
            page.Bullets(self.facts()),
            page.Paragraph(f"Lessons to read: {', '.join(self.lessons)}."),
        ]

    def _about_rows(self) -> Iterable[str]:
        n_rows, n_positive = sum(self.counts.values()), self.counts[self.positive]
        yield (
            f"The positive label, {quoted(self.positive)}, has {n_positive:,} of "
            f"{n_rows:,} rows ({100 * n_positive / n_rows:.3g}%). The imbalance ratio "
            f"is {self.ratio:,.2f}:1."
        )
        yield from describe_unlabelled(self.n_unlabelled)
        yield (
            f"Undersampling to 1:1 would discard {self.n_discarded:,} of "
            f"{self.n_majority:,} majority rows ({self.undersampling_loss:.1%})."
        )
        if self.n_folds:
            yield (
                f"Inside {self.n_folds} folds, the largest usable k for SMOTE is "
                f"{self.largest_k:,}."
            )
        else:
            yield "No split into folds leaves a rare row a neighbour to train with."
        if self.n_rare_cases < self.n_minority:
            yield f"Minority rows, counting copies once: {self.n_rare_cases:,}."
        if self.n_repeated:
            detail = f", {self.n_conflicting:,} of them with another label"
            yield (
                f"Rows that repeat an earlier row: {self.n_repeated:,}"
                f"{detail if self.n_conflicting else ''}."
            )

    def _about_features(self) -> Iterable[str]:
        def with_counts(counts: dict[Hashable, int]) -> str:
            return listed(f"{quoted(name)} ({n:,})" for name, n in counts.items())

        if self.dominant:
            names = listed(map(quoted, self.dominant))
            yield f"Unless scaled, {names} would dominate the distance between rows."
        if self.categories:
            yield (
                f"{counted(len(self.categories), 'categorical feature')}, for "
                f"SMOTE-NC, with this many categories: {with_counts(self.categories)}."
            )
        if too_many := [name for name, n in self.categories.items() if n > MOST_LEVELS]:
            yield (
                f"In {listed(map(quoted, too_many))}, compare's own encoding keeps the "
                f"{MOST_LEVELS - 1} commonest categories and pools the rest."
            )
        if self.missing:
            yield f"Missing values: {with_counts(self.missing)}."
        yield from describe_left_out(self.left_out)
        if self.strongest:
            yield str(self.strongest)


def describe_unlabelled(n_rows: int) -> list[str]:
    return [f"Left out {counted(n_rows, 'row')} with no label."] if n_rows else []


def describe_left_out(left_out: dict[Hashable, str]) -> list[str]:
    """One sentence for each reason."""
    sentences = []
    for reason in dict.fromkeys(left_out.values()):
        names = [quoted(name) for name, why in left_out.items() if why == reason]
        each = "it" if len(names) == 1 else "each"
        sentences.append(f"Left out {listed(names)}: {each} {reason}.")
    return sentences


def diagnose(
    X: Any,
    y: Any,
    *,
    positive: object = None,
    groups: Any = None,
    time: Any = None,
    keep: Iterable[Hashable] = (),
    categories: Iterable[Hashable] = (),
) -> Diagnosis:
    """Say which worked example a table resembles, and what in it needs care.

    The options are those of `compare`. No model is fitted.
    """
    problem = read_problem(X, y, positive, groups, time, keep, categories)
    return examine(problem, plan_folds(problem, seed=0).split(most_folds=5))


def examine(problem: Problem, splits: list[Split]) -> Diagnosis:
    labels, columns = problem.labels, problem.columns
    sizes = labels.n_majority, labels.n_minority
    ratio = imbalance_ratio(*sizes)
    case = _closest_case(ratio, problem.n_rare_cases)

    n_missing = problem.table.isna().sum().to_dict()
    missing = {name: n_missing[name] for name in columns.used if n_missing[name]}
    categories = {name: int(c.max()) + 1 for name, c in columns.categories.items()}
    dominant = _dominant(columns.numbers)
    first_label = labels.is_positive[~problem.is_repeat][problem.row_codes]
    return Diagnosis(
        case=case,
        positive=labels.positive,
        counts=labels.counts,
        n_majority=labels.n_majority,
        n_minority=labels.n_minority,
        n_rare_cases=problem.n_rare_cases,
        ratio=ratio,
        n_discarded=labels.n_majority - keep_count(*sizes),
        undersampling_loss=undersampling_loss(*sizes),
        n_folds=len(splits),
        largest_k=largest_k(labels.is_positive, splits),
        dominant=dominant,
        categories=categories,
        missing=missing,
        n_repeated=int(problem.is_repeat.sum()),
        n_conflicting=int((first_label != labels.is_positive).sum()),
        left_out=columns.left_out,
        lessons=_lessons_to_read(problem, case, bool(dominant), bool(missing)),
        n_unlabelled=int(np.sum(~labels.is_known)),
        strongest=strongest_feature(columns, labels.is_positive),
    )


def _closest_case(ratio: float, n_rare_cases: int) -> str:
    if n_rare_cases < ENOUGH_FOR_USUAL_K:
        return "E"
    if ratio < MILD_BELOW:
        return "A"
    return "G" if ratio < EXTREME_FROM else "B"


def _lessons_to_read(
    problem: Problem, case: str, needs_scaling: bool, has_missing_values: bool
) -> list[str]:
    columns = problem.columns
    may_leak = (
        problem.is_repeat.any()
        or problem.groups is not None
        or problem.time is not None
        or {DATE, IDENTIFIER, LABEL_COPY, LIKELY_GROUP} & {*columns.left_out.values()}
    )
    is_multiclass = len(problem.labels.counts) > 2
    is_relevant = {
        CASES[case][0]: True,
        "11_choose_the_tool": case == "G" or needs_scaling,
        "12_the_leak": case in "BG",
        "13_thresholds_and_costs": case != "E",
        "15_messy_columns": columns.categories or has_missing_values or is_multiclass,
        "17_leaks_beyond_the_pipeline": may_leak,
    }
    return [lesson for lesson in is_relevant if is_relevant[lesson]]


def _dominant(numbers: dict[Hashable, np.ndarray]) -> list[Hashable]:
    """Columns with a standard deviation far above the median one, largest first."""
    spreads = pd.Series([pd.Series(values).std() for values in numbers.values()])
    spreads = spreads[spreads > 0].sort_values(ascending=False, kind="stable")
    if spreads.empty:
        return []
    typical = spreads.iloc[len(spreads) // 2]
    names = list(numbers)
    return [names[i] for i in spreads.index[spreads >= DOMINANT_SPREAD * typical]]
