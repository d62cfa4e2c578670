"""Sort a table's columns into numbers, categories and columns to leave out."""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from smotelab.advice.tidying import as_numbers, levels_of, respelled
from smotelab.advice.wording import quoted

MOST_LEVELS = 30  # of a categorical feature; rarer levels are merged into one
COPY_AGREEMENT = 0.98  # precision and recall at which a column is a copy of the label
FEWEST_FOR_A_PATTERN = 20  # with fewer values, all of them may differ by chance

IDENTIFIER = "looks like an identifier or free text"
LIKELY_GROUP = (
    "looks like an identifier that repeats (is it a group, such as one patient's "
    "visits? If so, name it as the groups; if not, keep it)"
)
LABEL_COPY = "gives the label away by itself, like a copy of it"
DATE = "holds dates or times (to validate on later rows, name it as the time order)"
CONSTANT = "never varies"
UNUSED = "is not used by your pipeline"

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|key|row)$|^unnamed: 0$)|[a-z]I[dD]$"
)
_GROUP_NAME = re.compile(
    r"(?i)(patient|subject|participant|person|customer|client|user|student|household)"
    r"([\W_]?(number|no|nr|code|name))?"
)
_DATE_TEXT = r"\s*(\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d\d(\d\d)?)([ T]\d.*)?\s*"
_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal"}
_DATE_KINDS = {"datetime64", "datetime", "date", "time", "period"}
_DURATION_KINDS = {"timedelta64", "timedelta"}


@dataclass
class Columns:
    """Usable columns as arrays, by name, and why each other column is left out."""

    numbers: dict[Hashable, np.ndarray] = field(default_factory=dict)  # NaN if missing
    categories: dict[Hashable, np.ndarray] = field(default_factory=dict)  # level codes
    left_out: dict[Hashable, str] = field(default_factory=dict)

    @property
    def used(self) -> dict[Hashable, np.ndarray]:
        return self.numbers | self.categories

    def leave_out(self, name: Hashable, reason: str) -> None:
        self.numbers.pop(name, None)
        self.categories.pop(name, None)
        self.left_out[name] = reason


def sort_columns(
    table: pd.DataFrame,
    is_minority: np.ndarray,
    keep: Collection[Hashable],
    categories: Collection[Hashable],
) -> Columns:
    columns = Columns()
    for name, column in table.items():
        kind = pd.api.types.infer_dtype(column)
        if kind in _DATE_KINDS | _DURATION_KINDS:
            if name in keep:
                raise ValueError(
                    f"Column {quoted(name)} holds dates or times, so to keep it, turn "
                    "it into numbers such as the month or the days elapsed."
                )
            columns.leave_out(name, DATE)
            continue
        if kind in _NUMBER_KINDS and name not in categories:
            values = columns.numbers[name] = as_numbers(column)
            why_unusable = _why_numbers_are_unusable
        else:
            values = columns.categories[name] = as_codes(column)
            why_unusable = _why_levels_are_unusable
        is_trusted = name in keep or name in categories
        if not is_trusted and (reason := why_unusable(column, values)):
            columns.leave_out(name, reason)
    used = columns.used
    suspects = [name for name in table if name in used and name not in keep]
    for name in _label_copies(columns, suspects, is_minority):
        columns.leave_out(name, LABEL_COPY)
    return columns


def _label_copies(
    columns: Columns, suspects: list[Hashable], is_minority: np.ndarray
) -> list[Hashable]:
    """The suspects that predict the label almost perfectly on their own: a leak."""
    if is_minority.sum() < 3:  # any column may separate one or two rows by chance
        return []

    def is_copy(name: Hashable) -> bool:
        if name in columns.numbers:
            return _numbers_predict_label(columns.numbers[name], is_minority)
        return _levels_predict_label(columns.categories[name], is_minority)

    copies = list(filter(is_copy, suspects))
    # If every feature is a measurement that separates the classes, there is no leak:
    # the classes are just far apart.
    far_apart = len(copies) == len(columns.used) and all(
        len(np.unique(columns.numbers.get(name, []))) > 3 for name in copies
    )
    return [] if far_apart else copies


