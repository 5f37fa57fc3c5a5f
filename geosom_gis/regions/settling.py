"""Annealing the borders on several levels: first by large groups of areas, last by single ones."""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.threads import slices
from geosom_gis.regions.annealing import anneal
from geosom_gis.regions.merging import merge
from geosom_gis.regions.network import Network

# Temperatures and fines are multiples of `Schedule.unit`.
_COLDEST = 0.04
_STIFF, RIGID = 30.0, 1e6
_COARSENING = 6  # nodes of one level per node of the next
_REACH = 50
_STAGES = 6  # in which fines rise
_QUENCH = np.zeros(3)
_MOVES_PER_CALL = 1_000_000  # keeps each kernel call short enough for Ctrl-C


class Schedule(NamedTuple):
    """Cool from `heat` over `sweeps`, while the fine for breaking a rule rises from `fine`.

    `unit` is the size of a typical move's change in cost.
    """

    unit: float
    heat: float
    fine: float
    sweeps: int


def settle(
    network: Network, labels: np.ndarray, schedule: Schedule, state: np.ndarray
) -> np.ndarray:
    """Give better borders for the same number of connected regions."""
    n_areas, n_regions, labels = len(labels), int(labels.max()) + 1, labels.copy()
    network, finer = network._replace(penalty=0.0), []
    while len(labels) > 2 * _COARSENING * n_regions:
        coarse, place = merge(network, labels, len(labels) // _COARSENING, 1.0, state)
        finer.append((network, place))
        network, labels = coarse, carried(labels, place, len(coarse.mass))
    while True:
        for fine, cooling in _stages(schedule, n_areas / len(labels), len(network.bounds) > 0):
            fined = network._replace(penalty=float(fine))
            for part in slices(len(cooling), 1 + _MOVES_PER_CALL // len(labels)):
                anneal(fined, labels, n_regions, cooling[part], _REACH, state)
        if not finer:
            return labels
        network, place = finer.pop()
        labels = labels[place]


def carried(labels: np.ndarray, place: np.ndarray, n_places: int) -> np.ndarray:
    """Give each coarse node the label of one of its members."""
    coarse = np.empty(n_places, np.int32)
    coarse[place] = labels
    return coarse


def _stages(
    schedule: Schedule, node_size: float, has_rules: bool
) -> list[tuple[float, np.ndarray]]:
    """Give the fines and temperatures for one level. Only single areas can meet a bound exactly."""
    unit, heat, fine, sweeps = schedule
    cooling = unit * node_size**0.4 * heat * (_COLDEST / heat) ** (np.arange(sweeps) / sweeps)
    if not has_rules:
        return [(0.0, np.append(cooling, _QUENCH))]
    fines = unit * np.geomspace(fine, max(fine, _STIFF / node_size**0.6), _STAGES)
    stages = list(zip(fines, np.array_split(cooling, _STAGES), strict=True))
    if node_size == 1:
        stages.append((unit * RIGID, np.append(np.full(sweeps // 4, cooling[-1]), _QUENCH)))
    return stages
