"""From `ratio`, `percentage` or `sampling_strategy` to a count for each class."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from smotelab.formulas import count_for_percentage, count_for_ratio, keep_count
from smotelab.sampling.base import is_whole
from smotelab.sampling.table import Table, quoted

# imbalanced-learn's words, each with the test of whether it names a class of `size`.
CLASS_WORDS = {
    "auto": lambda size, smallest, largest: True,
    "all": lambda size, smallest, largest: True,
    "minority": lambda size, smallest, largest: size == smallest,
    "majority": lambda size, smallest, largest: size == largest,
    "not minority": lambda size, smallest, largest: size > smallest,
    "not majority": lambda size, smallest, largest: size < largest,
}


def rows_to_add(
    table: Table, ratio: Any, percentage: Any, strategy: Any
) -> dict[int, int]:
    """How many rows each class gains. Classes that gain none are left out."""
    _check_one_amount(strategy, ratio=ratio, percentage=percentage)
    sizes, largest = table.sizes, max(table.sizes)
    smaller = [c for c in _classes_named(table, strategy) if sizes[c] < largest]
    if isinstance(strategy, Mapping):
        targets = _targets(table, strategy, growing=True)
        n_new = {c: target - sizes[c] for c, target in targets.items()}
    elif percentage is not None:
        if _number("percentage", percentage, may_be_zero=True):
            _require_minority(table)
        n_new = {c: count_for_percentage(sizes[c], percentage) for c in smaller}
    else:
        ratio = _ratio(table, ratio, strategy)
        n_new = {c: count_for_ratio(largest, sizes[c], ratio) for c in smaller}
    return {c: count for c, count in n_new.items() if count}


def rows_to_keep(table: Table, ratio: Any, strategy: Any) -> dict[int, int]:
    """How many rows each class keeps. Classes that keep all are left out."""
    _check_one_amount(strategy, ratio=ratio)
    sizes, smallest = table.sizes, min(table.sizes)
    if isinstance(strategy, Mapping):
        n_kept = _targets(table, strategy, growing=False)
    else:
        ratio = _ratio(table, ratio, strategy)
        larger = [c for c in _classes_named(table, strategy) if sizes[c] > smallest]
        n_kept = {c: keep_count(sizes[c], smallest, ratio) for c in larger}
    for class_, count in n_kept.items():
        if count == 0:
            raise ValueError(
                f"{table.name(class_)} would keep none of its {sizes[class_]:,} rows. "
                "Ask to keep at least one."
            )
    return {c: count for c, count in n_kept.items() if count < sizes[c]}


def classes_to_clean(table: Table, strategy: Any) -> list[int]:
    """The classes that may lose rows to a cleaner."""
    if isinstance(strategy, list | tuple | set):
        return sorted({_class_of(table, label) for label in strategy})
    if not isinstance(strategy, str):
        raise ValueError(
            "A cleaner takes no amount: the data decide how many rows go. Its "
            'sampling_strategy says which classes may lose rows: "auto", "all" '
            f"or a list of labels, not {strategy!r}."
        )
    if strategy == "auto":
        # After balancing there is no minority left to protect.
        return _classes_named(table, "not minority") or _classes_named(table, "all")
    return _classes_named(table, strategy)


def _classes_named(table: Table, strategy: Any) -> list[int]:
    """The classes that a word such as "minority" names. A number or dict names all."""
    word = strategy if isinstance(strategy, str) else "all"
    if word not in CLASS_WORDS:
        raise ValueError(
            f"sampling_strategy has no setting {quoted(word)}. "
            f"Its words are {', '.join(map(quoted, CLASS_WORDS))}."
        )
    is_named, sizes = CLASS_WORDS[word], table.sizes
    smallest, largest = min(sizes), max(sizes)
    return [c for c, size in enumerate(sizes) if is_named(size, smallest, largest)]


def _check_one_amount(strategy: Any, **amounts: Any) -> None:
    given = [name for name, amount in amounts.items() if amount is not None]
    if not (isinstance(strategy, str) and strategy == "auto"):
        given.append("sampling_strategy")
    if len(given) > 1:
        raise ValueError(
            f"{' and '.join(given)} each say how much to resample. Give only one."
        )


def _ratio(table: Table, ratio: Any, strategy: Any) -> float:
    """Majority rows for each minority row afterwards, from whichever was given."""
    if ratio is not None:
        return _given_ratio(ratio)
    if isinstance(strategy, str):
        return 1
    minority_per_majority = _number("sampling_strategy", strategy)
    if minority_per_majority > 1:
        _require_minority(table)
    return 1 / minority_per_majority


def _given_ratio(ratio: Any) -> float:
    # imbalanced-learn once called sampling_strategy "ratio". Old tutorials still do.
    is_old_word = isinstance(ratio, str) and ratio in CLASS_WORDS
    if is_old_word or isinstance(ratio, Mapping):
        raise ValueError(
            f"ratio must be a number, but it is {ratio!r}. Old versions of "
            "imbalanced-learn had that setting under this name. "
            f"Write sampling_strategy={ratio!r} instead."
        )
    number = _number("ratio", ratio)
    if number < 1:
        raise ValueError(
            f"ratio={number:g} would make the minority class the majority, because "
            "ratio is the number of majority rows for each minority row. "
            f"For {number:g} minority rows for each majority row, as in old tutorials, "
            f"write sampling_strategy={number:g} or ratio={1 / number:g}."
        )
    return number


def _number(setting: str, value: Any, may_be_zero: bool = False) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if 0 < number < math.inf or (may_be_zero and number == 0):
            return number
    wanted = {
        "ratio": "a number, 1 or more",
        "percentage": "a number, 0 or more",
        "sampling_strategy": '"auto", a dict of class sizes or a number above 0',
    }
    raise ValueError(f"{setting} must be {wanted[setting]}, but it is {value!r}.")


def _require_minority(table: Table) -> None:
    if min(table.sizes) == max(table.sizes):
        raise ValueError(
            f"Every class has {table.sizes[0]:,} rows, so none is the minority. Say "
            "which class to change with sampling_strategy={label: rows afterwards}."
        )


def _targets(table: Table, strategy: Mapping, growing: bool) -> dict[int, int]:
    targets = {}
    for label, target in strategy.items():
        class_ = _class_of(table, label)
        size = table.sizes[class_]
        if not is_whole(target) or target < 0:
            raise ValueError(
                f"{table.name(class_)} needs a whole number of rows in "
                f"sampling_strategy, not {target!r}."
            )
        if target < size if growing else target > size:
            can_only = "add" if growing else "remove"
            raise ValueError(
                f"{table.name(class_)} has {size:,} rows and sampling_strategy asks "
                f"for {target:,} afterwards, but this sampler can only {can_only} rows."
            )
        targets[class_] = int(target)
    return dict(sorted(targets.items()))


def _class_of(table: Table, label: Any) -> int:
    if label not in table.labels:
        raise ValueError(
            f"sampling_strategy names class {quoted(label)}, which is not in y. "
            f"The classes are {', '.join(map(quoted, table.labels[:20]))}."
        )
    return table.labels.index(label)
