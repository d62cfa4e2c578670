"""Sort a table's columns into numbers, categories and those best left out."""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from smotelab.advice.wording import quoted

MOST_LEVELS = 30  # of a category; the rarer ones share the last
COPY_AGREEMENT = 0.98  # both precision and recall, from one column alone
FEWEST_FOR_A_PATTERN = 20  # rows; in fewer, any column may be distinct by chance

IDENTIFIER = "looks like an identifier or free text"
REPEATED_IDENTIFIER = (
    "looks like an identifier that repeats (if rows that share it belong together, "
    "name it as the groups)"
)
LABEL_COPY = "gives the label away by itself, like a copy of it"
DATE = "holds dates or times (to validate on later rows, name it as the time order)"
CONSTANT = "never varies"

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|key|row)$|^unnamed: 0$)|[a-z]I[dD]$"
)
_DATE_TEXT = r"\s*(\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d\d(\d\d)?)([ T]\d.*)?\s*"
_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}
_DATE_KINDS = {"datetime64", "datetime", "date", "time", "period"}
_DURATION_KINDS = {"timedelta64", "timedelta"}


@dataclass
class Columns:
    """Usable columns as arrays, by name, and the reason for leaving out each other."""

    numbers: dict[Hashable, np.ndarray] = field(default_factory=dict)  # NaN if missing
    categories: dict[Hashable, np.ndarray] = field(default_factory=dict)  # level codes
    left_out: dict[Hashable, str] = field(default_factory=dict)

    @property
    def used(self) -> dict[Hashable, np.ndarray]:
        return self.numbers | self.categories


def sort_columns(
    table: pd.DataFrame, is_minority: np.ndarray, keep: Collection[Hashable]
) -> Columns:
    columns, copies = Columns(), []
    can_spot_copies = is_minority.sum() >= 3  # any column may single out a row or two
    for name, column in table.items():
        kind = pd.api.types.infer_dtype(column)
        is_number = kind in _NUMBER_KINDS and kind != "boolean"
        values = _as_numbers(column) if is_number else _as_codes(column)
        if kind in _DATE_KINDS | _DURATION_KINDS:
            if name in keep:
                raise ValueError(
                    f"Column {quoted(name)} holds dates or times, so to keep it, turn "
                    "it into numbers such as the month or the days elapsed."
                )
            columns.left_out[name] = DATE
            continue
        if name not in keep:
            objection = _object_to_numbers if is_number else _object_to_levels
            if reason := objection(column, values):
                columns.left_out[name] = reason
                continue
            gives_away = _a_cut_gives_away if is_number else _levels_give_away
            if can_spot_copies and gives_away(values, is_minority):
                copies.append(name)
        (columns.numbers if is_number else columns.categories)[name] = values

    # When every measurement tells the classes apart, they are simply far apart.
    far_apart = len(copies) == len(columns.used) and all(
        len(np.unique(columns.numbers.get(name, []))) > 3 for name in copies
    )
    for name in [] if far_apart else copies:
        (columns.numbers if name in columns.numbers else columns.categories).pop(name)
        columns.left_out[name] = LABEL_COPY
    return columns


def _as_numbers(column: pd.Series) -> np.ndarray:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    infinite = np.flatnonzero(np.isinf(values))
    if len(infinite):
        raise ValueError(
            f"Column {quoted(column.name)} is infinite in data row "
            f"{infinite[0] + 1:,}, so replace that with a number or leave it empty."
        )
    return values


def _as_codes(column: pd.Series) -> np.ndarray:
    """Number the levels in scikit-learn's order: sorted, with missing last."""
    if column.dtype == object:
        column = column.map(str, na_action="ignore")
    codes, levels = pd.factorize(column)
    levels = np.asarray(levels)
    if pd.api.types.infer_dtype(levels).startswith("mixed"):
        levels = levels.astype(str)
    ranks = np.argsort(np.argsort(levels))
    return np.append(ranks, len(levels))[codes]


def _object_to_numbers(column: pd.Series, values: np.ndarray) -> str | None:
    present = values[~np.isnan(values)]
    if not len(present) or (len(present) == len(values) and np.ptp(present) == 0):
        return CONSTANT
    if len(present) < FEWEST_FOR_A_PATTERN or (present != np.rint(present)).any():
        return None
    distinct = pd.unique(present)
    # Whole-number amounts can all differ too, but they neither count up nor are dense.
    counts_rows = np.ptp(distinct) < 1.1 * len(distinct) or (np.diff(present) > 0).all()
    if counts_rows and len(distinct) >= 0.9 * len(values):
        return IDENTIFIER
    return _object_to_name(column, len(distinct))


def _object_to_levels(column: pd.Series, codes: np.ndarray) -> str | None:
    n_levels = codes.max() + 1
    if n_levels == 1:
        return CONSTANT
    sample = column.dropna().head(1000).astype(str)
    if sample.str.fullmatch(_DATE_TEXT).all():
        return DATE
    if reason := _object_to_name(column, n_levels):
        return reason
    if n_levels > MOST_LEVELS and column.dtype != "category":
        is_number = pd.to_numeric(sample, errors="coerce").notna()
        if is_number.mean() >= 0.9:
            example = quoted(sample.iloc[is_number.argmin()])
            return f"holds numbers as text, such as {example} (convert it to use it)"
    if n_levels >= max(0.9 * column.count(), FEWEST_FOR_A_PATTERN):
        return IDENTIFIER
    return None


def _object_to_name(column: pd.Series, n_distinct: int) -> str | None:
    if n_distinct < FEWEST_FOR_A_PATTERN:
        return None
    if not _IDENTIFIER_NAME.search(str(column.name).strip()):
        return None
    return IDENTIFIER if n_distinct >= 0.9 * len(column) else REPEATED_IDENTIFIER


def _matches(flagged: np.ndarray, is_minority: np.ndarray) -> bool:
    hits = np.count_nonzero(flagged & is_minority)
    most = max(np.count_nonzero(flagged), np.count_nonzero(is_minority))
    return bool(hits >= COPY_AGREEMENT * most)


def _levels_give_away(codes: np.ndarray, is_minority: np.ndarray) -> bool:
    sizes = np.bincount(codes)
    # A level seen once matches its own row's label whatever the column means.
    is_rare_level = (np.bincount(codes, is_minority) > sizes / 2) & (sizes > 1)
    return _matches(is_rare_level[codes], is_minority)


def _a_cut_gives_away(values: np.ndarray, is_minority: np.ndarray) -> bool:
    is_missing, rare = np.isnan(values), values[is_minority]
    guesses = [is_missing, ~is_missing, values == rare[0]]
    guesses.append(values != values[np.argmin(is_minority)])
    # With fewer rare rows, some column may hold them all at one end by chance.
    if len(rare) >= 5:
        low, high = np.sort(rare)[[len(rare) // 100, -1 - len(rare) // 100]]
        guesses += [values >= low, values <= high]
    return any(_matches(guess, is_minority) for guess in guesses)
