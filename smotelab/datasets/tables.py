"""Six small tables from the UCI Machine Learning Repository, and the flights."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

_DATA = Path(__file__).parent / "data"


class _Task(NamedTuple):
    label: str
    rare_class: str
    not_features: tuple[str, ...] = ()


_TASKS = {
    "german": _Task("risk", "bad"),
    "hypothyroid": _Task("diagnosis", "hypothyroid"),
    "satimage": _Task("ground", "damp grey soil"),
    "yeast": _Task("site", "membrane (uncleaved signal)", ("protein",)),
    "abalone": _Task("age_group", "old", ("rings",)),
    "vowel": _Task("vowel", "heed", ("speaker", "sex")),
    "flights": _Task("status", "cancelled"),
}
# The small tables only. A loop over NAMES would take minutes if it had the flights.
NAMES = tuple(name for name in _TASKS if name != "flights")


def path(name: str) -> Path:
    """Where the table's CSV file is."""
    if name not in _TASKS:
        raise ValueError(
            f"There is no table {name!r}. Choose from {', '.join(_TASKS)}. For a "
            f"file of your own, give read_table its name, {name!r}, without path()."
        )
    return _DATA / (f"{name}.csv" if name in NAMES else f"{name}.csv.xz")


def table(name: str) -> pd.DataFrame:
    """The whole table. Its last column holds the classes, in words."""
    return pd.read_csv(path(name))


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The features X, and labels y that are 1 for the rare class and 0 otherwise.

    >>> X, y = load("german")
    >>> X.shape, int(y.sum())
    ((1000, 20), 300)
    """
    rows = table(name)
    label, rare_class, not_features = _TASKS[name]
    X = rows.drop(columns=[label, *not_features])
    return X, (rows[label] == rare_class).astype("int64")


def credit(name: str) -> str:
    """Who made the table, its licence, and what this course changed in it."""
    credits = path(name).with_name("CREDITS.txt").read_text(encoding="utf-8")
    return credits.split(f"## {name}\n")[1].split("\n## ")[0].strip()
