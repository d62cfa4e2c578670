"""What the grader sends to a student's process, and the files that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# In a run's folder. Student code can reach SCRATCH alone.
JOB = "job.pickle"
START = "start.txt"  # READY, or why not. It is closed before any student code runs.
JOURNAL = "journal.jsonl"  # what happened. Student code could have written any of it.
SCRATCH = "scratch"

READY = "ready"


@dataclass(frozen=True)
class Question:
    """How to get a report on one answer. It holds inputs, and no expected value."""

    variable: str
    probe: bytes  # pickled
    homes: Sequence[int]  # the cells that seem to define the answer
    from_scratch: bool = False


@dataclass(frozen=True)
class Job:
    cells: Mapping[int, str]  # code, by its place in the notebook, counting from 1
    questions: Sequence[Question]
    seed: int
    # Steps that ended an earlier run, each with the error that now takes its place.
    fatal: dict[str, str] = field(default_factory=dict)
