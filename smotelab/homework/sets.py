"""The ready homework sets."""

from typing import NamedTuple


class HomeworkSet(NamedTuple):
    title: str
    lessons: str
    exercises: list[str]


SETS = {
    "basics": HomeworkSet(
        "Imbalance and SMOTE",
        "01 to 04",
        [
            "read-the-matrix",
            "tested-on-a-balanced-mix",
            "write-recall-then-precision",
            "loss-at-the-library",
            "perfect-on-its-own-rows",
            "one-new-point",
            "where-points-land",
            "write-smote",
            "percentage-for-a-ratio",
        ],
    ),
}
