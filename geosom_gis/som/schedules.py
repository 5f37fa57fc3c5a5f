"""How the radius and the learning rate fall during training."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from geosom_gis.errors import GeoSOMError, check_amount, check_choice

DECAYS = ("exponential", "linear", "inverse")


class Schedule(NamedTuple):
    """From `first` to `last`, or else a user's `function` of the share of the training done."""

    name: str
    first: float
    last: float
    decay: str
    most: float
    function: Callable[[float], float] | None = None

    def at(self, steps: np.ndarray, total: int) -> np.ndarray:
        """Give the values at some of `total` steps. Later steps keep the last value.

        >>> Schedule("radius", 4, 1, "exponential", np.inf).at(np.arange(4), 3)
        array([4., 2., 1., 1.])
        """
        steps, first, last = np.minimum(steps, total - 1), self.first, self.last
        if self.function is not None:
            values = np.fromiter(map(self.function, (steps / total).tolist()), float)
            for value in values[~((values >= 0) & (values <= self.most))][:1]:
                _checked(f"Each value of {self.name}", value, self.most)
            return values
        done = steps / max(total - 1, 1)
        if self.decay == "linear" or first == 0 or (last == 0 and self.decay == "exponential"):
            return first + (last - first) * done
        if self.decay == "inverse":  # it never reaches 0, and takes that for about a hundredth
            return first / (1 + (first / last - 1 if last else 100) * done)
        return first * (last / first) ** done


def read_schedule(
    name: str, given: Any, decay: str, default: tuple[float, float], most: float = 1e100
) -> Schedule:
    """Read None, a first value, (first, last), or a function."""
    check_choice(f"The decay of {name}", decay, DECAYS)
    if callable(given):
        return Schedule(name, 0, 0, decay, most, given)
    ends = list(default) if given is None else np.ravel(np.array(given, object)).tolist()
    if len(ends) not in (1, 2):
        raise GeoSOMError(f"{name} must be first, (first, last) or a function; got {given!r}.")
    first, *last = (_checked(name, end, most) for end in ends)
    return Schedule(name, first, last[0] if last else min(first, default[1]), decay, most)


def _checked(name: str, value: Any, most: float) -> float:
    if check_amount(name, value) > most:
        raise GeoSOMError(f"{name} must be from 0 to {most:g}; got {value!r}.")
    return float(value)
