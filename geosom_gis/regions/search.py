"""The search for the best regions: a small population, split, crossed and annealed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.draws import stream
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.regions.annealing import anneal
from geosom_gis.regions.merging import merge
from geosom_gis.regions.network import Network, connected_pieces, contract, cost_of

# Temperatures are in units of one area's total variance.
_HOTTEST, _MILDEST, _COLDEST = 1.5, 0.2, 0.04
_COARSENING = 6  # nodes of one level per node of the next
_REACH = 50
_MOVES_PER_CALL = 1_000_000  # keeps each kernel call short enough for Ctrl-C


class Plan(NamedTuple):
    """The amount of work: generations of `width` trials, each with `sweeps` per level."""

    width: int
    generations: int
    sweeps: int


class Solution(NamedTuple):
    """Each node's region, and the objective."""

    cost: float
    labels: np.ndarray


@dataclass(frozen=True)
class Search:
    """One problem for the optimizer. `unit` is the size of a typical move's change in cost."""

    network: Network
    n_regions: int
    unit: float
    plan: Plan
    seed: int

    def run(self, pieces: np.ndarray, n_jobs: int | None, tick: Callable[[], object]) -> Solution:
        """Start from the connected pieces of the labels `pieces`, and `tick` after each trial."""
        population: list[Solution] = []
        for generation in range(self.plan.generations):
            trials = [_Trial(self, generation, slot) for slot in range(self.plan.width)]
            parents = list(population)
            for child in in_threads(lambda t, p=parents: t.breed(p, pieces), trials, n_jobs):  # type: ignore[misc]
                if not any(np.isclose(child.cost, other.cost, 1e-12, 0) for other in population):
                    population.append(child)
                tick()
            population = sorted(population, key=lambda one: one.cost)[: self.plan.width]
        return population[0]


class _Trial:
    """The making of one new solution, on its own random stream."""

    def __init__(self, search: Search, generation: int, slot: int) -> None:
        self.search, self.network, self.n_regions = search, search.network, search.n_regions
        self.rng = np.random.default_rng([search.seed, generation, slot])
        self.state = stream(search.seed, generation, slot)
        self.heat = _MILDEST * (_HOTTEST / _MILDEST) ** self.rng.random()

    def breed(self, parents: list[Solution], pieces: np.ndarray) -> Solution:
        """Make too many regions, let them settle, merge the surplus away, and settle again."""
        surplus = 1 + int(self.n_regions * self.rng.random() ** 2)
        if not parents:
            labels = self._merged(pieces, self.n_regions + surplus)
        elif len(parents) > 1 and self.rng.random() < 0.5:
            one, other = self.rng.choice(len(parents), 2, replace=False)
            overlay = parents[one].labels * np.int64(self.n_regions) + parents[other].labels
            labels = self._merged(overlay, self.n_regions + surplus)
        else:
            parent = parents[self.rng.choice(len(parents), 2).min()].labels
            labels = merge(self.network, parent, self.n_regions + surplus, 1.0, self.state)[1]
        labels = self._settled(labels, self.search.plan.sweeps // 2)
        labels = self._settled(self._merged(labels, self.n_regions), self.search.plan.sweeps)
        return Solution(cost_of(self.network, labels, self.n_regions), labels)

    def _merged(self, labels: np.ndarray, target: int) -> np.ndarray:
        piece, n_pieces = connected_pieces(self.network, labels.astype(np.int64))
        if n_pieces < target:
            return merge(self.network, piece, target, 1.0, self.state)[1]
        coarse = contract(self.network, piece, n_pieces)
        return merge(coarse, np.zeros(n_pieces, np.int32), target, 0.5, self.state)[1][piece]

    def _settled(self, labels: np.ndarray, sweeps: int) -> np.ndarray:
        """Anneal the borders: first by large groups of areas, last by single ones."""
        network, n_regions, finer = self.network, int(labels.max()) + 1, []
        while len(labels) > 2 * _COARSENING * n_regions:
            coarse, place = merge(network, labels, len(labels) // _COARSENING, 1.0, self.state)
            finer.append((network, place))
            coarse_labels = np.empty(len(coarse.mass), np.int32)
            coarse_labels[place] = labels
            network, labels = coarse, coarse_labels
        cooling = np.append(
            self.heat * (_COLDEST / self.heat) ** np.linspace(0, 1, sweeps), [0] * 3
        )
        while True:
            unit = self.search.unit * (len(self.network.mass) / len(labels)) ** 0.4
            for part in slices(len(cooling), 1 + _MOVES_PER_CALL // len(labels)):
                anneal(network, labels, n_regions, cooling[part] * unit, _REACH, self.state)
            if not finer:
                return labels
            network, place = finer.pop()
            labels = labels[place]
