"""Run and score a class's notebooks, and settle on one result for each student."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tqdm import tqdm

from smotelab.homework.assignment import Assignment
from smotelab.homework.gradebook import grade_of
from smotelab.homework.matching import Bundle, Entry
from smotelab.homework.results import Result
from smotelab.homework.roster import Student
from smotelab.homework.running.runner import Runner
from smotelab.homework.scoring import Scorer
from smotelab.homework.tables import spell_points


def run_all(
    assignment: Assignment, bundles: Sequence[Bundle], runner: Runner, workers: int
) -> dict[str, Result]:
    """Threads wait on the runs, and this one scores. Few notebooks are held at once."""
    scorer = Scorer(assignment)
    attempts: dict[str, dict[str, Result]] = defaultdict(dict)
    queue = [(at.student, entry) for at in bundles for entry in at.notebooks][::-1]
    running: dict[Future, tuple] = {}
    bar = tqdm(total=len(queue), unit="notebook", desc="Grading", leave=False)
    with bar, ThreadPoolExecutor(workers) as pool:
        try:
            while queue or running:
                while queue and len(running) < 2 * workers:
                    student, entry = queue.pop()
                    variants = assignment.variants(student)
                    job = scorer.job(student, variants, entry.file.read().cells)
                    running[pool.submit(runner.run, job)] = (
                        student,
                        entry,
                        variants,
                        job,
                    )
                # Without a timeout, Windows would not notice Ctrl-C.
                for future in wait(running, 1, FIRST_COMPLETED).done:
                    student, entry, variants, job = running.pop(future)
                    result = scorer.result(variants, job, future.result())
                    if entry.owners and student not in entry.owners:
                        # It may be an honest mix-up, so say what else it could earn.
                        theirs = assignment.variants(entry.owners[0])
                        other = scorer.result(theirs, job, future.result())
                        total = spell_points(_total(assignment, student, other))
                        flag = f"On that handout's numbers it would earn {total}."
                        result.flags += [flag] * bool(total)
                    attempts[student.id][entry.file.path] = result
                    bar.update()
        finally:
            runner.stop()
    return {
        at.student.id: _best(assignment, at, attempts[at.student.id]) for at in bundles
    }


def _total(assignment: Assignment, student: Student, result: Result) -> float | None:
    return grade_of(assignment, student, result, {}).total


def _best(
    assignment: Assignment, bundle: Bundle, attempts: dict[str, Result]
) -> Result:
    def merit(entry: Entry) -> float:
        total = _total(assignment, bundle.student, attempts[entry.file.path])
        return -1 if total is None else total

    faults = [f"{entry.file.path} {entry.problem}." for entry in bundle.others]
    if bundle.notebooks:
        entry = max(reversed(bundle.notebooks), key=merit)
        result = attempts[entry.file.path]
        # A PDF beside a notebook is no concern. A damaged notebook may be the newer.
        result.flags[:0] = bundle.flags + [at for at in faults if ".ipynb " in at]
        if result.flags and result.status == "graded":
            result.status = "review"
    else:
        entry = bundle.others[0]
        result = Result("unreadable", notes=faults[:10], flags=faults[:10])
    result.file, result.digest = entry.file.path, entry.digest
    result.upload = list(entry.upload or [])
    return result
