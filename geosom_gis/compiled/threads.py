"""Threads over work that releases the GIL. Results come in order, whoever computed them."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

import numba
import numpy as np
from threadpoolctl import ThreadpoolController

from geosom_gis.errors import GeoSOMError

_local = threading.local()
Item = TypeVar("Item")
Result = TypeVar("Result")


def count_threads(n_jobs: int | None) -> int:
    """Read `n_jobs`: None and -1 are all cores, -2 all but one."""
    if n_jobs is None:
        n_jobs = -1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise GeoSOMError(f"n_jobs must be a number of threads, or -1 for all; got {n_jobs!r}.")
    cores = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return int(n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs))


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> Iterator[Result]:
    """Map `function` over `items`. An error or Ctrl-C drops the work that has not begun."""
    items = list(items)
    threads = count_threads(n_jobs)
    if min(threads, len(items)) <= 1 or getattr(_local, "is_busy", False):
        yield from map(function, items)  # the cores have work already
        return
    futures: deque[Future[Result]] = deque(Future() for _ in items)
    waiting = deque(zip(futures, items, strict=True))
    for _ in range(min(threads, len(items)) - 1):
        _pool(threads - 1).submit(_work_off, function, waiting)
    try:
        while futures:
            # This thread works too. Waking it for each result would cost more than a small task.
            while not futures[0].done() and _take_one(function, waiting):
                pass
            yield futures.popleft().result()
    finally:
        waiting.clear()


def _work_off(function: Callable[[Any], Any], waiting: deque[Any]) -> None:
    while _take_one(function, waiting):
        pass


def _take_one(function: Callable[[Any], Any], waiting: deque[Any]) -> bool:
    try:
        future, item = waiting.popleft()
    except IndexError:
        return False
    _local.is_busy = True
    try:
        future.set_result(function(item))
    except BaseException as error:
        waiting.clear()
        future.set_exception(error)
        if not isinstance(error, Exception):  # Ctrl-C waits for nothing
            raise
    finally:
        _local.is_busy = False
    return True


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """Keep the threads: starting them takes as long as an epoch of a small map."""
    return ThreadPoolExecutor(threads, "geosom_gis")


if hasattr(os, "register_at_fork"):  # a child has none of them
    os.register_at_fork(after_in_child=_pool.cache_clear)


def one_blas_thread() -> Any:
    """Give a context for small products. BLAS's own threads would spin afterwards, beside ours."""
    return _pools().limit(limits=1, user_api="blas")


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


def slices(length: int, size: int) -> list[slice]:
    """Cut a range into pieces of `size`. There is always at least one."""
    return [slice(at, min(at + size, length)) for at in range(0, max(length, 1), size)]


def in_slices(
    function: Callable[[np.ndarray], Any], array: np.ndarray, n_jobs: int | None, size: int = 4096
) -> np.ndarray:
    """Apply a row-wise function, such as one of shapely's, on all threads."""
    parts = in_threads(lambda part: function(array[part]), slices(len(array), size), n_jobs)
    return np.concatenate(list(parts))
