"""The one way in which kernels are compiled."""

import gc
import logging
import signal
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import numba
from numba.core import event

_REGROUPED = {"reassoc", "contract"}
_PATIENCE = 2.0  # seconds of compiling before it is announced


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    options.update(nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    if options.get("no_cpython_wrapper"):  # it is kept as part of its callers
        return numba.njit(function, **options)
    try:
        compiled = numba.njit(function, cache=True, **options)
    except RuntimeError:  # nowhere to keep the cache
        compiled = numba.njit(function, **options)
    returns_nothing = function.__annotations__.get("return", "") is None
    return compiled if returns_nothing else _uninterrupted(function, compiled)


def _uninterrupted(function: Callable[..., Any], compiled: Any) -> Any:
    """Hold Ctrl-C back until a kernel has returned.

    numba runs Python code to hand over arrays, and crashes if that is interrupted. Other kernels
    cannot call the result.
    """

    @wraps(function)
    def call(*args: Any) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return compiled(*args)
        if not callable(handler := signal.getsignal(signal.SIGINT)):
            return compiled(*args)
        held: list[Any] = []
        signal.signal(signal.SIGINT, lambda *how: held.append(how))
        try:
            return compiled(*args)
        finally:
            signal.signal(signal.SIGINT, handler)
            if held:
                handler(*held[0])

    return call


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    return _compile(function)


def summing_kernel(function: Callable[..., Any]) -> Any:
    """Compile a kernel whose sums may be regrouped for SIMD. NaN keeps its meaning."""
    return _compile(function, fastmath=_REGROUPED)


def filling_kernel(function: Callable[..., Any]) -> Any:
    """Compile a summing kernel that allocates nothing, so that it need not count references."""
    return _compile(function, fastmath=_REGROUPED, _nrt=False)


def exact_kernel(function: Callable[..., Any]) -> Any:
    """Compile a kernel that allocates nothing, and rounds exactly as it is written."""
    return _compile(function, _nrt=False)


def inner_kernel(function: Callable[..., Any], fastmath: Any = _REGROUPED) -> Any:
    """Compile a step of a hot loop. It allocates nothing, and only other kernels can call it."""
    options = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}
    return _compile(function, fastmath=fastmath, **options)


def one_use_kernel(function: Callable[..., Any]) -> Any:
    """Mark a step that one kernel takes into its own text, so that it is not compiled apart too."""
    return _compile(function, inline="always", no_cpython_wrapper=True)


def strict_kernel(function: Callable[..., Any]) -> Any:
    """Compile an inner kernel that rounds exactly as it is written."""
    return inner_kernel(function, fastmath=False)


class _Watcher(event.Listener):
    """Say once why a run is slow, and keep the garbage collector from slowing it by a tenth."""

    def __init__(self) -> None:
        self._depth, self._start, self._left, self._was_collecting = 0, 0.0, _PATIENCE, False

    def on_start(self, started: Any) -> None:  # numba compiles on one thread at a time
        if self._depth or str(started.data["dispatcher"].__module__).startswith("geosom_gis."):
            self._depth += 1
        if self._depth == 1:
            self._start, self._was_collecting = time.monotonic(), gc.isenabled()
            gc.disable()

    def on_end(self, _: Any) -> None:
        if self._depth == 1:
            if self._was_collecting:
                gc.enable()
            before, self._left = self._left, self._left - (time.monotonic() - self._start)
            if self._left <= 0 < before:
                logging.getLogger("geosom_gis").warning(
                    "Compiling geosom_gis for this machine. This takes about 20 seconds, once."
                )
        self._depth = max(self._depth - 1, 0)


event.register("numba:compile", _Watcher())
