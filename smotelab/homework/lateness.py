"""The late policy. Only days that are certainly late are penalised."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from smotelab.homework.results import Attempt


def read_time(text: str) -> datetime:
    """Parse a local time. A date alone, such as 2027-01-31, means 23:59:59."""
    with suppress(ValueError):
        time = datetime.fromisoformat(text.strip())
        if len(text.strip()) <= len("2027-01-31"):
            time = time.replace(hour=23, minute=59, second=59)
        return time.astimezone()
    raise ValueError(
        f'{text!r} is not a date. Write 2027-01-31, or "2027-01-31 17:00".'
    )


def format_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


class Lateness(NamedTuple):
    days: int = 0  # the days that are certainly late
    percent: float = 0
    is_unsure: bool = False  # whether the true penalty may be larger


class Policy(NamedTuple):
    """With 10 per day and 30 at most, 25 hours late costs 20%, and a week 30%."""

    due: datetime
    per_day: float  # percent of the marks earned, for each day that has begun
    most: float

    @classmethod
    def from_plain(cls, stored: dict[str, Any]) -> "Policy":
        return cls(
            datetime.fromisoformat(stored["time"]), stored["per_day"], stored["most"]
        )

    def _percent(self, days: int) -> float:
        return min(days * self.per_day, self.most)

    def lateness(self, attempt: Attempt, extension: datetime | None) -> Lateness:
        due = extension or self.due
        latest = attempt.handed_in or attempt.received
        most_days = max(0, math.ceil((latest - due) / timedelta(days=1)))
        # Canvas says whether a file was late by its own date, but not how late.
        was_late = attempt.upload.late if attempt.upload else None
        if attempt.handed_in:
            least_days = most_days
        elif was_late is False:
            least_days = most_days = 0
        else:
            least_days = min(most_days, int(bool(was_late) and not extension))
        percent = self._percent(least_days)
        return Lateness(least_days, percent, self._percent(most_days) > percent)
