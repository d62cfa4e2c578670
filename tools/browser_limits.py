"""Give this process the limits of a browser's kernel, except its 32-bit integers."""

import errno
import os
import subprocess
import sys
import sysconfig
import threading
from typing import NoReturn

MOST_MEGABYTES = 1_500  # of about 2,000, which leaves room for the runtime itself
ABSENT_MODULES = [
    "_hashlib",  # OpenSSL's part of hashlib, which holds scrypt
    "_multiprocessing",
    "jupyter_client",
    "jupyter_server",
    "jupyterlab",
    "landlock",
    "latex2mathml",
    "mistune",
    "openpyxl",
    "psutil",
    "pyseccomp",
]


def _no_thread(*_: object, **__: object) -> NoReturn:
    raise RuntimeError("can't start new thread")


def _no_process(*_: object, **__: object) -> NoReturn:
    raise OSError(errno.ENOTSUP, "emscripten does not support processes.")


def impose() -> None:
    """Call this before any library is imported. It cannot be undone."""
    # Load these before sys.platform changes. Afterwards they would look for files that
    # exist only in a browser.
    sysconfig.get_config_vars()
    import pdb  # noqa: F401

    sys.platform = "emscripten"
    sys.modules.update(dict.fromkeys(ABSENT_MODULES))  # None makes an import fail
    threading.Thread.start = _no_thread
    subprocess.Popen._execute_child = _no_process
    os.fork = os.posix_spawn = os.system = _no_process
    os.cpu_count = lambda: 1
