"""The making of one solution: split, merged, crossed, annealed and mended."""

import numpy as np

from geosom_gis.compiled.draws import stream
from geosom_gis.regions.corridors import bundle
from geosom_gis.regions.mending import URGENCY, mend
from geosom_gis.regions.merging import regroup
from geosom_gis.regions.network import Network, connected_pieces
from geosom_gis.regions.settling import RIGID, Schedule, carried, settle
from geosom_gis.regions.sharing import share_out
from geosom_gis.regions.solutions import Solution, solution_of

# No one heat or fine suits all data, so each trial draws its own from these ranges.
_HEATS = 0.2, 1.5
_FINES = 0.1, 10.0
_MENDS = (1, 1.0), (2, 1.0), (3, 1.0), (2, RIGID), (8, RIGID)  # rings of regions, and first fines


class Trial:
    """One numbered trial, with its own random stream, schedule and corridors."""

    def __init__(
        self, network: Network, ties: np.ndarray, unit: float, sweeps: int, seed: int, number: int
    ) -> None:
        self.network, self.ties, self.number = network, ties, number
        self.rng, self.state = np.random.default_rng([seed, number + 1]), stream(seed, number + 1)
        heat, fine = (low * (high / low) ** self.rng.random() for low, high in (_HEATS, _FINES))
        self.schedule = Schedule(unit, heat, fine, sweeps)

    def breed(self, parents: list[Solution], pieces: np.ndarray, n_regions: int) -> Solution | None:
        """Make too many regions, let them settle, merge the surplus away, and settle again.

        The surplus comes from `pieces`, from splitting a parent, or from overlaying two.
        """
        if parents and len(self.network.bounds) and self.rng.random() < 0.3:
            return self.nudge(parents, pieces, n_regions)
        parent = self._pick(parents)
        if parent is not None:
            mate = parents[self.rng.integers(len(parents))].labels if self.rng.random() < 0.6 else 0
            pieces = np.unique(parent * np.int64(n_regions) + mate, return_inverse=True)[1]
        network, place = self.bundled(parent if self.rng.random() < 0.7 else None)
        pieces = self._carried(pieces, place)
        if parent is None:  # a piece may hold bundles that have to part
            pieces[place[self.ties >= 0]] = -1 - place[self.ties >= 0]
        many = n_regions + 1 + int(n_regions * self.rng.random() ** 2)
        loose = network._replace(bounds=network.bounds * (n_regions / many, 1, 1))
        brief = self.schedule._replace(sweeps=self.schedule.sweeps // 2)
        labels = settle(loose, regroup(loose, pieces, many, self.state), brief, self.state)
        return self._finished(network, labels, place, n_regions, self.schedule)

    def nudge(self, parents: list[Solution], pieces: np.ndarray, n_regions: int) -> Solution | None:
        """Settle a parent again, or else `pieces`. Every other trial never lets a rule slip."""
        parent = self._pick(parents)
        network, place = self.bundled(parent if self.rng.random() < 0.7 else None)
        labels = self._carried(pieces if parent is None else parent, place)
        schedule = self.schedule._replace(fine=RIGID) if self.number % 2 else self.schedule
        return self._finished(network, labels, place, n_regions, schedule)

    def adopt(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        """Change labels only as far as the ties and the count require."""
        pieces = connected_pieces(self.network, labels.astype(np.int64))[0]
        pairs = np.unique(np.column_stack([self.ties, pieces])[self.ties >= 0], axis=0)
        network, place = self.bundled(pieces if np.diff(pairs[:, 0]).all() else None)
        strict = network._replace(penalty=network.penalty * RIGID)
        labels = regroup(strict, self._carried(labels, place), n_regions, self.state)
        return self._solution(labels[place], n_regions)

    def bundled(self, zones: np.ndarray | None) -> tuple[Network, np.ndarray]:
        """Give the network with the ties bundled, by corridors inside any `zones`."""
        zones = np.zeros(len(self.ties), np.int32) if zones is None else zones
        network, place = bundle(self.network, self.ties, zones, self.rng)
        fine = self.schedule.fine * self.schedule.unit if len(network.bounds) else 0
        return network._replace(penalty=float(fine)), place

    def _pick(self, parents: list[Solution]) -> np.ndarray | None:
        """Draw a parent's labels, favouring the better ones."""
        return parents[self.rng.integers(len(parents), size=2).min()].labels if parents else None

    def _carried(self, labels: np.ndarray, place: np.ndarray) -> np.ndarray:
        """Give each bundle the label of a tied area, and not of its corridors."""
        coarse, is_tied = carried(labels, place, int(place.max()) + 1), self.ties >= 0
        coarse[place[is_tied]] = labels[is_tied]
        return coarse

    def _finished(
        self, network: Network, labels: np.ndarray, place: np.ndarray, count: int, plan: Schedule
    ) -> Solution | None:
        labels = settle(network, regroup(network, labels, count, self.state), plan, self.state)
        solution = solution_of(network, labels)
        if solution.rank[0] > 0:
            solution = share_out(network, solution, self.state)
        for rings, fine in _MENDS:
            if solution.rank[0] > 0:
                urgent = Schedule(plan.unit * URGENCY, 0.5, fine, plan.sweeps)
                solution = mend(network, solution, rings, urgent, self.state)
        return self._solution(solution.labels[place], count)

    def _solution(self, labels: np.ndarray, n_regions: int) -> Solution | None:
        return solution_of(self.network, labels) if labels.max() + 1 == n_regions else None
