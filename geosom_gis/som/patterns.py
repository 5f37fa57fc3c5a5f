"""A self-organising map of anything that can be compared and blended."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import cycle, islice
from math import isnan
from numbers import Real
from typing import Any, Generic, Literal, Self, TypeVar

import numpy as np

from geosom_gis.errors import GeoSOMError, check_choice, check_count
from geosom_gis.som.lattice import Lattice, lattice_of
from geosom_gis.som.schedules import read_schedule

Pattern = TypeVar("Pattern")
_SHAPES = ("hexagonal", "rectangular", "hexagon")


class PatternSOM(Generic[Pattern]):
    """A map whose models are any Python objects, trained one pattern at a time.

    Each pattern moves every model by ``rate * exp(-steps**2 / (2 * radius**2))``, where `steps`
    are counted on the lattice from the pattern's winner.

    Parameters
    ----------
    models : iterable
        The neurons' first models, repeated if there are too few. They are never changed in place.
    difference : callable
        ``difference(pattern, model)`` is a number from 0 up, and 0 for equal patterns.
    make_similar : callable
        ``make_similar(target, amount, model)`` gives a new model: `model` at amount 0, and
        `target` at 1.
    shape : int or (int, int)
        Rows and columns, or the length of a line, or the side of a "hexagon".
    topology : "rectangular", "hexagonal" or "hexagon"
        "hexagon" is a hexagonal lattice with a six-sided outline: side 2 has seven neurons.
    steps : int
        The patterns over which the rate and the radius fall. They stay there afterwards.
    learning_rate, radius, decay
        As for `SOM`. The radius falls from a quarter of the lattice's width to 0.3 by default.
    learning_function : callable, optional
        ``learning_function(time, steps)`` gives the amount instead.

    Attributes
    ----------
    models : list
    positions : ndarray
        Each neuron's x and y.
    time : int
        The patterns learnt so far.

    Examples
    --------
    >>> blend = lambda target, amount, model: model + amount * (target - model)
    >>> som = PatternSOM([4, 6], lambda a, b: abs(a - b), blend, shape=2, steps=100)
    >>> [round(model) for model in som.train_many([0, 10] * 50).models]
    [0, 10]
    >>> som.classify(8)
    1
    """

    def __init__(
        self,
        models: Iterable[Pattern],
        difference: Callable[[Pattern, Pattern], float],
        make_similar: Callable[[Pattern, float, Pattern], Pattern],
        *,
        shape: int | tuple[int, int],
        topology: Literal["rectangular", "hexagonal", "hexagon"] = "rectangular",
        steps: int = 1000,
        learning_rate: Any = None,
        radius: Any = None,
        decay: Literal["exponential", "linear", "inverse"] = "exponential",
        learning_function: Callable[[int, int], float] | None = None,
    ) -> None:
        if not callable(difference) or not callable(make_similar):
            raise GeoSOMError("difference and make_similar must be functions.")
        self._lattice, self._neurons = _layout(shape, topology)
        self.positions = self._lattice.positions[self._neurons]
        self.models = list(islice(cycle(models), len(self._neurons)))
        if not self.models:
            raise GeoSOMError("models is empty. Give some patterns to start from.")
        self.difference, self.make_similar = difference, make_similar
        self.learning_function, self.steps = learning_function, check_count("steps", steps)
        widest = max(self._lattice.rows, self._lattice.cols)
        self._rate = read_schedule("learning_rate", learning_rate, decay, (0.5, 0.02), 1)
        self._radius = read_schedule("radius", radius, decay, (max(widest / 4, 0.3), 0.3))
        self.time = 0

    def differences(self, pattern: Pattern) -> list[float]:
        """Give the pattern's difference from each model."""
        found = [self.difference(pattern, model) for model in self.models]
        for value in found:
            if not isinstance(value, Real | Decimal | np.bool_) or isnan(value) or value < 0:
                raise GeoSOMError(
                    f"difference must give 0 or more; it gave {value!r} for {pattern!r:.60}."
                )
        return found

    def classify(self, pattern: Pattern) -> int:
        """Give the first neuron with the least difference."""
        found = self.differences(pattern)
        return found.index(min(found))

    def classify_and_train(self, pattern: Pattern) -> int:
        """Learn a pattern, and give the neuron that it had beforehand."""
        winner = self.classify(pattern)
        self.models = [
            self.make_similar(pattern, amount, model) if amount else model
            for amount, model in zip(self._amounts(winner), self.models, strict=True)
        ]
        self.time += 1
        return winner

    def train(self, pattern: Pattern) -> Self:
        """Learn one pattern."""
        self.classify_and_train(pattern)
        return self

    def train_many(self, patterns: Iterable[Pattern]) -> Self:
        """Learn patterns in their order."""
        for pattern in patterns:
            self.classify_and_train(pattern)
        return self

    def _amounts(self, winner: int) -> Sequence[float]:
        steps = self._lattice.between(self._lattice.steps, self._neurons[winner], self._neurons)
        if self.learning_function is None:
            rate, radius = (
                one.at(np.array([self.time]), self.steps)[0] for one in (self._rate, self._radius)
            )
            return (rate * np.exp(-(steps**2) / max(2 * radius**2, 1e-9))).tolist()
        amounts = [self.learning_function(self.time, int(step)) for step in steps]
        if not all(0 <= amount <= 1 for amount in amounts):
            raise GeoSOMError(f"learning_function must give 0 to 1; it gave {amounts!r:.60}.")
        return amounts


def _layout(shape: Any, topology: str) -> tuple[Lattice, np.ndarray]:
    """Give a lattice, and those of its neurons that are in use."""
    check_choice("topology", topology, _SHAPES)
    if topology != "hexagon":
        lattice = lattice_of(shape if np.ndim(shape) else (1, shape), topology)
        return lattice, np.arange(len(lattice))
    side = check_count("The shape of a hexagon, its side,", shape)
    lattice = lattice_of((2 * side - 1, 2 * side - 1), "hexagonal")
    steps = lattice.between(lattice.steps, len(lattice) // 2, np.arange(len(lattice)))
    return lattice, np.flatnonzero(steps < side)
