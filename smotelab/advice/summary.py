"""The text and tables that show a comparison in a notebook or a terminal."""

from typing import TYPE_CHECKING

import pandas as pd

from smotelab.advice import page
from smotelab.advice.aims import HEADINGS, RANKING, DecisionAim
from smotelab.advice.models import MODELS
from smotelab.advice.remedies import NOTHING, THRESHOLD
from smotelab.advice.wording import figure

if TYPE_CHECKING:
    from smotelab.advice.comparison import Comparison


def findings(result: "Comparison", notes: list[str]) -> list[page.Block]:
    """The recommendation, the tables that support it, and then `notes`."""
    aim, measure = result.aim, result.aim.measure
    changes = [
        [remedy, _change(result, remedy, RANKING), _change(result, remedy, measure)]
        for remedy in result.table.index.drop(THRESHOLD)
    ]
    headings = [f"ranking: {HEADINGS[RANKING]}", f"decisions: {HEADINGS[measure]}"]
    tables = [(result.models, result.model_name), (result.table, result.recommended)]
    return [
        page.Paragraph(result.headline, bold=True),
        page.Paragraph(" ".join(result.reasons)),
        page.Bullets(result.choices),
        *(
            _table_of_means(aim, means, chosen)
            for means, chosen in tables
            if len(means) > 1
        ),
        page.Paragraph(
            f"{result.method} Every row but 'nothing' has its own tuned threshold."
        ),
        page.ReportTable(
            [f"change from {THRESHOLD}", *headings], changes, result.recommended
        ),
        page.Paragraph(
            "The 95% intervals allow for overlapping folds and for making "
            f"{len(changes)} comparisons. A star marks a clear gain."
        ),
        page.Bullets(notes),
    ]


def _table_of_means(
    aim: DecisionAim, means: pd.DataFrame, bold_row: str
) -> page.ReportTable:
    # The measures of other aims are left out, so that the table fits a terminal.
    wanted = "flagged" if aim.measure == "recall" else aim.measure
    unwanted = {"balanced_accuracy", "cost", "flagged"} - {wanted}
    means = means.drop(columns=list(unwanted)).dropna(axis="columns")
    rows = [[str(name), *map(figure, row, means)] for name, row in means.iterrows()]
    return page.ReportTable(
        [str(means.index.name), *map(HEADINGS.__getitem__, means)], rows, bold_row
    )


def findings_and_code(result: "Comparison", notes: list[str]) -> list[page.Block]:
    return findings(result, notes) + instructions(result)


def instructions(result: "Comparison") -> list[page.Block]:
    given = "X and y" if result.model_name in MODELS else "X, y and your estimator"
    return [
        page.Paragraph(f"The fitted model is in .model. To build it from {given}:"),
        page.Code(result.code),
    ]


def _change(result: "Comparison", remedy: str, measure: str) -> str:
    if (remedy, measure) == (NOTHING, RANKING):
        return "the same model"
    interval = result.by_remedy.difference(remedy, THRESHOLD, measure)
    mean, low, high = (figure(end, measure, "+") for end in interval)
    star = "* " if remedy in result.clear_gains(THRESHOLD, measure) else ""
    return f"{star}{mean} ({low} to {high})"
