"""The search for the best regions: a small population, split, merged, crossed and annealed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.draws import stream
from geosom_gis.compiled.threads import in_threads
from geosom_gis.regions import exact
from geosom_gis.regions.corridors import bundle
from geosom_gis.regions.mending import URGENCY, mend
from geosom_gis.regions.merging import regroup
from geosom_gis.regions.network import Network
from geosom_gis.regions.settling import RIGID, Schedule, carried, settle
from geosom_gis.regions.solutions import Solution, better_parts, solution_of

_HEATS = 0.2, 1.5
_FINES = 0.1, 10.0
_RINGS = 1, 2, 3
_SMALLEST_THREADED = 1000  # areas; on fewer, threads mostly wait for one another


class Plan(NamedTuple):
    """The amount of work: generations of `width` trials, each with `sweeps` per level."""

    width: int
    generations: int
    sweeps: int


@dataclass(frozen=True)
class Search:
    """One problem for the optimizer.

    `ties` numbers the sets of areas that must share a region, with -1 for free areas. `unit` is
    the size of a typical move's change in cost. `tick` is called after each trial.
    """

    network: Network
    ties: np.ndarray
    unit: float
    plan: Plan
    seed: int
    n_jobs: int | None
    tick: Callable[[], object] = int

    def appraise(self, labels: np.ndarray) -> Solution:
        """Take labels as they are."""
        return solution_of(self.network, labels.astype(np.int32))

    def from_pieces(self, pieces: np.ndarray, n_regions: int) -> Solution | None:
        """Build regions from the connected pieces of any labels; None if the ties leave too few."""
        if len(pieces) <= exact.MOST_AREAS:
            return exact.exact_regions(self.network, self.ties, range(n_regions, n_regions + 1))
        return self._evolve(lambda trial, parents: trial.breed(parents, pieces, n_regions), [])

    def from_regions(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        """Move the borders of existing regions, without merging or splitting any that fit."""
        given = Trial(self, -1).adopt(labels, n_regions)

        def make(trial: Trial, parents: list[Solution]) -> Solution | None:
            return trial.nudge(trial.pick(parents) if parents else None, labels, n_regions)

        return self._evolve(make, [given] if given else [])

    def trials(
        self, make: Callable[["Trial"], Solution | None], first: int, count: int
    ) -> list[Solution]:
        """Run numbered trials on all threads."""
        n_jobs = self.n_jobs if len(self.ties) >= _SMALLEST_THREADED else 1
        found = []
        for solution in in_threads(
            lambda at: make(Trial(self, at)), range(first, first + count), n_jobs
        ):
            found += [solution] if solution else []
            self.tick()
        return found

    def _evolve(
        self, make: Callable[..., Solution | None], population: list[Solution]
    ) -> Solution | None:
        width, generations, _ = self.plan
        for generation in range(4 * generations + 4):
            # Rules that are hard to meet get extra generations.
            if generation >= generations and population and population[0].rank[0] == 0:
                break
            children = self.trials(partial(make, parents=population), generation * width, width)
            for child in children:
                population += [child, better_parts(population[0], child)] if population else [child]
                distinct = {
                    f"{one.rank[0]:.9e} {one.rank[1]:.11e}": one for one in population[::-1]
                }
                population[:] = sorted(distinct.values(), key=lambda one: one.rank)[:width]
        return population[0] if population else None


class Trial:
    """The making of one solution, on its own random stream and with its own corridors."""

    def __init__(self, search: Search, number: int) -> None:
        self.search, self.number = search, number
        self.rng = np.random.default_rng([search.seed, number + 1])
        self.state = stream(search.seed, number + 1)
        heat, fine = (low * (high / low) ** self.rng.random() for low, high in (_HEATS, _FINES))
        self.schedule = Schedule(search.unit, heat, fine, search.plan.sweeps)

    def pick(self, parents: list[Solution]) -> np.ndarray:
        """Draw a parent's labels, favouring the better ones."""
        return parents[self.rng.integers(len(parents), size=2).min()].labels

    def breed(self, parents: list[Solution], pieces: np.ndarray, n_regions: int) -> Solution | None:
        """Make too many regions, let them settle, merge the surplus away, and settle again.

        The surplus comes from `pieces`, from splitting a parent, or from overlaying two.
        """
        parent = self.pick(parents) if parents else None
        if parent is not None and len(self.search.network.bounds) and self.rng.random() < 0.3:
            return self.nudge(parent, pieces, n_regions)
        if parent is not None:
            mate = parents[self.rng.integers(len(parents))].labels if self.rng.random() < 0.6 else 0
            pieces = np.unique(parent * np.int64(n_regions) + mate, return_inverse=True)[1]
        network, place = self.bundled(parent)
        many = n_regions + 1 + int(n_regions * self.rng.random() ** 2)
        loose = network._replace(bounds=network.bounds * (n_regions / many, 1, 1))
        pieces = self._carried(pieces, place)
        if parent is None:  # a piece may hold bundles that have to part
            pieces[place[self.search.ties >= 0]] = -1 - place[self.search.ties >= 0]
        labels = regroup(loose, pieces, many, self.state)
        labels = settle(
            loose, labels, self.schedule._replace(sweeps=self.schedule.sweeps // 2), self.state
        )
        labels = settle(
            network, regroup(network, labels, n_regions, self.state), self.schedule, self.state
        )
        return self._mended(network, labels, place, n_regions)

    def nudge(
        self, parent: np.ndarray | None, start: np.ndarray, n_regions: int
    ) -> Solution | None:
        """Settle a parent again, or else `start`. Every other trial never lets a rule slip."""
        network, place = self.bundled(parent)
        labels = self._carried(start if parent is None else parent, place)
        schedule = self.schedule._replace(fine=RIGID) if self.number % 2 else self.schedule
        labels = settle(
            network, regroup(network, labels, n_regions, self.state), schedule, self.state
        )
        return self._mended(network, labels, place, n_regions)

    def adopt(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        """Change labels only as far as the ties and the count require."""
        is_tied = self.search.ties >= 0
        pairs = np.unique(np.column_stack([self.search.ties, labels])[is_tied], axis=0)
        network, place = self._bundled(
            labels if len(pairs) == len(np.unique(pairs[:, 0])) else None
        )
        labels = regroup(network, self._carried(labels, place), n_regions, self.state)
        return self._solution(labels[place], n_regions)

    def bundled(self, parent: np.ndarray | None) -> tuple[Network, np.ndarray]:
        """Give this trial's network, whose corridors mostly stay inside the parent's regions."""
        return self._bundled(parent if self.rng.random() < 0.7 else None)

    def _bundled(self, zones: np.ndarray | None) -> tuple[Network, np.ndarray]:
        zones = (
            np.zeros(len(self.search.ties), np.int32) if zones is None else zones.astype(np.int32)
        )
        network, place = bundle(self.search.network, self.search.ties, zones, self.rng)
        fine = self.schedule.fine * self.schedule.unit if len(network.bounds) else 0
        return network._replace(penalty=float(fine)), place

    def _carried(self, labels: np.ndarray, place: np.ndarray) -> np.ndarray:
        """Give each bundle the label of a tied area, and not of its corridors."""
        coarse, is_tied = carried(labels, place, int(place.max()) + 1), self.search.ties >= 0
        coarse[place[is_tied]] = labels[is_tied]
        return coarse

    def _mended(
        self, network: Network, labels: np.ndarray, place: np.ndarray, n_regions: int
    ) -> Solution | None:
        solution = solution_of(network, labels)
        schedule = self.schedule._replace(unit=self.search.unit * URGENCY, heat=0.5, fine=1.0)
        for rings in _RINGS:
            if solution.rank[0] > 0:
                solution = mend(network, solution, rings, schedule, self.state)
        return self._solution(solution.labels[place], n_regions)

    def _solution(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        return self.search.appraise(labels) if labels.max() + 1 == n_regions else None
