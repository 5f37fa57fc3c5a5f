"""Merging neighbours by Ward's criterion, less the price of the border that a merge removes."""

import numpy as np

from geosom_gis.compiled.draws import uniform
from geosom_gis.compiled.jit import filling_kernel, inner_kernel
from geosom_gis.regions.network import Network, connected_pieces, contract, linked, merit

_SHARE_PER_ROUND = 0.3  # of the merges still to do; the last few go one at a time


def merge(
    network: Network, blocks: np.ndarray, target: int, noise: float, state: np.ndarray
) -> tuple[Network, np.ndarray]:
    """Merge nodes, never across `blocks`, until `target` are left or none can merge.

    `noise` scatters the costs by up to that factor. Gives the coarser network, and each node's
    place in it.
    """
    # The rounds work on one copy: with many columns, a copy for each would take most of the time.
    place, network = np.arange(len(blocks), dtype=np.int32), _with_own_mass(network)
    while len(blocks) > target:
        partner, group, root = np.empty((3, len(blocks)), np.int32)
        cost, luck = np.empty((2, len(blocks)))
        _best_partners(network, blocks, noise, state, partner, cost, luck)
        quota = max(1, int((len(blocks) - target) * _SHARE_PER_ROUND))
        # A pair that choose each other take two places in this order.
        order = np.argsort(cost, kind="stable")[: 2 * quota]
        _join(network, partner, luck, order, quota, cost[order[-1]], root, group)
        kept = np.flatnonzero(root == np.arange(len(root)))
        if len(kept) == len(blocks):
            break
        network = linked(network, group, network.mass[: len(kept)])
        blocks, place = blocks[kept], group[place]
    return _with_own_mass(network), place


def _with_own_mass(network: Network) -> Network:
    return network._replace(mass=network.mass.copy())


def regroup(network: Network, labels: np.ndarray, target: int, state: np.ndarray) -> np.ndarray:
    """Merge, or split, the connected pieces of any labels into about `target` regions."""
    piece, n_pieces = connected_pieces(network, labels.astype(np.int64))
    if n_pieces < target:
        return merge(network._replace(penalty=0.0), piece, target, 1.0, state)[1]
    coarse = contract(network, piece, n_pieces)
    return merge(coarse, np.zeros(n_pieces, np.int32), target, 0.5, state)[1][piece]


@inner_kernel
def _loss(network: Network, mass: np.ndarray, one: int, other: int) -> float:
    apart = merit(network, mass, one, 0.0, mass, one)
    apart += merit(network, mass, other, 0.0, mass, other)
    return apart - merit(network, mass, one, 1.0, mass, other)


@filling_kernel
def _best_partners(
    network: Network,
    blocks: np.ndarray,
    noise: float,
    state: np.ndarray,
    partner: np.ndarray,
    cost: np.ndarray,
    luck: np.ndarray,
) -> None:
    """Find each node's cheapest partner, the cost, and what was added to Ward's loss to get it."""
    for node in range(len(blocks)):
        partner[node], cost[node], luck[node] = -1, np.inf, 0.0
    for node in range(len(blocks)):
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            other = network.indices[edge]
            if other < node or blocks[other] != blocks[node]:
                continue
            loss = _loss(network, network.mass, node, np.intp(other))
            extra = abs(loss) * noise * uniform(state) - network.border[edge]
            if loss + extra < cost[node]:
                partner[node], cost[node], luck[node] = other, loss + extra, extra
            if loss + extra < cost[other]:
                partner[other], cost[other], luck[other] = node, loss + extra, extra


@filling_kernel
def _join(
    network: Network,
    partner: np.ndarray,
    luck: np.ndarray,
    order: np.ndarray,
    quota: int,
    dearest: float,
    root: np.ndarray,
    group: np.ndarray,
) -> None:
    """Merge up to `quota` nodes with their partners, if earlier merges have not made that dear.

    Each node gets its `root` and its `group`, and the groups' masses take the network's first rows.
    """
    mass = network.mass
    for node in range(len(root)):
        root[node] = node
    for node in order:
        if quota == 0 or partner[node] < 0:
            break
        one, other = root_of(root, node), root_of(root, np.intp(partner[node]))
        changed = one != node or other != partner[node]
        if one == other or (changed and _loss(network, mass, one, other) + luck[node] > dearest):
            continue
        one, other = min(one, other), max(one, other)
        root[other] = one
        for column in range(mass.shape[1]):
            mass[one, column] += mass[other, column]
        quota -= 1
    n_groups = 0
    for node in range(len(root)):
        if root[node] == node:
            group[node] = n_groups
            for column in range(mass.shape[1] if n_groups < node else 0):
                mass[n_groups, column] = mass[node, column]
            n_groups += 1
        else:
            group[node] = group[root[node]]


@inner_kernel
def root_of(root: np.ndarray, node: int) -> int:
    """Follow a union-find forest to a node's root."""
    while root[node] != node:
        root[node] = root[root[node]]
        node = root[node]
    return node
