"""The result of `compare`: its tables, its verdict and how it shows itself."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotelab.advice import page
from smotelab.advice.diagnosis import Diagnosis
from smotelab.advice.folds import Split
from smotelab.advice.measures import HEADINGS, best_threshold, shortened
from smotelab.advice.recipe import Recipe
from smotelab.advice.remedies import NOTHING, THRESHOLD, Setup
from smotelab.advice.verdict import RANKING, Evidence, Verdict, judge
from smotelab.advice.wording import listed

JSON_FORMAT = 1


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. docs/your-data.md describes each attribute."""

    diagnosis: Diagnosis
    scores: pd.DataFrame
    predictions: pd.DataFrame
    splits: list[Split]
    method: str
    notes: list[str]
    setup: Setup
    recipe: Recipe

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each measure's mean over the folds, with a row for each remedy."""
        return self.scores.groupby("remedy", sort=False)[list(HEADINGS)].mean()

    def differences(
        self, measure: str = RANKING, baseline: str = NOTHING
    ) -> pd.DataFrame:
        """Each remedy minus the baseline: the mean, and its 95% interval."""
        _require(measure, list(HEADINGS), "measure")
        _require(baseline, self._evidence.remedies, "remedy")
        others = self.table.index.drop(baseline)
        intervals = [self._evidence.difference(r, baseline, measure) for r in others]
        return pd.DataFrame(intervals, index=others, columns=["mean", "low", "high"])

    @property
    def recommended(self) -> str:
        return self._verdict.remedy

    @property
    def verdict(self) -> str:
        return " ".join([self._verdict.headline, *self._verdict.reasons])

    @property
    def better_ranking(self) -> list[str]:
        """The remedies that clearly raise average precision."""
        return self._evidence.winners(RANKING)

    @property
    def better_decisions(self) -> list[str]:
        """The remedies that clearly lower the cost, or raise balanced accuracy."""
        return self._evidence.winners(self.setup.costs.aim)

    @property
    def threshold(self) -> float | None:
        """Where the recommended code cuts, or None if it keeps the model's default."""
        moves = self._verdict.moves_threshold
        return self._tuned_threshold(self.recommended) if moves else None

    @property
    def code(self) -> str:
        return self.recipe.code(self.recommended, self.threshold)

    def code_for(self, remedy: str) -> str:
        """The code of any row in the table."""
        _require(remedy, self._evidence.remedies, "remedy")
        threshold = self._tuned_threshold(remedy) if remedy == THRESHOLD else None
        return self.recipe.code(remedy, threshold)

    def plot(self) -> None:
        """Draw the precision-recall and reliability curves."""
        # matplotlib is slow to load, and the command never needs it.
        from smotelab.plots.comparison import plot_comparison

        plot_comparison(
            self.predictions["actual"],
            self.predictions[self.table.index.drop(THRESHOLD, errors="ignore")],
            self.table,
            title=self._verdict.headline,
            are_risks=self.setup.model.gives_probabilities,
        )

    def to_dict(self) -> dict[str, Any]:
        """Everything but the rows' predictions, ready for JSON."""

        def plain(frame: pd.DataFrame, orient: str = "index") -> Any:
            return json.loads(frame.to_json(orient=orient))  # NaN becomes null

        costs = self.setup.costs
        return {
            "format": JSON_FORMAT,
            "diagnosis": self.diagnosis.to_dict(),
            "recommended": self.recommended,
            "threshold": self.threshold,
            "verdict": self.verdict,
            "better_ranking": self.better_ranking,
            "better_decisions": self.better_decisions,
            "method": self.method,
            "aim": costs.aim,
            "cost_false_positive": costs.false_positive,
            "cost_false_negative": costs.false_negative,
            "table": plain(self.table),
            "differences": {name: plain(self.differences(name)) for name in HEADINGS},
            "scores": plain(self.scores, "records"),
            "notes": self.notes,
            "code": self.code,
        }

    def report(self, file: str, target: str, reading: dict[str, Any]) -> str:
        """The diagnosis and the comparison, with code that starts from a file."""
        options = "".join(f", {name}={value!r}" for name, value in reading.items())
        loading = f"X = read_table({file!r}{options})\ny = X.pop({target!r})"
        imports, _, body = self.code.partition("\n\n")
        code = f"{imports}\nfrom smotelab import read_table\n\n{loading}\n{body}"
        findings, lead = page.as_text(self._findings()), "To build the model:"
        return f"{self.diagnosis}\n\n{findings}\n\n{lead}\n\n{code}"

    def __repr__(self) -> str:
        return page.as_text(self._findings() + self._instructions())

    def _repr_html_(self) -> str:
        return page.as_html(self._findings() + self._instructions())

    def _ipython_display_(self) -> None:
        from IPython.display import display

        def show(blocks: list[page.Block]) -> None:
            text, html = page.as_text(blocks), page.as_html(blocks)
            display({"text/plain": text, "text/html": html}, raw=True)

        show(self._findings())
        self.plot()
        show(self._instructions())

    @cached_property
    def _evidence(self) -> Evidence:
        shares = [
            len(validation) / len(training) for training, validation in self.splits
        ]
        n_validated = np.bincount(self.predictions["actual"]).min()
        n_rare = min(n_validated, self.diagnosis.n_rare_cases)
        aim = self.setup.costs.aim
        return Evidence(self.scores, float(np.mean(shares)), int(n_rare), aim)

    @cached_property
    def _verdict(self) -> Verdict:
        return judge(self._evidence)

    def _tuned_threshold(self, remedy: str) -> float:
        y, score = (self.predictions[name].to_numpy() for name in ("actual", remedy))
        return shortened(best_threshold(y, score, self.setup.costs), score)

    def _findings(self) -> list[page.Block]:
        costs = self.setup.costs
        table = self.table.dropna(axis="columns")
        means = [
            [
                remedy,
                *(self._evidence.figure(value, name) for name, value in row.items()),
            ]
            for remedy, row in table.iterrows()
        ]
        changes = [
            [remedy, self._change(remedy, RANKING), self._change(remedy, costs.aim)]
            for remedy in table.index.drop(NOTHING)
        ]
        headings = [
            f"ranking: {HEADINGS[RANKING]}",
            f"decisions: {HEADINGS[costs.aim]}",
        ]
        false_alarm, miss = (
            f"{float(f'{cost:.4g}'):,.10g}"
            for cost in (costs.false_positive, costs.false_negative)
        )
        assumed = "" if costs.are_given else ", so that both classes weigh the same"
        return [
            page.Paragraph(self._verdict.headline, bold=True),
            page.Paragraph(" ".join(self._verdict.reasons)),
            page.Table(
                ["", *map(HEADINGS.__getitem__, table)], means, self.recommended
            ),
            page.Paragraph(
                f"{self.method} Cost is per 1,000 rows, at {false_alarm} "
                f"for a false alarm and {miss} for a miss{assumed}."
            ),
            page.Table(["change from nothing", *headings], changes, self.recommended),
            page.Paragraph(
                "The 95% intervals allow for overlapping folds and for making "
                f"{len(changes)} comparisons. A star marks a clear gain."
            ),
            page.Bullets(self.notes),
        ]

    def _instructions(self) -> list[page.Block]:
        return [
            page.Paragraph("To build the recommended model from X and y:"),
            page.Code(self.code),
        ]

    def _change(self, remedy: str, measure: str) -> str:
        if (remedy, measure) == (THRESHOLD, RANKING):
            return "the same model"
        interval = self._evidence.difference(remedy, NOTHING, measure)
        mean, low, high = (self._evidence.figure(end, measure, "+") for end in interval)
        star = "* " if self._evidence.beats(remedy, NOTHING, measure) else ""
        return f"{star}{mean} ({low} to {high})"


def _require(name: str, known: list[str], kind: str) -> None:
    if name not in known:
        raise ValueError(
            f"There is no {kind} {name!r}, only {listed(map(repr, known))}."
        )
