"""Run and score every attempt that has no result, or whose key has changed."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import asdict, replace

from tqdm import tqdm

from smotelab.checking import Choice
from smotelab.homework.assignment import Assignment
from smotelab.homework.grades import grade_with
from smotelab.homework.intake import cells_of
from smotelab.homework.results import Attempt, Doubt, Result
from smotelab.homework.running.journal import RunLog
from smotelab.homework.running.runner import Runner
from smotelab.homework.scoring import Scorer
from smotelab.homework.submitted_notebook import SubmittedNotebook
from smotelab.homework.tables import format_points

_OTHER_HANDOUT = "You answered another student's question. This is marked on your own."


def waiting(assignment: Assignment, seconds: float) -> list[Attempt]:
    newest_key = max(assignment.rekeyed.values(), default=0)

    def needs_a_run(attempt: Attempt) -> bool:
        result = attempt.result
        return (
            not result
            or attempt.graded < newest_key
            or 0 < result.stopped_after < seconds
        )

    return [
        attempt
        for student in assignment.everyone
        for attempt in assignment.standings[student].attempts
        if not attempt.problem
        and needs_a_run(attempt)
        and cells_of(assignment, attempt) is not None
    ]


def run_all(
    assignment: Assignment,
    attempts: Sequence[Attempt],
    runner: Runner,
    workers: int,
    seconds: float,
) -> None:
    """Run the notebooks in worker threads, and score each in this thread.

    Only twice as many notebooks as workers are loaded at a time, to limit memory.
    """
    scorer, queue = Scorer(assignment), list(attempts)[::-1]
    running: dict[Future, tuple[Attempt, SubmittedNotebook]] = {}
    bar = tqdm(
        total=len(queue), unit="notebook", desc="Grading", leave=False, disable=None
    )
    with bar, ThreadPoolExecutor(workers) as pool:
        try:
            while queue or running:
                while queue and len(running) < 2 * workers:
                    attempt = queue.pop()
                    owner = assignment.everyone[attempt.owner or attempt.student]
                    notebook = SubmittedNotebook(
                        assignment, owner, cells_of(assignment, attempt) or []
                    )
                    job = scorer.job(assignment.everyone[attempt.student], notebook)
                    running[pool.submit(runner.run, job)] = attempt, notebook
                # Without a timeout, Windows would not notice Ctrl-C.
                for future in wait(running, 1, FIRST_COMPLETED).done:
                    attempt, notebook = running.pop(future)
                    run_log = future.result()
                    result = _result(assignment, scorer, attempt, notebook, run_log)
                    result.stopped_after = seconds if run_log.ran_out_of_time else 0
                    _log_result(assignment, attempt, result)
                    bar.update()
        finally:
            runner.stop()


def _result(
    assignment: Assignment,
    scorer: Scorer,
    attempt: Attempt,
    notebook: SubmittedNotebook,
    run_log: RunLog,
) -> Result:
    student = assignment.everyone[attempt.student]
    result = scorer.result(assignment.variants(student), notebook, run_log)
    if not attempt.owner or not result.finished:
        return result
    # This is another student's handout. That may be an accident, so tell the instructor
    # what it would earn on that handout's numbers.
    numbers = assignment.variants(assignment.everyone[attempt.owner])
    other = scorer.result(numbers, notebook, run_log)
    total = grade_with(assignment, student, replace(attempt, result=other)).sum
    result.doubts.append(
        Doubt(f"On that handout's numbers it would earn {format_points(total)}.")
    )
    for item in assignment.items:
        verdict = result.verdicts[item.name]
        if numbers[item.name] != assignment.variants(student)[item.name]:
            # With other numbers, a match with a known mistake is only chance.
            if verdict.status == "incorrect":
                result.verdicts[item.name] = replace(
                    verdict, message=_OTHER_HANDOUT, mistake=None
                )
            if isinstance(item.exercise, Choice) and item.name in result.answers:
                # Keep "B" from "B. Its text", since their B was another option.
                result.answers[item.name] = result.answers[item.name].partition(".")[0]
    return result


def _log_result(assignment: Assignment, attempt: Attempt, new: Result) -> None:
    """Record a result. On a second run, a mark can fall only if its key changed."""
    old = attempt.result
    if old and old.finished:
        rekeyed = {
            name for name, event in assignment.rekeyed.items() if event > attempt.graded
        }
        if not new.finished:
            doubt = Doubt(
                "It did not finish when it was run again, so its earlier marks stand."
            )
            new = replace(
                old, doubts=[*old.doubts, doubt], stopped_after=new.stopped_after
            )
        for name, verdict in old.verdicts.items():
            if name not in rekeyed and new.verdicts[name].score < verdict.score:
                new.verdicts[name] = verdict
                new.answers.pop(name, None)
                if name in old.answers:
                    new.answers[name] = old.answers[name]
    assignment.log(
        "grade",
        "result",
        attempt.student,
        attempt=attempt.id,
        result=asdict(new),
        again=bool(old),
    )
