"""A clean process that imports the libraries once and forks for each run.

`multiprocessing`'s own fork server would hand each child the grader's environment,
arguments and main module, and a pipe to its resource tracker. This one is told only
the name of a folder, so no student's work is in the memory that the next inherits.
"""

import gc
import json
import multiprocessing
import os
import sys
from importlib import import_module
from pathlib import Path

from smotelab.homework.running import student
from smotelab.homework.running.confinement import Confinement
from smotelab.homework.running.shell import grading_shell

_PRELOADED = """
    pandas matplotlib.pyplot matplotlib.backends.backend_agg scipy.spatial
    sklearn.calibration sklearn.compose sklearn.ensemble sklearn.impute
    sklearn.linear_model sklearn.metrics sklearn.model_selection sklearn.neighbors
    sklearn.pipeline sklearn.preprocessing sklearn.tree
    imblearn.over_sampling imblearn.under_sampling imblearn.pipeline
    smotelab.checking.recorder smotelab.formulas smotelab.sampling
"""


def serve() -> None:
    """Read the settings, then answer each folder's name with a process id."""
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    settings = json.loads(requests.readline())
    if settings["method"] == "fork":
        gc.disable()
        for module in _PRELOADED.split():
            import_module(module)
        grading_shell()
        gc.freeze()  # or each child's collector would copy every page
        gc.enable()
    hidden = [Path(path) for path in settings["hidden"]]
    confinement = Confinement(hidden) if settings["confined"] else None
    context = multiprocessing.get_context(settings["method"])
    sys.stderr.flush()
    os.dup2(nowhere, 2)

    try:
        for line in requests:
            child = context.Process(
                target=student.main, args=(Path(line.strip()).resolve(), confinement)
            )
            child.start()
            print(child.pid, file=replies, flush=True)
    finally:
        # The pipe closes however the grader ends, even if it is killed.
        for child in multiprocessing.active_children():
            child.kill()
            child.join()
        os._exit(0)
