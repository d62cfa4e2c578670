"""What is known about a flight in time for lesson 27's decisions.

Learners: this file gives away the sources of data leakage in the project.
"""

from functools import cache

import numpy as np
import pandas as pd

from smotelab.datasets.tables import load

NOT_YET_KNOWN = {
    "departure": ["dep_time", "dep_delay", "arr_delay"],
    "tail number": ["tailnum"],
    "weather": ["temperature", "humidity", "wind", "precipitation", "visibility"],
}
# Each is (month, day). On days with bad weather and many cancellations, a model that
# uses leaked columns decides differently without them, so the leak can be detected.
_STORMY_DAYS = [(3, 8), (5, 23), (7, 22), (9, 12)]


@cache
def _recorded() -> pd.DataFrame:
    return load("flights")[0]


def by_day(flights: pd.DataFrame) -> list[pd.DataFrame]:
    return [day for _, day in flights.groupby(["month", "day"])]


def stormy_days() -> list[pd.DataFrame]:
    """A few days of the training set, as they were recorded."""
    days = _recorded().groupby(["month", "day"])
    return [days.get_group(date) for date in _STORMY_DAYS]


def emptied(flights: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """A copy in which these columns are missing in every row, but keep their types."""
    empty = flights[columns].where(np.zeros((len(flights), len(columns)), dtype=bool))
    return flights.assign(**empty)


def like_the_records(mornings: pd.DataFrame) -> pd.DataFrame:
    """Give held-out flights the training set's columns, and number them after it."""
    recorded = _recorded()
    flights = mornings.reindex(columns=recorded.columns)
    flights = flights.astype({"tailnum": recorded["tailnum"].dtype})
    return flights.set_axis(len(recorded) + np.arange(len(flights)))


def rehearsal() -> pd.DataFrame:
    """A trial input for the learner's function: one morning of the training set.

    Its last row has missing values and an unseen destination, as held-out rows can.
    """
    later = [column for columns in NOT_YET_KNOWN.values() for column in columns]
    today = emptied(stormy_days()[-1], later)
    is_ordinary = today.index != today.index[-1]
    for name in today.filter(regex="^night_|^carrier_yesterday"):
        today[name] = today[name].where(is_ordinary)
    today["dest"] = today["dest"].where(is_ordinary, "NEW")
    return like_the_records(today)
