"""Format names and numbers for use in a sentence."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

_IN_WORDS = {
    "linear": "the linear model",
    "forest": "the forest",
    "network": "the neural network",
    "average": "the average of two models",
    "average_precision": "average precision",
    "balanced_accuracy": "balanced accuracy",
    "cost": "the cost per 1,000 rows",
    "flagged": "the share flagged",
}


def in_words(model_or_measure: str) -> str:
    return _IN_WORDS.get(model_or_measure, model_or_measure)


def figure(value: float, measure: str, sign: str = "") -> str:
    """Three decimals, or fewer for costs in the tens and hundreds."""
    decimals = 3
    if measure == "cost" and abs(value) >= 1:
        decimals = 1 if abs(value) < 1000 else 0
    return f"{value:{sign}z,.{decimals}f}"


def quoted(name: object) -> str:
    """A name as Python would write it, with control characters escaped."""
    if not isinstance(name, str):
        return str(name)
    return repr(str(name) if len(name) <= 60 else name[:57] + "...")


def listed(words: Iterable[str], most: int = 8) -> str:
    """Join words as a sentence does, and count those that do not fit.

    >>> listed(["a", "b", "c"]), listed(["a", "b", "c"], most=1)
    ('a, b and c', 'a and 2 more')
    """
    items = list(words)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def check_name(name: str, known: Sequence[str], kind: str) -> None:
    """Refuse an unknown name, with a message that lists the known ones."""
    if name not in known:
        raise ValueError(
            f"There is no {kind} {name!r}, only {listed(map(repr, known))}."
        )


def amount(value: float) -> str:
    """Four significant figures, and never an exponent.

    >>> amount(2_500_000), amount(19.666), amount(0.00001)
    ('2,500,000', '19.67', '0.00001')
    """
    return f"{Decimal(f'{value:.4g}'):,f}"
