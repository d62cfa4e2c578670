"""Decide whether a column of text holds numbers, dates, truth values or labels."""

import re
from dataclasses import dataclass

import pandas as pd

from smotelab.files.dates import DATE, to_dates
from smotelab.files.names import usual_spellings
from smotelab.files.numbers import IDENTIFIER, NUMBER, to_numbers

_GAPS = {
    "na",
    "n/a",
    "nan",
    "<na>",
    "null",
    "?",
    "#n/a",
    "#div/0!",
    "#value!",
    "#ref!",
    "#num!",
    "#name?",
    "#null!",
}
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
    elif _holds(NUMBER, "numbers", bare := _without_unit(values), cells):
        if any(map(IDENTIFIER.fullmatch, bare)):
            return cells.where(cells.isin(values))
        meanings = to_numbers(bare, conventions.decimal, conventions.dot_is_decimal)
    elif _holds(DATE, "dates", values, cells):
        meanings = to_dates(values, conventions.day_first)
    else:
        labels = cells.mask(cells.isin(texts[lowered.isin(_GAPS)]))
        if conventions.keep_case:
            return labels
        usual = usual_spellings(labels.value_counts(sort=False))
        return labels.mask(labels.isin(usual), labels.map(usual)) if usual else labels
    return cells.map(meanings.set_axis(values))


def _without_unit(values: pd.Series) -> pd.Series:
    """Turn 12 kg into 12, if every value ends in that same word."""
    unit = re.search(r" [^\d\s%]+$", values.iloc[0]) if len(values) > 1 else None
    if unit and values.str.endswith(unit[0]).all():
        return values.str.removesuffix(unit[0])
    return values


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
    n_slips = cells.isin(strays.values()).sum()
    few = len(values) >= 10 * len(strays) and n_slips <= len(cells) / 10
    if few or (n_slips == 1 and len(values) >= 5):
        row, value = next(iter(strays.items()))
        raise ValueError(
            f"row {row} has {value[:40]!r} among {kind}; correct it or leave it empty."
        )
    return False
