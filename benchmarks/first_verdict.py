"""Time until a learner's first answer is checked: on the site, and after `make start`.

make docs && python -m benchmarks.first_verdict

Both start with empty caches. The times leave out a real network: the site is served
from this machine, and pip uses whatever package index this machine has. So the sizes in
megabytes are printed too.
"""

import gzip
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

from playwright.sync_api import expect

from tools.lab import Notebooks, running_lab
from tools.live.runtime import ROOT
from tools.live.visit import Files, browser, served

WORKBOOK = "exercises/03_smote_step_by_step.ipynb"
MB = 10**6


def answer(notebooks: Notebooks) -> None:
    call = 'check("one-new-point"'
    expect(notebooks.run(call, f"{call}, [4.2, 7.4])")).to_contain_text("Correct.")


@cache
def compressed_size(path: Path) -> int:
    return min(path.stat().st_size, len(gzip.compress(path.read_bytes(), 6)))


def from_the_link(scratch: Path) -> dict[str, float]:
    sent: list[Path] = []

    class Counted(Files):
        def copyfile(self, source, output) -> None:
            if hasattr(source, "name"):
                sent.append(Path(source.name))
            super().copyfile(source, output)

    with (
        served(ROOT / "build", Counted) as address,
        browser(f"{address}/site", scratch / "profile") as visit,
    ):
        start = time.perf_counter()
        visit.go(WORKBOOK)
        answer(visit)
        seconds = time.perf_counter() - start
    return {
        "seconds": seconds,
        "MB": sum(path.stat().st_size for path in sent) / MB,
        "MB with gzip": sum(map(compressed_size, sent)) / MB,
    }


def from_a_clone(scratch: Path) -> dict[str, float]:
    """Time what `make start` does: install, then launch. Cloning is not timed."""
    clone, pip_cache = scratch / "clone", scratch / "pip"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    os.environ.pop("PYTHONPATH", None)
    start = time.perf_counter()
    subprocess.run(
        ["make", ".venv/has-course"],
        cwd=clone,
        env=os.environ | {"PIP_CACHE_DIR": str(pip_cache)},
        capture_output=True,
        check=True,
    )
    installed = time.perf_counter() - start
    python = clone / ".venv/bin/python"
    with running_lab(scratch, python=python, draw_every_cell=False) as lab:
        lab.open(WORKBOOK)
        answer(lab)
        seconds = time.perf_counter() - start
    files = (path for path in (clone / ".venv").rglob("*") if path.is_file())
    return {
        "seconds": seconds,
        "seconds of install": installed,
        "MB installed": sum(path.lstat().st_size for path in files) / MB,
    }


def main() -> None:
    seconds = defaultdict(list)
    # The site is timed before and after the clone, in case the machine's load changes.
    for way in (from_the_link, from_a_clone, from_the_link):
        with tempfile.TemporaryDirectory() as scratch:
            result = way(Path(scratch))
        seconds[way].append(result["seconds"])
        figures = {name: round(value, 1) for name, value in result.items()}
        print(way.__name__, json.dumps(figures), f"load {os.getloadavg()[0]:.1f}")
    ratio = mean(seconds[from_the_link]) / mean(seconds[from_a_clone])
    print(f"The link takes {ratio:.2f} of the clone's time. The target is under 0.20.")


if __name__ == "__main__":
    main()
