"""Sharing work among the processor's cores. A browser has only one."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

IN_BROWSER = sys.platform == "emscripten"
_CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
THREADS = 1 if IN_BROWSER else min(int(os.environ.get("NUMBA_NUM_THREADS", _CORES)), 8)

_lock = Lock()


def in_threads[T, R](
    work: Callable[[T], R], parts: Sequence[T], bar: Iterator[int] | None = None
) -> list[R]:
    """Return `work(part)` for each part, using every core, and move a `progress_bar` on for each.

    After Ctrl-C or an error, the parts that have not begun are dropped.
    """
    results = []
    with ExitStack() as stack:
        finished: Iterator[R] = map(work, parts)
        if THREADS > 1 and len(parts) > 1:
            pool = ThreadPoolExecutor(THREADS)
            stack.callback(pool.shutdown, cancel_futures=True)
            finished = pool.map(work, parts)
        for result in finished:
            results.append(result)
            if bar is not None:
                next(bar)
    return results


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep each of NumPy's matrix products on one core.

    That suits work that `in_threads` shares out, and small products, whose threads would only
    wait for each other. On a busy machine that wait makes training ten times slower.
    """
    with ExitStack() as stack:
        # The limit can hold for the whole process. If another thread has set it, leave it to that
        # thread to lift, or this one would "restore" a limit of 1 for good.
        with _lock:
            if not IN_BROWSER and any(pool["num_threads"] != 1 for pool in _thread_pools().info()):
                stack.enter_context(_thread_pools().limit(limits=1))
        yield


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    pools = ThreadpoolController().select(user_api="blas")
    # OpenBLAS can take three times as long over narrow products until a wide one has been through
    # its buffer. Each thread has a buffer of its own.
    square = np.ones((400, 400), np.float32)
    with pools.limit(limits=1):
        in_threads(lambda matrix: matrix @ square, [square] * THREADS)
    return pools