def as_codes(column: pd.Series) -> np.ndarray:
    """An integer for each row's level. "Yes" and " yes" get the same one."""
    return pd.factorize(respelled(column, levels_of(column)))[0]


def _why_numbers_are_unusable(column: pd.Series, values: np.ndarray) -> str | None:
    present = values[~np.isnan(values)]
    if not len(present) or (len(present) == len(values) and np.ptp(present) == 0):
        return CONSTANT
    if len(present) < FEWEST_FOR_A_PATTERN or (present != np.rint(present)).any():
        return None
    n_distinct = len(pd.unique(present))
    if n_distinct >= 0.9 * len(values) and _are_serial_numbers(present, n_distinct):
        return IDENTIFIER
    return _why_name_is_suspect(column, n_distinct)


def _are_serial_numbers(values: np.ndarray, n_distinct: int) -> bool:
    """Whether the values always increase, or repeat far less than chance would give.

    For example, 500 ages between 20 and 80 repeat often, but ids 1 to 500 never do.
    """
    n, n_possible = len(values), np.ptp(values) + 1
    repeats_by_chance = n + n_possible * np.expm1(-n / n_possible)
    repeats_too_little = repeats_by_chance >= max(6, 3 * (n - n_distinct))
    return bool(repeats_too_little or (np.diff(values) > 0).all())


def _why_levels_are_unusable(column: pd.Series, values: np.ndarray) -> str | None:
    n_levels = values.max() + 1
    if n_levels == 1:
        return CONSTANT
    sample = column.dropna().head(1000).astype(str)
    if sample.str.fullmatch(_DATE_TEXT).all():
        return DATE
    if reason := _why_name_is_suspect(column, n_levels):
        return reason
    if n_levels > MOST_LEVELS and column.dtype != "category":
        is_number = pd.to_numeric(sample, errors="coerce").notna()
        if is_number.mean() >= 0.9:
            example = quoted(sample.iloc[is_number.argmin()])
            return f"holds numbers as text, such as {example} (convert it to use it)"
    if n_levels >= max(0.9 * column.count(), FEWEST_FOR_A_PATTERN):
        return IDENTIFIER
    return None


def _why_name_is_suspect(column: pd.Series, n_distinct: int) -> str | None:
    if n_distinct < FEWEST_FOR_A_PATTERN:
        return None
    name = str(column.name).strip()
    if not (_IDENTIFIER_NAME.search(name) or _GROUP_NAME.fullmatch(name)):
        return None
    return IDENTIFIER if n_distinct >= 0.9 * len(column) else LIKELY_GROUP


def _agrees_with_label(flagged: np.ndarray, is_minority: np.ndarray) -> bool:
    hits = np.count_nonzero(flagged & is_minority)
    most = max(np.count_nonzero(flagged), np.count_nonzero(is_minority))
    return bool(hits >= COPY_AGREEMENT * most)


def _levels_predict_label(codes: np.ndarray, is_minority: np.ndarray) -> bool:
    sizes = np.bincount(codes)
    # Levels with one row are ignored: such a level always agrees with that row's label.
    is_rare_level = (np.bincount(codes, is_minority) > sizes / 2) & (sizes > 1)
    return _agrees_with_label(is_rare_level[codes], is_minority)


def _numbers_predict_label(values: np.ndarray, is_minority: np.ndarray) -> bool:
    """Whether one simple rule, such as "is missing" or "is above 7", does."""
    is_missing, rare = np.isnan(values), values[is_minority]
    rules = [is_missing, ~is_missing, values == rare[0]]
    rules.append(values != values[np.argmin(is_minority)])
    # Fewer rare rows could all have a column's highest or lowest values by chance.
    if len(rare) >= 5:
        low, high = np.sort(rare)[[len(rare) // 100, -1 - len(rare) // 100]]
        rules += [values >= low, values <= high]
    return any(_agrees_with_label(rule, is_minority) for rule in rules)
