"""The next step on the learner's route.

A route is a list of *stops*: lesson numbers, such as "03", and names of exams.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from smotelab.checking import Exercise, Workbook
from smotelab.study import journal
from smotelab.study.folder import FIRST_LESSON, REVIEW_PAGE, Link
from smotelab.study.journal import Event
from smotelab.workbook import WORKBOOKS
from smotelab.workbook.exams import EXAMS, SHORTER_ROUTES, WITHOUT_WORKBOOKS

_WORKBOOK_NUMBERED = {workbook.number: workbook for workbook in WORKBOOKS}
_STOP_OF = {
    exercise.name: workbook.number
    for workbook in WORKBOOKS
    for exercise in workbook.exercises
}


def _every_stop() -> list[str]:
    """Every lesson, and each exam straight after the last lesson that it covers."""
    stops = ["00"]
    for number in _WORKBOOK_NUMBERED:
        stops.append(number)
        stops += [name for name, exam in EXAMS.items() if exam.last_lesson == number]
    return stops


ROUTES = {"full": _every_stop(), **SHORTER_ROUTES}


def lesson_link(number: str) -> Link:
    if number not in _WORKBOOK_NUMBERED:
        return Link("lesson 00, Start here", FIRST_LESSON)
    workbook = _WORKBOOK_NUMBERED[number]
    return Link(
        f"lesson {number}, {workbook.title}", f"notebooks/{workbook.lesson}.ipynb"
    )


def exercise_link(workbook: Workbook, exercise: Exercise) -> Link:
    position = 1 + workbook.exercises.index(exercise)
    return Link(
        f"workbook {workbook.number}, exercise {position}: {exercise.heading}",
        f"exercises/{workbook.lesson}.ipynb",
        f"{exercise.name}-question",
    )


def lessons_run(folder: Path) -> Iterator[Event]:
    """How far each lesson in the folder was run, as its saved notebook shows."""
    for number in ("00", *_WORKBOOK_NUMBERED):
        path = folder / lesson_link(number).path
        with suppress(OSError, ValueError, LookupError, TypeError):
            notebook = json.loads(path.read_bytes())
            about = notebook["metadata"]
            code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
            was_run = [bool(cell["execution_count"]) for cell in code if cell["source"]]
            if "smotelab" not in about:
                # Release 0.1.0's lessons were handed out already run. But Jupyter adds
                # "version" when it saves, which shows that the learner opened this one.
                if "version" in about["language_info"]:
                    yield Event(journal.changed_at(path), number, "begun")
            elif any(was_run):
                what = "finished" if was_run[-1] else "begun"
                yield Event(path.stat().st_mtime_ns, number, what)


def solved_in(events: Sequence[Event]) -> frozenset[str]:
    """The exercises that were answered correctly, other than in an exam."""
    return frozenset(
        event.subject
        for event in events
        if event.what == "right" and not event.sitting.startswith("exam")
    )


def chosen_route(events: Sequence[Event]) -> str:
    chosen = [event.subject for event in events if event.what == "chosen"]
    return chosen[-1] if chosen and chosen[-1] in ROUTES else "full"


def _latest_stop(events: Sequence[Event]) -> int:
    """Where the learner last worked, as an index into the full route."""
    stops, visits = ROUTES["full"], []
    for event in events:
        if event.what in ("begun", "finished") and event.subject in stops:
            visits.append((event.time, stops.index(event.subject)))
        elif event.sitting == journal.WORKBOOK and event.subject in _STOP_OF:
            visits.append((event.time, stops.index(_STOP_OF[event.subject])))
    # People go back to lesson 00 to look something up, not to start again.
    _, index = max((visit for visit in visits if visit[1]), default=(0, 0))
    return index


def next_step(events: Sequence[Event], open_exams: dict[str, Link]) -> Link | None:
    """The first unfinished step after the latest work, or else one that was skipped.

    None if the whole route is finished.
    """
    stops, route = ROUTES["full"], ROUTES[chosen_route(events)]
    here = _latest_stop(events)
    finished = {event.subject for event in events if event.what == "finished"}
    solved = solved_in(events)
    begun = {_STOP_OF.get(e.subject) for e in events if e.sitting == journal.WORKBOOK}

    for stop in [*stops[here:], *stops[:here]]:
        if stop not in route and stop != stops[here]:
            continue
        if stop in EXAMS:
            if stop in open_exams and (stop == stops[here] or stop not in finished):
                return open_exams[stop]
            if stop not in finished:
                return Link(
                    f"the exam: {EXAMS[stop].title}", REVIEW_PAGE, f"{stop}-title"
                )
        elif stop not in _WORKBOOK_NUMBERED:
            if stop not in finished and not here:
                return lesson_link(stop)
        elif stop not in finished | begun:
            return lesson_link(stop)
        elif stop in begun or chosen_route(events) not in WITHOUT_WORKBOOKS:
            workbook = _WORKBOOK_NUMBERED[stop]
            for exercise in workbook.exercises:
                if exercise.name not in solved and not exercise.optional:
                    return exercise_link(workbook, exercise)
    return None
