"""Limit what a learner's function prints, and warn if it runs for too long."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import TextIO

MOST_LINES, MOST_CHARACTERS = 20, 2_000
SECONDS = 15.0
STILL_RUNNING = (
    "This is taking a long time. If your code has a loop that never ends, choose "
    "Kernel → Interrupt Kernel (the ■ button). Your answers are not lost."
)


class _FirstLines(io.TextIOBase):
    def __init__(self, page: TextIO) -> None:
        self.page, self.n_lines, self.n_characters = page, 0, 0
        self.is_truncated = False

    def write(self, text: str) -> int:
        for line in [] if self.is_truncated else text.splitlines(keepends=True):
            room = MOST_CHARACTERS - self.n_characters
            if self.n_lines < MOST_LINES:
                self.page.write(line[:room])
            if self.n_lines >= MOST_LINES or len(line) > room:
                self.is_truncated = True
                break
            self.n_lines += line.endswith("\n")
            self.n_characters += len(line)
        return len(text)


@contextmanager
def short_output(advice: str) -> Iterator[None]:
    """Show only the start of what is printed, and then `advice` if there was more."""
    lines = _FirstLines(sys.stdout)
    with redirect_stdout(lines):
        yield
    if lines.is_truncated:
        print(f"\n… The rest of what you printed is left out. {advice}")


class Alarm:
    """A timer that tells the learner how to interrupt code that runs for too long."""

    def __init__(self) -> None:
        self._timer: threading.Timer | None = None
        self.least_seconds = 0.0  # raised for a notebook whose right answers are slow

    def start(self, *_: object) -> None:
        if self._timer is None:
            self._timer = threading.Timer(
                max(SECONDS, self.least_seconds),
                lambda: print(STILL_RUNNING, file=sys.stderr, flush=True),
            )
            self._timer.daemon = True
            with suppress(RuntimeError):  # a browser has no threads
                self._timer.start()

    def stop(self, *_: object) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def watch_every_cell(self) -> None:
        """Time each cell too, since an endless loop may come before its `check`."""
        ipython = sys.modules.get("IPython")
        if shell := ipython and ipython.get_ipython():
            shell.events.register("pre_run_cell", self.start)
            shell.events.register("post_run_cell", self.stop)
