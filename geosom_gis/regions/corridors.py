"""Areas that must share a region, bundled with the corridors that connect them.

A bundle is one node to the optimizer. Each trial draws its own corridors, so they improve too.
"""

import heapq

import numpy as np

from geosom_gis.compiled.draws import uniform
from geosom_gis.compiled.jit import kernel
from geosom_gis.regions.merging import root_of
from geosom_gis.regions.network import Network, connected_pieces, contract

_TRESPASS = 1e6  # the cost of a step through another bundle, which makes the two one


def bundle(
    network: Network, ties: np.ndarray, zones: np.ndarray, rng: np.random.Generator
) -> tuple[Network, np.ndarray]:
    """Make one node of the areas of each tie (from 0; -1 is none), with corridors inside `zones`.

    Gives the network, and each area's place in it.
    """
    if ties.max() < 0:
        return network, np.arange(len(ties), dtype=np.int32)
    piece, n_pieces = connected_pieces(network, np.where(ties < 0, -1 - np.arange(len(ties)), ties))
    root = np.unique(piece, return_index=True)[1][piece].astype(np.int32)
    heads = np.unique(root[ties >= 0])
    heads = heads[
        np.lexsort([rng.random(len(heads)), rng.permutation(ties.max() + 1)[ties[heads]]])
    ]
    state, claims = rng.integers(2**63, size=1, dtype=np.uint64), ties.copy()
    distance, previous = np.full(len(ties), np.inf), np.empty(len(ties), np.int32)
    for at in np.flatnonzero(ties[heads[1:]] == ties[heads[:-1]]):
        _dig(network, zones, claims, root, heads[at + 1], heads[at], distance, previous, state)
    while not np.array_equal(root, root[root]):
        root = root[root]
    place, n_pieces = connected_pieces(network, root.astype(np.int64))
    return contract(network, place, n_pieces), place


@kernel
def _dig(
    network: Network,
    zones: np.ndarray,
    claims: np.ndarray,
    root: np.ndarray,
    start: int,
    goal: int,
    distance: np.ndarray,
    previous: np.ndarray,
    state: np.ndarray,
) -> None:
    """Unite `start` with `goal`'s bundle along a cheapest path over steps of random cost."""
    goal, tie = root_of(root, goal), claims[start]
    frontier, seen = [(0.0, np.int32(start))], [np.int32(start)]
    distance[start], previous[start] = 0.0, -1
    while frontier:
        so_far, node = heapq.heappop(frontier)
        if root_of(root, node) == goal:
            while node >= 0:
                root[root_of(root, node)] = goal
                claims[node] = tie if claims[node] < 0 else claims[node]
                node = previous[node]
            break
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            other = network.indices[edge]
            if distance[other] == np.inf and zones[other] == zones[node]:
                step = _TRESPASS if claims[other] >= 0 else np.log(uniform(state)) ** 2
                distance[other] = so_far + (0.0 if claims[other] == tie else step)
                previous[other] = node
                seen.append(other)
                heapq.heappush(frontier, (distance[other], other))
    for node in seen:
        distance[node] = np.inf
