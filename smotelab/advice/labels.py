"""Turn a column of labels into the positive class and the rest."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotelab.advice.wording import counted, listed, quoted

MOST_CLASSES = 20  # a numeric target with more values than this is a measurement


@dataclass(frozen=True)
class Labels:
    is_positive: np.ndarray
    positive: Any
    spellings: list[Any]  # every way in which the column writes the positive label
    counts: dict[Any, int]  # largest class first

    @property
    def n_minority(self) -> int:
        n_positive = int(self.is_positive.sum())
        return min(n_positive, len(self.is_positive) - n_positive)

    @property
    def n_majority(self) -> int:
        return len(self.is_positive) - self.n_minority

    @property
    def is_minority(self) -> np.ndarray:
        return self.is_positive == (self.is_positive.sum() == self.n_minority)


def meaning(label: object) -> str:
    """What a label says, whatever its letter case, spaces or type.

    >>> meaning(" Yes") == meaning("YES"), meaning("1") == meaning(1.0)
    (True, True)
    """
    text = unicodedata.normalize("NFC", str(label))
    return " ".join(text.casefold().split()).removesuffix(".0")


def read_labels(y: pd.Series, positive: object = None) -> Labels:
    target = "The target" if y.name is None else f"The target {quoted(y.name)}"
    codes, distinct = pd.factorize(y)
    spellings = [v.item() if isinstance(v, np.generic) else v for v in distinct]
    # Missing labels have the code -1, which picks the blank at the end.
    meanings = np.array([*map(meaning, spellings), ""], dtype=object)
    empty = np.flatnonzero((meanings == "")[codes])
    if len(empty):
        raise ValueError(
            f"{target} is empty in {counted(len(empty), 'row')} (the first is data "
            f"row {empty[0] + 1:,}), so fill in the labels or remove those rows."
        )

    names: dict[str, Any] = {}  # a class goes by its commonest spelling
    sizes: dict[str, int] = {}
    rows_per_spelling = np.bincount(codes)
    for code in np.argsort(-rows_per_spelling, kind="stable"):
        name, key = spellings[code], meanings[code]
        names.setdefault(key, name.strip() if isinstance(name, str) else name)
        sizes[key] = sizes.get(key, 0) + int(rows_per_spelling[code])
    counts = {names[k]: sizes[k] for k in sorted(sizes, key=lambda k: (-sizes[k], k))}

    chosen = _choose_positive(counts, positive, target)
    is_chosen = meanings == meaning(chosen)
    return Labels(
        is_positive=is_chosen[codes],
        positive=chosen,
        spellings=[spellings[code] for code in np.flatnonzero(is_chosen)],
        counts=counts,
    )


def _choose_positive(counts: dict[Any, int], positive: object, target: str) -> Any:
    classes = listed(f"{quoted(name)}: {n:,}" for name, n in counts.items())
    if len(counts) == 1:
        raise ValueError(
            f"{target} has only one class ({classes}), so there is nothing to tell "
            "apart."
        )
    if positive is not None:
        for name in counts:
            if name == positive or meaning(name) == meaning(positive):
                return name
        raise ValueError(
            f"{target} has no label {quoted(positive)}, only these ({classes})."
        )
    if len(counts) == 2:
        return list(counts)[-1]
    if all(isinstance(name, int | float) for name in counts) and (
        len(counts) > MOST_CLASSES or any(name % 1 for name in counts)
    ):
        raise ValueError(
            f"{target} looks continuous, with {len(counts):,} different numbers, so "
            "choose a column of class labels or cut this one into two classes."
        )
    raise ValueError(
        f"{target} has {len(counts):,} classes ({classes}), so name the positive "
        "label, the one to find among the rest."
    )
