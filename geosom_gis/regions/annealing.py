"""Moving nodes across borders by simulated annealing. Regions stay connected after every move."""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.draws import below, uniform
from geosom_gis.compiled.jit import filling_kernel, inner_kernel, one_use_kernel
from geosom_gis.regions.merging import root_of
from geosom_gis.regions.network import Network, add_up, merit

_HOPELESS = 12.0  # temperatures; a move that costs more is refused without a draw


class _Regions(NamedTuple):
    labels: np.ndarray
    masses: np.ndarray
    merits: np.ndarray
    foreign: np.ndarray  # each node's number of neighbours in other regions


class _Search(NamedTuple):
    """Scratch space for finding what a move would cut off."""

    front: np.ndarray  # by node: the front that reached it, or -1
    queue: np.ndarray
    joined: np.ndarray  # by front: the front that it has met
    waiting: np.ndarray  # by front: its nodes still in the queue
    moving: np.ndarray
    mass: np.ndarray


def anneal(
    network: Network,
    labels: np.ndarray,
    n_regions: int,
    temperatures: np.ndarray,
    reach: int,
    state: np.ndarray,
) -> None:
    """Offer each border node one move per temperature, changing `labels` in place.

    A node takes along any branches of its region that hang on it. The search for those gives up
    after `reach` nodes, and then the move is refused.
    """
    regions = _Regions(labels, *add_up(network, labels, n_regions), np.zeros(len(labels), np.int32))
    front, queue, joined, waiting, moving = np.full((5, len(labels)), -1, np.int32)
    search = _Search(front, queue, joined, waiting, moving, np.zeros_like(network.mass[:1]))
    _anneal(network, regions, search, temperatures, reach, state)


@filling_kernel
def _anneal(
    network: Network,
    regions: _Regions,
    search: _Search,
    temperatures: np.ndarray,
    reach: int,
    state: np.ndarray,
) -> None:
    labels, n = regions.labels, len(regions.labels)
    for node in range(n):
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            regions.foreign[node] += labels[network.indices[edge]] != labels[node]
    for temperature in temperatures:
        for node in range(n):
            if regions.foreign[node]:
                _offer_move(network, regions, search, node, temperature, reach, state)


@one_use_kernel
def _offer_move(
    network: Network,
    regions: _Regions,
    search: _Search,
    node: int,
    temperature: float,
    reach: int,
    state: np.ndarray,
) -> None:
    labels, first, last = regions.labels, network.indptr[node], network.indptr[node + 1]
    if regions.foreign[node] == last - first:
        return  # the node is all of its region
    source = target = np.intp(labels[node])  # one type of index, so that `merit` compiles once
    skip = below(state, np.intp(regions.foreign[node]))
    for edge in range(first, last):
        label = labels[network.indices[edge]]
        skip -= label != source
        target = label if skip == -1 and label != source else target
    rise = _loss_of_merit(network, regions, network.mass, node, source, target)
    for edge in range(first, last):
        label = labels[network.indices[edge]]
        rise += network.border[edge] * ((label == source) - (label == target))
    if rise >= _HOPELESS * temperature:
        return
    allowed = -temperature * np.log(uniform(state))
    if rise >= allowed:
        return
    n_moving = _gather_branches(network, labels, search, node, reach)
    if n_moving == 1 or (
        n_moving > 1 and _rise_of_group(network, regions, search, n_moving, target) < allowed
    ):
        for at in range(n_moving):
            _move(network, regions, search.moving[at], target)


@inner_kernel
def _loss_of_merit(
    network: Network, regions: _Regions, mass: np.ndarray, row: int, source: int, target: int
) -> float:
    after = merit(network, regions.masses, source, -1.0, mass, row)
    after += merit(network, regions.masses, target, 1.0, mass, row)
    return regions.merits[source] + regions.merits[target] - after


@one_use_kernel
def _rise_of_group(
    network: Network, regions: _Regions, search: _Search, n_moving: int, target: int
) -> float:
    labels, rise = regions.labels, 0.0
    source = np.intp(labels[search.moving[0]])
    for column in range(search.mass.shape[1]):
        search.mass[0, column] = 0.0
    for at in range(n_moving):
        node = search.moving[at]
        labels[node] = -1
        for column in range(search.mass.shape[1]):
            search.mass[0, column] += network.mass[node, column]
    for at in range(n_moving):
        node = search.moving[at]
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            label = labels[network.indices[edge]]
            rise += network.border[edge] * ((label == source) - (label == target))
    for at in range(n_moving):
        labels[search.moving[at]] = source
    return rise + _loss_of_merit(network, regions, search.mass, np.intp(0), source, target)


@one_use_kernel
def _move(network: Network, regions: _Regions, node: int, target: int) -> None:
    source, masses = np.intp(regions.labels[node]), regions.masses
    regions.labels[node] = target
    for column in range(masses.shape[1]):
        masses[source, column] -= network.mass[node, column]
        masses[target, column] += network.mass[node, column]
    regions.merits[source] = merit(network, masses, source, 0.0, masses, source)
    regions.merits[target] = merit(network, masses, target, 0.0, masses, target)
    for edge in range(network.indptr[node], network.indptr[node + 1]):
        other = network.indices[edge]
        change = (regions.labels[other] == source) - (regions.labels[other] == target)
        regions.foreign[other] += change
        regions.foreign[node] += change


@one_use_kernel
def _gather_branches(
    network: Network, labels: np.ndarray, search: _Search, node: int, reach: int
) -> int:
    """List `node` and what only it connects to its region in ``search.moving``; 0 if unsure.

    A front spreads from each of the node's neighbours in the region. Fronts that meet become one,
    and one that runs dry is a branch. The search ends when a single front is still spreading.
    """
    front, queue, joined, waiting = search.front, search.queue, search.joined, search.waiting
    source, tail = labels[node], 0
    labels[node] = -1
    for edge in range(network.indptr[node], network.indptr[node + 1]):
        other = network.indices[edge]
        if labels[other] == source:
            front[other], queue[tail], joined[tail], waiting[tail] = tail, other, tail, 1
            tail += 1
    head, spreading, limit = 0, tail, tail + reach
    while spreading > 1 and head < limit:
        here = queue[head]
        own = root_of(joined, np.intp(front[here]))
        head += 1
        for edge in range(network.indptr[here], network.indptr[here + 1]):
            other = network.indices[edge]
            if labels[other] != source:
                continue
            if front[other] < 0:
                front[other], queue[tail] = own, other
                waiting[own] += 1
                tail += 1
            met = root_of(joined, np.intp(front[other]))
            if met != own:
                joined[met] = own
                waiting[own] += waiting[met]
                spreading -= 1
        waiting[own] -= 1
        if waiting[own] == 0 and spreading > 1:
            waiting[own] = -1
            spreading -= 1
    labels[node], search.moving[0], n_moving = source, node, 1
    for at in range(tail):
        if waiting[root_of(joined, np.intp(front[queue[at]]))] < 0:
            search.moving[n_moving] = queue[at]
            n_moving += 1
        front[queue[at]] = -1
    return n_moving if spreading == 1 else 0
