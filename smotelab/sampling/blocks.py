"""Work through a large job in blocks, so that memory stays small and cores busy."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

BLOCK = 65_536  # numbers worked on at once: few enough to stay in the CPU's cache
PART = 2 * BLOCK  # numbers that are worth handing to another thread
MOST_THREADS = 8  # each has its own working block

_using_threads = Lock()


def blocks(n_rows: int, width: int, size: int = BLOCK) -> list[slice]:
    """Cut `n_rows` rows of `width` numbers into even runs of about `size` numbers."""
    n_blocks = min(n_rows, -(-n_rows * width // size))  # rounded up
    edges = [n_rows * block // n_blocks for block in range(n_blocks)]
    return list(map(slice, edges, [*edges[1:], n_rows]))


def for_each(
    work: Callable[[slice], None], parts: list[slice], uses_blas: bool = False
) -> None:
    """Do `work` on independent parts, on as many threads as NumPy may use."""
    waiting = iter(parts)

    def take_parts() -> None:
        for part in waiting:
            work(part)

    with ExitStack() as afterwards:
        # The thread count of BLAS, NumPy's library for matrix products, is global.
        # So only one caller at a time may change it, and any other works alone.
        if (len(parts) > 1 or uses_blas) and _using_threads.acquire(blocking=False):
            afterwards.callback(_using_threads.release)
            n_threads = min(_allowed_threads(), len(parts))
            # Its own threads gain little on blocks, and stall on a busy machine.
            for library in _blas_libraries() if uses_blas else []:
                afterwards.callback(library.set_num_threads, library.num_threads)
                library.set_num_threads(1)
            for _ in range(n_threads - 1):
                afterwards.callback(_pool(os.getpid()).submit(take_parts).result)
        afterwards.callback(list, waiting)  # after an error, no thread starts a part
        take_parts()


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """Threads are slow to start, so they are kept. A forked process needs its own."""
    return ThreadPoolExecutor(MOST_THREADS - 1)


def _allowed_threads() -> int:
    """The BLAS's setting, which OMP_NUM_THREADS and joblib's workers both lower."""
    settings = [library.num_threads for library in _blas_libraries()]
    return min(*settings, MOST_THREADS) if settings else 1


@cache
def _blas_libraries() -> list:
    return ThreadpoolController().select(user_api="blas").lib_controllers
