"""The threads that are kept between calls: after an error, a fork, or beside others."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from smotelab import SMOTE
from smotelab.sampling import blocks


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(blocks, "_allowed_threads", lambda: 2)


def threads_used():
    """Run two parts that can only finish if they run at the same time."""
    both, used = threading.Barrier(2), set()

    def work(part):
        used.add(threading.get_ident())
        both.wait(timeout=30)

    blocks.for_each(work, [slice(0, 1), slice(1, 2)])
    return len(used)


@pytest.mark.parametrize("n_rows", [0, 1, 7, 100, 101])
@pytest.mark.parametrize("width", [1, 3, 50])
def test_blocks_are_even_and_cover_every_row_once(n_rows, width):
    runs = [range(n_rows)[block] for block in blocks.blocks(n_rows, width, 20)]
    assert [row for run in runs for row in run] == list(range(n_rows))
    lengths = [len(run) for run in runs] or [1]
    assert min(lengths) >= max(1, max(lengths) - 1)
    assert (max(lengths) - 1) * width < 20


@pytest.mark.parametrize("failing", ["caller", "helper"])
def test_an_error_is_raised_and_leaves_everything_as_it_was(failing):
    both, caller = threading.Barrier(2), threading.get_ident()

    def work(part):
        both.wait(timeout=30)
        if (threading.get_ident() == caller) == (failing == "caller"):
            raise MemoryError

    with threadpool_limits(2):
        before = threadpool_info()
        with pytest.raises(MemoryError):
            blocks.for_each(work, [slice(0, 1), slice(1, 2)], uses_blas=True)
        assert threadpool_info() == before
    assert threads_used() == 2


@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    assert threads_used() == 2
    child = multiprocessing.get_context("fork").Process(target=threads_used)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_callers_on_several_threads_get_the_same_rows():
    X = np.random.default_rng(0).normal(size=(9_000, 40))
    y = np.arange(len(X)) % 9 == 0

    def resample(_):
        return SMOTE(random_state=0).fit_resample(X, y)[0]

    expected = resample(0)
    with ThreadPoolExecutor(4) as callers:
        assert all(
            np.array_equal(rows, expected) for rows in callers.map(resample, range(8))
        )
