"""The result of `compare`: its tables, its verdict and its model."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotelab.advice import page, summary
from smotelab.advice.aims import HEADINGS, RANKING, shortened
from smotelab.advice.builder import PipelineBuilder
from smotelab.advice.diagnosis import Diagnosis
from smotelab.advice.evidence import Evidence
from smotelab.advice.folds import Split
from smotelab.advice.recommendation import Recommendation
from smotelab.advice.remedies import NOTHING, THRESHOLD
from smotelab.advice.trials import one_thread, score_rows
from smotelab.advice.wording import amount, check_name

JSON_FORMAT = 1


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Recommendation):
    """What `compare` found. docs/your-data.md describes each attribute."""

    diagnosis: Diagnosis
    predictions: pd.DataFrame
    splits: list[Split]
    method: str
    notes: list[str]
    _builder: PipelineBuilder
    _rows: tuple[pd.DataFrame, np.ndarray]  # to fit `model` on, when it is asked for

    @cached_property
    def model(self) -> Any:
        """The recommendation, fitted on all rows. It predicts 1 for a positive row."""
        choice = self.model_name, self.recommended, self.threshold
        with one_thread():
            return self._builder.build(*choice).fit(*self._rows)

    def score(self, X: Any) -> pd.DataFrame:
        """Each new row's `score` from `model`, and whether it is `flagged`."""
        scores = score_rows(self.model, X)
        return pd.DataFrame(
            {"score": scores, "flagged": scores >= self.threshold},
            index=X.index if isinstance(X, pd.DataFrame) else None,
        )

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each measure, for each remedy and fold."""
        folds = pd.concat(self.by_remedy.folds, names=["remedy", "fold"])
        return folds[list(HEADINGS)].reset_index()

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each measure's mean over the folds, with a row for each remedy."""
        return _means(self.by_remedy, "remedy")

    @cached_property
    def models(self) -> pd.DataFrame:
        """The same for each model, with a tuned threshold and no other remedy."""
        return _means(self.by_model, "model")

    def differences(
        self, measure: str = RANKING, baseline: str = NOTHING
    ) -> pd.DataFrame:
        """Each remedy minus the baseline: the mean, and its 95% interval."""
        check_name(measure, list(HEADINGS), "measure")
        check_name(baseline, list(self.table.index), "remedy")
        others = self.table.index.drop(baseline)
        intervals = [self.by_remedy.difference(r, baseline, measure) for r in others]
        return pd.DataFrame(intervals, index=others, columns=["mean", "low", "high"])

    @property
    def verdict(self) -> str:
        return " ".join([self.headline, *self.reasons])

    @cached_property
    def threshold(self) -> float:
        """`model` flags a row whose score is at least this."""
        return self._tuned_threshold(self.recommended)

    @property
    def code(self) -> str:
        return self.code_for(self.recommended)

    def code_for(self, remedy: str) -> str:
        """The code that builds the model with any remedy in `table`."""
        check_name(remedy, list(self.table.index), "remedy")
        threshold = None if remedy == NOTHING else self._tuned_threshold(remedy)
        return self._builder.code(self.model_name, remedy, threshold)

    @property
    def gives_probabilities(self) -> bool:
        return self._builder.gives_probabilities

    def plot(self) -> None:
        """Draw the precision-recall and reliability curves."""
        # matplotlib is slow to load, and the command seldom needs it.
        from smotelab.plots.comparison import plot_comparison

        plot_comparison(
            self.predictions["actual"],
            self.predictions[self.table.index.drop(THRESHOLD)],
            self.table,
            title=self.headline,
            are_probabilities=self.gives_probabilities,
        )

    def to_html(self, title: str = "Can a model help?") -> str:
        """A self-contained page for the data's owner, in plain words."""
        from smotelab.advice.owner_page import render  # it loads matplotlib

        return render(self, title)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the rows' predictions, ready for JSON."""

        def plain(frame: pd.DataFrame, orient: str = "index") -> Any:
            return json.loads(frame.to_json(orient=orient))  # NaN becomes null

        aim = self.aim
        return {
            "format": JSON_FORMAT,
            "diagnosis": self.diagnosis.to_dict(),
            "is_useful": self.is_useful,
            "model": self.model_name,
            "recommended": self.recommended,
            "threshold": self.threshold,
            "verdict": self.verdict,
            "better_ranking": self.better_ranking,
            "better_decisions": self.better_decisions,
            "method": self.method,
            "aim": aim.name,
            "limit": aim.limit if aim.measure == "recall" else None,
            "cost_false_positive": aim.cost_false_positive,
            "cost_false_negative": aim.cost_false_negative,
            "choices": self.choices,
            "expected": plain(self.expected),
            "policies": plain(self.policies),
            "models": plain(self.models),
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
        definition, _, call = self.code.rpartition("\n")
        code = f"from smotelab import read_table\n{definition}\n{loading}\n{call}"
        already_shown = self.diagnosis.facts()
        notes = [note for note in self.notes if note not in already_shown]
        findings = summary.findings(self, notes)
        caption = "To build the model:"
        return f"{self.diagnosis}\n\n{page.as_text(findings)}\n\n{caption}\n\n{code}"

    def __repr__(self) -> str:
        return page.as_text(summary.findings_and_code(self, self.notes))

    def _repr_html_(self) -> str:
        return page.as_html(summary.findings_and_code(self, self.notes))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        def show(blocks: list[page.Block]) -> None:
            text, html = page.as_text(blocks), page.as_html(blocks)
            display({"text/plain": text, "text/html": html}, raw=True)

        show(summary.findings(self, self.notes))
        self.plot()
        show(summary.instructions(self))

    def _tuned_threshold(self, remedy: str) -> float:
        y, score = (self.predictions[name].to_numpy() for name in ("actual", remedy))
        return shortened(self.aim.threshold(y, score), score)

    @property
    def reasons(self) -> list[str]:
        is_flagged = self.predictions[self.recommended] >= self.threshold
        effect = "" if is_flagged.any() else ", which flags no row"
        effect = ", which flags every row" if is_flagged.all() else effect
        threshold = f"The threshold is {amount(self.threshold)}{effect}."
        return [*self._what_to_expect(), threshold, *self.cautions]


def _means(evidence: Evidence, kind: str) -> pd.DataFrame:
    means = {
        name: folds[list(HEADINGS)].mean() for name, folds in evidence.folds.items()
    }
    return pd.DataFrame(means).T.rename_axis(kind)
