"""Decide whether a column of text holds numbers, dates, truth values or labels."""

import re
from dataclasses import dataclass

import pandas as pd

from smotelab.files.dates import DATE, to_dates
from smotelab.files.names import usual_spellings
from smotelab.files.numbers import IDENTIFIER, NUMBER, to_numbers

_GAPS = {"na", "n/a", "nan", "<na>", "null", "?", "#n/a"}
# Among labels these may be real answers, but among numbers or dates they are gaps.
GAPS_AMONG_NUMBERS = _GAPS | {"none", "missing", "unknown", "n.a.", "nat", *"-–—."}
_TRUTHS = {"true": True, "false": False}


@dataclass(frozen=True)
class Conventions:
    decimal: str | None
    dot_is_decimal: bool  # what 1.234 means when nothing in the file settles it
    day_first: bool | None
    keep_case: bool


def interpret(cells: pd.Series, conventions: Conventions) -> pd.Series:
    """Give tidy text cells their type. The index holds each cell's row in the file."""
    texts = cells.dropna().drop_duplicates()
    lowered = texts.str.lower()
    values = texts[~lowered.isin(GAPS_AMONG_NUMBERS)]
    if values.empty and lowered.isin(_GAPS).all():
        return pd.Series(float("nan"), index=cells.index)
    if lowered.isin(_TRUTHS).all() and not cells.hasnans:
        values, meanings = texts, lowered.map(_TRUTHS)
    elif _holds(NUMBER, "numbers", values, cells):
        if any(map(IDENTIFIER.fullmatch, values)):
            return cells.where(cells.isin(values))
        meanings = to_numbers(values, conventions.decimal, conventions.dot_is_decimal)
    elif _holds(DATE, "dates", values, cells):
        meanings = to_dates(values, conventions.day_first)
    else:
        labels = cells.mask(cells.isin(texts[lowered.isin(_GAPS)]))
        if conventions.keep_case or lowered.is_unique:
            return labels
        usual = usual_spellings(labels.value_counts(sort=False))
        return labels.mask(labels.isin(usual), labels.map(usual))
    return cells.map(meanings.set_axis(values))


def _holds(
    form: re.Pattern[str], kind: str, values: pd.Series, cells: pd.Series
) -> bool:
    """Whether every value has this form. A few slips among many are an error, since
    they would quietly turn a measurement into hundreds of categories."""
    strays = {}
    for row, value in values.items():
        if not form.fullmatch(value):
            strays[row] = value
            if len(strays) > 5:
                return False
    if not strays:
        return not values.empty
    if len(values) >= 10 * len(strays) and cells.isin(strays.values()).mean() <= 0.1:
        row, value = next(iter(strays.items()))
        raise ValueError(
            f"row {row} has {value[:40]!r} among {kind}; correct it or leave it empty."
        )
    return False
