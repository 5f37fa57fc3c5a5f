"""The search for the best regions: a small population of solutions, improved by trials."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.threads import in_threads
from geosom_gis.regions import exact
from geosom_gis.regions.network import Network
from geosom_gis.regions.solutions import Solution, better_parts
from geosom_gis.regions.trials import Trial

_PATIENCE = 6  # generations that come no nearer to the rules
_SMALLEST_THREADED = 1000  # areas; on fewer, threads mostly wait for one another


class Plan(NamedTuple):
    """The amount of work: generations of `width` trials, each with `sweeps` per level."""

    width: int
    generations: int
    sweeps: int


@dataclass(frozen=True)
class Search:
    """One problem for the optimizer. Its methods give None if the ties leave too few regions.

    `ties` numbers the sets of areas that must share a region, with -1 for free areas. `unit` is
    the size of a typical move's change in cost. `tick` is called after each trial.
    """

    network: Network
    ties: np.ndarray
    unit: float
    plan: Plan
    seed: int
    n_jobs: int | None
    tick: Callable[[], object] = lambda: None

    def from_pieces(
        self, pieces: np.ndarray, n_regions: int, rescue: Callable[[], np.ndarray] | None = None
    ) -> Solution | None:
        """Build regions from the connected pieces of any labels.

        If the first trials all break a rule, `rescue` gives labels that may do better.
        """
        if len(pieces) <= exact.MOST_AREAS:
            return exact.exact_regions(self.network, self.ties, range(n_regions, n_regions + 1))
        make = partial(Trial.breed, pieces=pieces, n_regions=n_regions)
        population = self._generation(make, [], 0)
        if rescue and not (population and population[0].rank[0] == 0):
            population = self._fittest(population, self._trial(-1).adopt(rescue(), n_regions))
        return self._evolve(make, population)

    def from_regions(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        """Move the borders of existing regions, without merging or splitting any that fit."""
        make = partial(Trial.nudge, pieces=labels, n_regions=n_regions)
        given = self._fittest([], self._trial(-1).adopt(labels, n_regions))
        if len(labels) <= exact.MOST_AREAS:
            return next(iter(self._fittest(given, self.from_pieces(labels, n_regions))), None)
        return self._evolve(make, self._generation(make, given, 0))

    def trials(self, make: Callable[[Trial], Solution | None], numbers: range) -> list[Solution]:
        """Run numbered trials on all threads."""
        n_jobs = self.n_jobs if len(self.ties) >= _SMALLEST_THREADED else 1
        found = []
        for solution in in_threads(lambda number: make(self._trial(number)), numbers, n_jobs):
            found += [solution] if solution else []
            self.tick()
        return found

    def _trial(self, number: int) -> Trial:
        return Trial(self.network, self.ties, self.unit, self.plan.sweeps, self.seed, number)

    def _evolve(
        self, make: Callable[..., Solution | None], population: list[Solution]
    ) -> Solution | None:
        """Run the other generations, and extra ones while those come nearer to the rules."""
        misses = [np.inf] * _PATIENCE
        for number in range(1, 4 * self.plan.generations + _PATIENCE):
            misses.append(population[0].rank[0] if population else np.inf)
            stalled = np.inf > misses[-1] >= misses[-1 - _PATIENCE]
            if number >= self.plan.generations and (misses[-1] == 0 or stalled):
                break
            population = self._generation(make, population, number)
        return population[0] if population else None

    def _generation(
        self, make: Callable[..., Solution | None], population: list[Solution], number: int
    ) -> list[Solution]:
        numbers = range(number * self.plan.width, (number + 1) * self.plan.width)
        for child in self.trials(partial(make, parents=population), numbers):
            crossed = better_parts(population[0], child) if population else None
            population = self._fittest(population, child, crossed)
        return population

    def _fittest(self, population: list[Solution], *more: Solution | None) -> list[Solution]:
        everyone = [one for one in (*population, *more) if one]
        distinct = {f"{one.rank[0]:.9e} {one.rank[1]:.11e}": one for one in everyone[::-1]}
        return sorted(distinct.values(), key=lambda one: one.rank)[: self.plan.width]
