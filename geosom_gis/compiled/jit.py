"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    options.update(nogil=True, error_model="numpy")
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # nowhere to keep the cache
        return numba.njit(function, **options)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    return _compile(function)


def summing_kernel(function: Callable[..., Any]) -> Any:
    """Compile a kernel whose sums may be regrouped for SIMD. NaN keeps its meaning."""
    return _compile(function, fastmath={"reassoc", "contract"})


def inner_kernel(function: Callable[..., Any]) -> Any:
    """Compile a step of a hot loop: it allocates nothing, so it need not count references."""
    return _compile(function, fastmath={"reassoc", "contract"}, _nrt=False, forceinline=True)


def strict_kernel(function: Callable[..., Any]) -> Any:
    """Compile a step of a hot loop that rounds exactly as it is written."""
    return _compile(function, fastmath=False, _nrt=False, forceinline=True)
