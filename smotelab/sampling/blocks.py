"""Work through a large job in blocks, so that memory stays small and cores busy."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

BLOCK = 65_536  # numbers worked on at once: few enough to stay in the CPU's cache
PART = 8 * BLOCK  # numbers that are worth handing to another thread
MOST_THREADS = 8  # each has its own working block

_in_charge = Lock()


def blocks(n_rows: int, width: int, size: int = BLOCK, start: int = 0) -> list[slice]:
    """Cut `n_rows` rows of `width` numbers into runs of about `size` numbers."""
    step = max(1, size // width)
    return [slice(at, min(at + step, n_rows)) for at in range(start, n_rows, step)]


def for_each(
    work: Callable[[slice], None], parts: list[slice], uses_blas: bool = False
) -> None:
    """Do `work` on independent parts, on as many threads as NumPy may use."""
    with ExitStack() as stack:
        run: Callable = map
        # The BLAS's setting is global, so only one caller at a time may change it.
        if (len(parts) > 1 or uses_blas) and _in_charge.acquire(blocking=False):
            stack.callback(_in_charge.release)
            if (n_threads := _allowed_threads()) > 1:
                # Its own threads gain little on blocks, and stall on a busy machine.
                stack.enter_context(_blas().limit(limits=1))
                if len(parts) > 1:
                    run = stack.enter_context(ThreadPoolExecutor(n_threads)).map
        list(run(work, parts))


def _allowed_threads() -> int:
    """The BLAS's setting, which OMP_NUM_THREADS and joblib's workers both lower."""
    settings = [library.num_threads for library in _blas().lib_controllers]
    return min(*settings, MOST_THREADS) if settings else 1


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
