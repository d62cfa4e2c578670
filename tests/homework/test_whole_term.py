"""Run random sequences of commands, and compare the marks with a simple model's.

To simulate a killed run, a forked process exits at a chosen write, with no clean-up.
"""

import itertools
import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from smotelab.homework import adjusting, record
from smotelab.homework.assigning import assign
from smotelab.homework.assignment import Assignment
from tests.homework.classroom import rows_of, save_rows

EXERCISES = """
from smotelab.checking import Calculation

def times(n):
    return {factor} * n

ALL = [
    Calculation(
        name=name, title=name, prompt="{{n}}?", practice={{"n": 1}}, solution=times,
        draw=lambda rng: {{"n": rng.integers(10, 9999)}}, hints=[], explanation="",
        mistakes=[],
    )
    for name in ("first", "second")
]
"""
QUESTIONS = ["first", "second"]
people = st.integers(0, 3)
factors = st.sampled_from([2, 3])
# The factor used in each answer, or else a PDF.
uploads = st.dictionaries(
    people, st.tuples(factors, factors) | st.none(), min_size=1, max_size=2
)


def killed_at(step, command):
    """Run `command` in a process that dies before write `step`. Return if it died."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    steps = itertools.count()

    def killing(function):
        return lambda *a, **k: os._exit(9) if next(steps) == step else function(*a, **k)

    Path.replace, record.Record.commit = map(
        killing, [Path.replace, record.Record.commit]
    )
    try:
        command()
    finally:
        os._exit(0)


class Term(RuleBasedStateMachine):
    def __init__(self, grade):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.folder, self.grade = self.root / "hw", grade
        self.names = itertools.count()
        self.key, self.worth = 2, dict.fromkeys(QUESTIONS, 1)
        self.attempts, self.overrides, self.open_sheet = {}, {}, None
        self.write_key()
        killed_at(1, self.enrol)
        self.enrol()
        self.grade(self.folder)

    def teardown(self):
        shutil.rmtree(self.root)

    def write_key(self):
        text = EXERCISES.format(factor=self.key) + f"# {next(self.names)}\n"
        (self.root / "mine.py").write_text(text)

    def enrol(self):
        self.attempts[f"s{len(self.attempts)}"] = []
        (self.root / "roster.csv").write_text("\n".join(["student", *self.attempts]))
        assign([str(self.root / "mine.py")], self.root / "roster.csv", self.folder)

    def student(self, number):
        return f"s{number % len(self.attempts)}"

    def download(self, files):
        """A folder of uploads, which are added to the model."""
        folder = self.root / f"download{next(self.names)}"
        folder.mkdir()
        files = {self.student(number): answers for number, answers in files.items()}
        for student, answers in files.items():
            if answers is None:
                (folder / f"{student}.pdf").write_bytes(b"%PDF")
                continue
            notebook = json.loads(
                (self.folder / f"handouts/hw-{student}.ipynb").read_bytes()
            )
            for cell, factor in zip(notebook["cells"][3::2], answers, strict=True):
                cell["source"] = "".join(cell["source"]).replace("...", f"{factor} * n")
            (folder / f"{student}.ipynb").write_text(json.dumps(notebook))
            self.attempts[student].append(answers)
        return folder

    def expected(self, student):
        def points(answers):
            earned = {
                name: self.worth[name] * (factor == self.key)
                for name, factor in zip(QUESTIONS, answers, strict=False)
            }
            given = self.overrides.get(student, {})
            return earned | {
                name: share * self.worth[name] for name, share in given.items()
            }

        options = list(filter(None, map(points, [(), *self.attempts[student]])))
        return max((sum(option.values()) for option in options), default=None)

    def totals(self):
        rows = rows_of(self.folder / "grades.csv")
        return {
            row["student"]: float(row["total"]) if row["total"] else None
            for row in rows
        }

    @precondition(lambda self: len(self.attempts) < 4)
    @rule()
    def a_student_joins(self):
        self.enrol()

    @rule(files=uploads)
    def work_is_graded(self, files):
        before = self.totals()
        told = self.grade(self.folder, self.download(files))
        for student, total in self.totals().items():
            assert (total or 0) >= (before[student] or 0)
            if any(total is not None for total in before.values()):
                assert (f"  {student}: " in told) == (total != before[student])

    @rule(one=uploads, other=uploads)
    def two_runs_at_once(self, one, other):
        downloads = [self.download(one), self.download(other)]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self.grade, [self.folder] * 2, downloads))

    @rule(number=people, name=st.sampled_from(QUESTIONS), step=st.integers(0, 6))
    def a_run_is_killed_and_a_mark_typed(self, number, name, step):
        self.worth[name] = 3 - self.worth[name]
        words = {"exercise": name, "points": str(self.worth[name])}
        before = Assignment.load(self.folder).points
        assert killed_at(
            step, lambda: adjusting.adjust(self.folder, adjusting.points, **words)
        )
        if step == 0:  # before its events were saved
            self.worth[name] = 3 - self.worth[name]
            assert Assignment.load(self.folder).points == before
        [other] = set(QUESTIONS) - {name}
        self.type_in(rows_of(self.folder / "grades.csv"), number, other, 0.25)

    @rule(key=factors)
    def the_key_is_changed(self, key):
        self.key = key
        self.write_key()
        self.grade(self.folder)

    @rule(
        number=people,
        name=st.sampled_from(QUESTIONS),
        share=st.sampled_from([0, 0.5, None]),
    )
    def the_overrides_are_edited(self, number, name, share):
        student, path = self.student(number), self.folder / "overrides.csv"
        heading = path.read_text().splitlines()[0]
        lines = [
            line
            for line in path.read_text().splitlines()[1:]
            if not line.startswith(f"{student},{name}")
        ]
        self.overrides.setdefault(student, {}).pop(name, None)
        if share is not None:
            lines.append(f"{student},{name},{share * self.worth[name]},,")
            self.overrides[student][name] = share
        path.write_text("\n".join([heading, *lines]))
        self.grade(self.folder)

    @rule()
    def the_grades_are_opened(self):
        self.open_sheet = rows_of(self.folder / "grades.csv")

    @precondition(lambda self: self.open_sheet)
    @rule(number=people, name=st.sampled_from(QUESTIONS))
    def the_open_grades_are_saved(self, number, name):
        rows, self.open_sheet = self.open_sheet, None
        self.type_in(rows, number, name, 0.75)

    def type_in(self, rows, number, name, share):
        path, row = self.folder / "grades.csv", rows[number % len(rows)]
        student, seen, typed = (
            row["student"],
            row[name],
            f"{share * self.worth[name]:g}",
        )
        now = next(row for row in rows_of(path) if row["student"] == student)[name]
        row[name] = typed
        save_rows(path, rows)
        if typed != seen and now not in (seen, typed):
            with pytest.raises(
                ValueError, match=f"row {rows.index(row) + 2} .*has become"
            ):
                self.grade(self.folder)
            row[name] = seen
            save_rows(path, rows)
        elif typed not in (seen, now):
            self.overrides.setdefault(student, {})[name] = share
        self.grade(self.folder)

    @invariant()
    def every_total_is_what_the_events_add_up_to(self):
        assert self.totals() == {
            student: self.expected(student) for student in self.attempts
        }


@pytest.mark.skipif(sys.platform != "linux", reason="a kill needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_no_order_of_events_loses_or_falsifies_a_mark(grade):
    more = int(os.environ.get("SMOTELAB_SEED_FACTOR", "1"))
    run_state_machine_as_test(
        lambda: Term(grade),
        settings=settings(
            max_examples=12 * more,
            stateful_step_count=14,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
