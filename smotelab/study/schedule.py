"""When each exercise should be seen again: spaced repetition."""

from collections.abc import Iterable
from typing import NamedTuple

from smotelab.study.journal import SECOND, Event

DAY = 24 * 60 * 60 * SECOND
INTERVALS = [0, 1, 3, 7, 14, 30, 60]  # days, by the number of successes in a row
_EARLY = DAY // 4  # so that a review done at 21:00 is due by 19:00 the next day


class Memory(NamedTuple):
    successes: int  # in a row; 0 after a mistake
    seen: int  # the time of the last try that counted

    @property
    def due(self) -> int:
        return self.seen + INTERVALS[self.successes] * DAY - _EARLY


def memories(events: Iterable[Event]) -> dict[str, Memory]:
    """How well each exercise that was ever tried is known.

    Only the first try in each sitting counts. Later tries have had feedback, or are
    the same cell run again.
    """
    known: dict[str, Memory] = {}
    tried = set()
    for time, name, what, sitting in events:
        if what not in ("right", "wrong", "looked") or (name, sitting) in tried:
            continue
        tried.add((name, sitting))
        before = known.get(name, Memory(0, time))
        if what != "right":
            successes = 0
        elif time >= before.due:
            successes = min(before.successes + 1, len(INTERVALS) - 1)
        else:  # a success before the exercise is due does not lengthen the interval
            successes = before.successes
        known[name] = Memory(successes, time)
    return known


def review_order(known: dict[str, Memory]) -> list[str]:
    """Mistakes first, and then whatever has waited longest past its interval."""
    return sorted(known, key=lambda name: (known[name].successes > 0, known[name].due))
