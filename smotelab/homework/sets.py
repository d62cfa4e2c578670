"""The ready homework sets."""

from typing import NamedTuple


class HomeworkSet(NamedTuple):
    title: str
    lessons: str
    exercises: list[str]


SETS = {
    "basics": HomeworkSet("Imbalance and SMOTE", "01 to 04", ["write-smote"]),
}
