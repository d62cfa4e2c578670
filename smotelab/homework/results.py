"""What grading found, as it is stored between runs."""

from dataclasses import dataclass, field
from typing import Any, Literal

from smotelab.checking import Verdict

Status = Literal["graded", "review", "missing", "unreadable", "unfinished"]


@dataclass(slots=True)
class Result:
    """One student's result, before any override."""

    status: Status = "missing"
    file: str = ""
    digest: str = ""
    upload: list[str] = field(default_factory=list)  # the system, and its id for them
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(
        default_factory=dict
    )  # numbers and letters, as text
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for the instructor

    @classmethod
    def from_plain(cls, stored: dict[str, Any]) -> "Result":
        result = cls(**stored)
        result.verdicts = {
            name: Verdict(**at) for name, at in stored["verdicts"].items()
        }
        return result
