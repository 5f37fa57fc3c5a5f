"""SplitMix64 random numbers for kernels: one word of state, and about a nanosecond a draw."""

from numbers import Integral
from typing import Any

import numpy as np

from geosom_gis.compiled.jit import inner_kernel
from geosom_gis.errors import GeoSOMError


def as_seed(random_state: Any) -> int:
    """Turn any of scikit-learn's forms of `random_state` into one number."""
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    if random_state is None:
        random_state = np.random.default_rng()
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(4))
    raise GeoSOMError(
        "random_state must be a whole number from 0 up, a NumPy generator or None; "
        f"got {random_state!r}."
    )


def stream(*keys: int) -> np.ndarray:
    """Start the independent stream that belongs to `keys`."""
    return np.random.SeedSequence(keys).generate_state(1, np.uint64)


@inner_kernel
def scramble(word: np.uint64) -> np.uint64:
    """Mix the bits of a word."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inner_kernel
def below(state: np.ndarray, limit: int) -> int:
    """Draw a whole number from 0 to ``limit - 1``."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    word = ((scramble(state[0]) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)
    return np.int64(word)  # type: ignore[return-value]


@inner_kernel
def uniform(state: np.ndarray) -> float:
    """Draw a number strictly between 0 and 1."""
    return (below(state, 1 << 31) + 0.5) / (1 << 31)
