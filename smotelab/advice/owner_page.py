"""One self-contained page about a comparison, for the person who owns the data."""

from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from scipy.stats import binomtest

from smotelab.advice import page, summary
from smotelab.advice.recommendation import THE_MODEL
from smotelab.advice.wording import amount, figure
from smotelab.plots import comparison as draw
from smotelab.plots.style import collected

if TYPE_CHECKING:
    from smotelab.advice.comparison import Comparison


def render(result: "Comparison", title: str) -> str:
    actual, scores = (
        result.predictions[name] for name in ("actual", result.recommended)
    )
    with collected() as pictures:
        draw.found_by_effort(actual, scores, result.threshold)
        if result.gives_probabilities:
            draw.calibration(actual, scores)

    with_model = result.policies.loc[THE_MODEL]
    n_positive = int(actual.sum())
    for_analyst = summary.findings_and_code(result, notes=[])  # the page lists them
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {
        "whole": "{:,.0f}".format,
        "percent": "{:.0%}".format,
        "amount": amount,
        "figure": figure,
    }
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        title=title,
        result=result,
        label=result.diagnosis.positive,
        with_model=with_model,
        n_positive=n_positive,
        recall=binomtest(int(with_model["found"]), n_positive).proportion_ci(),
        pictures=pictures,
        for_analyst=page.as_html(for_analyst),
    )
