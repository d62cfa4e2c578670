"""`smotelab adjust`: the instructor's decisions about a question or a student.

Each public function is one action, and takes that action's command-line arguments. For
example, `smotelab adjust DIR extend ada 2027-01-31` calls `extend(assignment,
student="ada", date="2027-01-31")`.
"""

from collections.abc import Callable
from pathlib import Path

from smotelab.checking import Choice
from smotelab.equal_names import name_key
from smotelab.homework.assignment import Assignment
from smotelab.homework.grades import grade_of
from smotelab.homework.grading import summary
from smotelab.homework.intake import unmatched_files
from smotelab.homework.lateness import read_time
from smotelab.homework.overrides import part_named, student_named
from smotelab.homework.publishing import changing
from smotelab.homework.results import Attempt
from smotelab.homework.roster import Directory
from smotelab.homework.tables import read_points

_SOURCE = "adjust"


def _id(assignment: Assignment, typed: str) -> str:
    return student_named(Directory(assignment.everyone.values()), typed).id


def _contains(name: str, typed: str) -> bool:
    return name_key(typed) in name_key(name)


def _percent(text: str, what: str) -> float:
    if (percent := read_points(text.removesuffix("%"), what)) > 100:
        raise ValueError(f"In {what}, {text} is more than 100%.")
    if 0 < percent <= 1 and not text.endswith("%"):
        raise ValueError(f"Is {text} a share or a percentage? Write it with a % sign.")
    return percent


def points(assignment: Assignment, exercise: str, points: str) -> None:
    name, worth = part_named(assignment, exercise), read_points(points, "POINTS")
    if not worth and not any(
        value for other, value in assignment.points.items() if other != name
    ):
        raise ValueError(f"{name} is the last question. Excuse the students instead.")
    assignment.log(_SOURCE, "points", "", name, points=worth)


def drop(assignment: Assignment, exercise: str) -> None:
    points(assignment, exercise, "0")


def credit(assignment: Assignment, exercise: str, mistake: str, percent: str) -> None:
    name = part_named(assignment, exercise)
    [defined] = [item.exercise for item in assignment.items if item.name == name]
    if isinstance(defined, Choice):
        known = list(map(defined.mistake_name, defined.wrong))
    else:
        known = [known.name for known in getattr(defined, "mistakes", [])]
    fitting = [text for text in known if text == mistake] or [
        text for text in known if _contains(text, mistake)
    ]
    if len(fitting) != 1:
        listed = "".join(f"\n  {text}" for text in fitting or known)
        raise ValueError(f"Give words from just one of the mistakes of {name}:{listed}")
    share = _percent(percent, "PERCENT") / 100
    assignment.log(_SOURCE, "credit", "", name, mistake=fitting[0], share=share)


def due(
    assignment: Assignment, date: str, per_day: str | None, most: str | None
) -> None:
    if date.lower() == "none":
        assignment.log(_SOURCE, "due")
        return
    if per_day is None:
        raise ValueError("Say what each day late costs, in percent: --per-day 10")
    assignment.log(
        _SOURCE,
        "due",
        time=read_time(date).isoformat(),
        per_day=_percent(per_day, "--per-day"),
        most=_percent(most or "100", "--most"),
    )


def extend(assignment: Assignment, student: str, date: str) -> None:
    if date.lower() == "none":
        assignment.log(_SOURCE, "extend", _id(assignment, student))
        return
    time = read_time(date)
    if assignment.policy and time < assignment.policy.due:
        raise ValueError(f"{date} is before the date on which the homework is due.")
    assignment.log(_SOURCE, "extend", _id(assignment, student), time=time.isoformat())


def _attempts_named(attempts: list[Attempt], file: str, whose: str) -> list[Attempt]:
    if found := [attempt for attempt in attempts if _contains(attempt.path, file)]:
        return found
    if not attempts:
        raise ValueError(f"There is no file {whose}.")
    paths = ", ".join(repr(attempt.path) for attempt in attempts)
    raise ValueError(f"No file {whose} has {file!r} in its name. There are: {paths}.")


def handed_in(
    assignment: Assignment, student: str, date: str, file: str | None
) -> None:
    student = _id(assignment, student)
    grade = grade_of(assignment, assignment.everyone[student])
    attempt = _attempts_named(grade.standing.attempts, file or "", f"of {student}")[-1]
    if not file and grade.attempt:
        attempt = grade.attempt
    time = read_time(date).isoformat()
    assignment.log(_SOURCE, "handed-in", student, attempt=attempt.id, time=time)


def withdraw(assignment: Assignment, student: str, file: str) -> None:
    student = _id(assignment, student)
    attempt = _attempts_named(
        assignment.standings[student].attempts, file, f"of {student}"
    )[-1]
    assignment.log(_SOURCE, "withdraw", student, attempt=attempt.id)


def ignore(assignment: Assignment, file: str) -> None:
    for attempt in _attempts_named(
        unmatched_files(assignment), file, "without a student"
    ):
        assignment.log(_SOURCE, "withdraw", attempt=attempt.id)


def excuse(assignment: Assignment, student: str) -> None:
    assignment.log(_SOURCE, "excuse", _id(assignment, student))


def remove(assignment: Assignment, student: str) -> None:
    assignment.log(_SOURCE, "remove", _id(assignment, student))


def restore(assignment: Assignment, student: str) -> None:
    student = _id(assignment, student)
    assignment.log(_SOURCE, "restore", student)
    for attempt in list(assignment.standings[student].withdrawn):
        assignment.log(_SOURCE, "reinstate", student, attempt=attempt.id)


def reviewed(assignment: Assignment, student: str) -> None:
    grade = grade_of(assignment, assignment.everyone[_id(assignment, student)])
    assignment.log(_SOURCE, "reviewed", grade.student.id, reasons=grade.reasons)


def adjust(folder: Path, action: Callable[..., None], **words: str | None) -> str:
    """Carry out one of the actions above, and return a summary to print."""
    with changing(folder) as command:
        action(command.assignment, **words)
    return summary(command)
