"""Run the lessons and solved workbooks on whatever libraries are installed.

python -m tools.run_notebooks                    all of them
python -m tools.run_notebooks 03 04              those lessons, with their solutions
python -m tools.run_notebooks --like-a-browser   under the limits of a browser's kernel

A notebook fails if a cell raises, or if a solution is not judged correct. What it
prints is not compared, since other versions give other digits. No kernel is started,
so this needs only the course's own dependencies.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from tools import browser_limits

ROOT = Path(__file__).parents[1]
FOLDERS = {"lessons": "notebooks", "solutions": "exercises/solutions"}


def faults_of(notebook: Path) -> Iterator[str]:
    """Run the cells in this process, as far as the first that raises."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output

    from smotelab.checking.verdict import Verdict

    shell = InteractiveShell.instance(colors="nocolor", xmode="Plain")
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] != "code":
            continue
        with capture_output() as output:
            run = shell.run_cell("".join(cell["source"]))
        # IPython only prints the error of a hook that runs before or after each cell.
        if not run.success or "Error in callback" in output.stdout:
            yield f"Cell {cell['id']} raised:\n{output.stdout[-3_000:]}"
            return
        is_refused = isinstance(run.result, Verdict) and not run.result
        if is_refused and notebook.parent.name == "solutions":
            yield f"Cell {cell['id']} was not judged correct: {run.result}"


def run_in_this_process(notebook: Path, like_a_browser: bool) -> bool:
    """Run one notebook, and print its time, memory, warnings and faults."""
    import resource  # not on Windows

    if like_a_browser:
        browser_limits.impose()
    with warnings.catch_warnings(record=True) as caught:
        faults = list(faults_of(notebook))
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1e6 if os.uname().sysname == "Darwin" else 1e3)
    if like_a_browser and megabytes > browser_limits.MOST_MEGABYTES:
        faults.append(f"It needs over {browser_limits.MOST_MEGABYTES:,} MB.")
    print(
        f"{'FAILED' if faults else 'ok':<7}{usage.ru_utime + usage.ru_stime:5.0f} s"
        f"{megabytes:6.0f} MB  {notebook.parent.name}/{notebook.name}"
    )
    remarks = {f"{each.category.__name__}: {each.message}" for each in caught}
    for text in [*sorted(remarks), *faults]:
        print(f"    {text}")
    return not faults


def run_in_new_process(notebook: Path, like_a_browser: bool) -> bool:
    """Run one notebook in a new process, with an empty folder and no progress."""
    # This import builds matplotlib's font cache. That needs a thread and a process,
    # which the new process may not be allowed to start.
    import matplotlib.font_manager

    from smotelab.study.folder import FOLDER_VARIABLE

    command = [sys.executable, "-m", "tools.run_notebooks", "--here", str(notebook)]
    if like_a_browser:
        command.append("--like-a-browser")
    with tempfile.TemporaryDirectory() as fresh:
        environment = os.environ | {
            FOLDER_VARIABLE: fresh,
            "IPYTHONDIR": fresh,
            "PYTHONPATH": str(ROOT),
            "MPLCONFIGDIR": matplotlib.get_cachedir(),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        return subprocess.run(command, cwd=fresh, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("numbers", nargs="*", metavar="NN")
    parser.add_argument("--only", choices=list(FOLDERS))
    parser.add_argument("--like-a-browser", action="store_true")
    parser.add_argument("--here", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return 0 if run_in_this_process(options.here, options.like_a_browser) else 1
    notebooks = [
        path
        for kind in ([options.only] if options.only else FOLDERS)
        for path in sorted((ROOT / FOLDERS[kind]).glob("*.ipynb"))
        if not options.numbers or path.name[:2] in options.numbers
    ]
    if not notebooks:
        parser.error("No notebook has that number. Give two digits, such as 03.")
    failed = [
        path
        for path in notebooks
        if not run_in_new_process(path, options.like_a_browser)
    ]
    print(f"{len(notebooks) - len(failed)} of {len(notebooks)} notebooks passed.")
    for path in failed:
        print(f"Failed: {path.relative_to(ROOT)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
