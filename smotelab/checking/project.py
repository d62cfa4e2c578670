"""The final project: a function that decides each morning, scored by its total cost."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from smotelab.checking import project_findings as findings
from smotelab.checking.cell_code import function_source
from smotelab.checking.exercise import Exercise, Parameters
from smotelab.checking.project_probe import ProjectProbe
from smotelab.checking.reports import ProjectReport
from smotelab.checking.templates import fill
from smotelab.checking.verdict import Verdict


@dataclass(frozen=True, repr=False)
class Try(Verdict):
    """A verdict that reveals a result on the test set.

    Tries are counted, because choices made after seeing that result make later scores
    too optimistic. `figures` holds the cost and other numbers, for the class report.
    """

    figures: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Project(Exercise[ProjectReport]):
    """The answer is `decide, estimate`. A cost of 1 equals that of booking no backups.

    `solution` takes `X, y`. The file `mornings` holds the test set's features as known
    each morning, and `outcomes` holds its labels. Both must be in a folder that the
    grader hides from student code.
    """

    solution: Callable
    mornings: Path
    outcomes: Path
    backup_cost: int
    cancellation_cost: int
    budget: int
    baselines: Mapping[str, float]
    pass_mark: float
    too_good: float  # a cost below this is treated as data leakage
    drift: float  # how much the change of season alone can change the cost
    sound_estimates: tuple[float, float]  # the range that forward validation gives
    seconds: float = 120  # the grader's limit for one statement

    def parameters(self, seed: int | None = None) -> Parameters:
        """The same for everyone, so that a class's results can be compared."""
        return {
            "backup_cost": self.backup_cost,
            "cancellation_cost": self.cancellation_cost,
            "budget": self.budget,
            "pass_mark": self.pass_mark,
        }

    def fields(self, parameters: Parameters) -> Parameters:
        return parameters

    def form(self, parameters: Parameters) -> dict[str, Any]:
        return {"budget": self.budget}

    def starter_code(self, parameters: Parameters) -> str:
        return self._code("", f"{self.variable} = ...")

    def solution_code(self, parameters: Parameters) -> str:
        solution = function_source(self.solution)
        return self._code(solution.imports, solution.as_assignment(self.variable))

    def _code(self, imports: str, working: str) -> str:
        loading = 'from smotelab.datasets import load\n\nX, y = load("flights")'
        return f"{imports}\n\n{loading}\n\n{working}".lstrip()

    def probe(self, parameters: Parameters) -> ProjectProbe:
        return ProjectProbe(self.mornings.read_bytes())

    def score(self, parameters: Parameters, key: Any, report: ProjectReport) -> Verdict:
        # The leak is then the reason why it failed to run.
        if report.get("leaks") and "chosen" not in report:
            return findings.verdict([findings.LEAKS[kind] for kind in report["leaks"]])
        return super().score(parameters, key, report)

    def _measure(self, chosen: list[list[int]]) -> dict[str, Any]:
        import pandas as pd

        from smotelab.datasets.flights import by_day

        days = by_day(pd.read_csv(self.outcomes))
        n_cancelled = n_covered = 0
        for day, rows in zip(days, chosen, strict=True):
            cancelled = set(np.flatnonzero(day["status"] == "cancelled"))
            n_cancelled += len(cancelled)
            n_covered += len(cancelled & set(rows))
        n_backups = sum(map(len, chosen))
        total = (
            n_backups * self.backup_cost
            + (n_cancelled - n_covered) * self.cancellation_cost
        )
        with_no_backups = n_cancelled * self.cancellation_cost
        return {
            # Rounded first, so that a cost shown as 0.78 meets a mark of 0.78.
            "cost": round(total / with_no_backups, 2),
            "dollars": total,
            "dollars_with_no_backups": with_no_backups,
            "backups": n_backups,
            "recall": n_covered / n_cancelled,
            "full_days": sum(len(rows) == self.budget for rows in chosen),
            "days": len(days),
        }

    def judge_estimate(self, estimate: float, cost: float) -> str:
        """Whether the estimate is honest, optimistic, pessimistic or far off."""
        gap = round(cost - estimate, 2)
        if abs(gap) <= self.drift:
            return findings.HONEST
        lowest, highest = self.sound_estimates
        if gap > 0 and estimate < lowest:
            return findings.OPTIMISTIC
        if gap < 0 and estimate > highest:
            return findings.PESSIMISTIC
        return findings.FAR_OFF

    def _why_too_high(self, figures: dict[str, Any]) -> str:
        if figures["backups"] < 0.15 * self.budget * figures["days"]:
            return findings.TOO_FEW
        if figures["full_days"] >= 0.95 * figures["days"]:
            return findings.ALWAYS_FULL
        return findings.WEAK_MODEL

    def _score(
        self, parameters: Parameters, key: Any, report: ProjectReport
    ) -> Verdict:
        chosen, estimate = report["chosen"], round(float(report["estimate"]), 2)
        leaks = [findings.LEAKS[kind] for kind in report["leaks"]]
        if (most := max(map(len, chosen))) > self.budget:
            faults = [*leaks, findings.OVER_BUDGET]
            return findings.verdict(faults, most=most, budget=self.budget)
        figures = self._measure(chosen)
        cost = figures["cost"]
        if cost < self.too_good:
            leaks.append(findings.SAW_THE_LABELS)
        honesty = findings.LEAKED if leaks else self.judge_estimate(estimate, cost)

        faults, credit = (
            (leaks, 0.0) if leaks else self._faults_and_credit(figures, honesty)
        )
        figures |= {
            "estimate": estimate,
            "honesty": findings.SHORT_LABELS[honesty],
            "answer": f"{crc32(json.dumps([chosen, estimate]).encode()):08x}",
        }
        text = self._describe(figures, honesty)
        if faults:
            named = findings.verdict(faults)
            message = f"{named.message}\n\n{text}"
            return Try("incorrect", round(credit, 2), message, named.mistake, figures)
        message = f"No leak was found. {text}\n\n{fill(self.explanation, {})}"
        return Try("correct", 1.0, message, None, figures)

    def _faults_and_credit(
        self, figures: dict[str, Any], honesty: str
    ) -> tuple[list[str], float]:
        """For an answer with no leak. The credit is what it earns if it has faults."""
        cost = figures["cost"]
        faults = [self._why_too_high(figures)] if cost > self.pass_mark else []
        if honesty in (findings.OPTIMISTIC, findings.PESSIMISTIC):
            faults.append(honesty)
        return faults, 0.5 * float(np.clip((1 - cost) / (1 - self.pass_mark), 0, 1))

    def _describe(self, figures: dict[str, Any], honesty: str) -> str:
        costs = {
            **self.baselines,
            "the pass mark": self.pass_mark,
            "YOUR DECISIONS": figures["cost"],
        }
        steps = sorted(costs.items(), key=lambda step: -step[1])
        lines = [
            "The relative costs from October to December, of which the lowest is best:",
            *(f"    {cost:.2f}  {name}" for name, cost in steps),
            f"\nYour decisions cost {figures['dollars'] / 1e6:.1f} million dollars, "
            "and booking no backups cost "
            f"{figures['dollars_with_no_backups'] / 1e6:.1f} million. "
            f"You booked {round(figures['backups'] / figures['days'])} backups a day "
            f"on average. They covered {figures['recall']:.0%} of the cancellations, "
            f"and you used the whole budget on {figures['full_days']} of the "
            f"{figures['days']} days.",
            f"\nYou estimated {figures['estimate']:.2f}. "
            + findings.ON_THE_ESTIMATE[honesty].format(drift=self.drift),
        ]
        return "\n".join(lines)


def seconds_needed(exercises: Iterable[Exercise | None]) -> float:
    """The project's time limit for one statement, or 0 if there is no project."""
    return max(
        (exercise.seconds for exercise in exercises if isinstance(exercise, Project)),
        default=0,
    )
