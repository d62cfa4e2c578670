"""Time the commands and calls that no other benchmark covers.

python -m benchmarks.commands
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np

import smotelab
from benchmarks.compare import simulate
from smotelab import datasets, formulas
from smotelab.plots import explorers


def command(*arguments: object) -> Callable[[], object]:
    line = [sys.executable, "-m", "smotelab", *map(str, arguments)]
    return partial(subprocess.run, line, check=True, capture_output=True)


def assign(n_students: int) -> Callable[[], object]:
    roster = Path(f"roster-{n_students}.csv")
    roster.write_text("\n".join(["student", *map(str, range(n_students))]))
    return command("assign", "basics", "--roster", roster, "--out", roster.stem)


def main() -> None:
    german, large = datasets.load("german"), simulate(300_000, 20, 10)
    risks = np.random.default_rng(0).random(300_000)
    diagnose, hint, progress = smotelab.diagnose, smotelab.hint, smotelab.progress
    jobs = {
        "`smotelab --help`": command("--help"),
        "`smotelab start --no-launch`, new": command("start", "--no-launch"),
        "the same, again": command("start", "--no-launch"),
        "`smotelab progress`": command("progress"),
        "`smotelab exam practice --no-launch`": command(
            "exam", "practice", "--no-launch"
        ),
        "`smotelab doctor`": command("doctor"),
        "`smotelab compare`, 1,000 rows": command(
            "compare", datasets.path("german"), "--target", "risk"
        ),
        "`smotelab assign basics`, 30 students": assign(30),
        "`diagnose`, 1,000 rows by 20 columns": partial(diagnose, *german),
        "the same, 300,000 by 30": partial(diagnose, *large),
        "`hint`": partial(hint, "write-smote"),
        "`solution`": partial(smotelab.solution, "write-smote"),
        "`progress`": lambda: str(progress()),
        "`datasets.load`, the largest lab table": partial(datasets.load, "satimage"),
        "`correct_prior`, 300,000 probabilities": partial(
            formulas.correct_prior, risks, 0.1
        ),
        "`move_threshold`, 1,000 probabilities": partial(
            explorers.move_threshold, german[1], risks[:1_000]
        ),
        "the same, 300,000": partial(explorers.move_threshold, large[1], risks),
    }
    print("| Command or call | Seconds |\n|---|--:|")
    for name, job in jobs.items():
        start = time.perf_counter()
        job()
        print(f"| {name} | {time.perf_counter() - start:.2g} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        main()
