"""Work through a large job in blocks, so that memory stays small and cores busy."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

BLOCK = 32_768  # numbers worked on at once: few enough to stay in the CPU's cache
PART = 16 * BLOCK  # numbers that are worth handing to another thread
MOST_THREADS = 8  # each has its own working block


def blocks(n_rows: int, width: int, size: int = BLOCK, start: int = 0) -> list[slice]:
    """Cut `n_rows` rows of `width` numbers into runs of about `size` numbers."""
    step = max(1, size // width)
    return [slice(at, min(at + step, n_rows)) for at in range(start, n_rows, step)]


def for_each(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Do `work` on independent parts, on as many threads as NumPy may use."""
    if len(parts) < 4 or (n_threads := _allowed_threads()) == 1:
        for part in parts:
            work(part)
        return
    # Our threads replace the BLAS's own, which would compete for the same cores.
    with _blas().limit(limits=1), ThreadPoolExecutor(n_threads) as pool:
        list(pool.map(work, parts))


def _allowed_threads() -> int:
    """The BLAS's setting, which OMP_NUM_THREADS and joblib's workers both lower."""
    settings = [library["num_threads"] for library in _blas().info()]
    return min(*settings, MOST_THREADS) if settings else 1


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
