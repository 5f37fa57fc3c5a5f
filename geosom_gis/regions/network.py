"""The graph that the optimizer works on, at any level of detail, and its objective.

The objective is the within-region sum of squares plus the price of the border between regions.
The total sum of squares is fixed, so only ``sum**2 / count`` of each region needs tracking.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from geosom_gis.compiled.jit import inner_kernel, kernel

_NEXT_TO_NOTHING = 1e-9  # keeps a count that is zero, give or take rounding, out of divisions


class Network(NamedTuple):
    """Nodes, each an area or a connected group of areas, with edges in CSR form.

    A node's `mass` adds up over its areas: `n_values` sums, then one count or, where there are
    blanks, a count for each sum. `border` is what it costs to cut each edge.
    """

    indptr: np.ndarray
    indices: np.ndarray
    border: np.ndarray
    mass: np.ndarray
    n_values: int
    n_counts: int


def network_of(
    graph: sparse.csr_array, values: np.ndarray, weights: np.ndarray, price: float
) -> Network:
    """Make each area a node. `values` may hold NaN, which weighs nothing."""
    blank = np.isnan(values)
    counts = weights[:, None] * (~blank if blank.any() else 1)
    centred = np.where(blank, 0, values - np.nanmean(values, axis=0))
    return Network(
        graph.indptr.astype(np.int32),
        graph.indices.astype(np.int32),
        np.full(graph.nnz, float(price)),
        np.ascontiguousarray(np.hstack([centred * weights[:, None], counts])),
        values.shape[1],
        counts.shape[1],
    )


@inner_kernel
def explained(
    network: Network, masses: np.ndarray, one: int, sign: float, others: np.ndarray, other: int
) -> float:
    """Give the sum of squares that the mean of ``masses[one] + sign * others[other]`` explains."""
    n_values, total = network.n_values, 0.0
    if network.n_counts == 1:
        for column in range(n_values):
            total += (masses[one, column] + sign * others[other, column]) ** 2
        return total / (masses[one, n_values] + sign * others[other, n_values] + _NEXT_TO_NOTHING)
    for column in range(n_values):
        count = masses[one, n_values + column] + sign * others[other, n_values + column]
        total += (masses[one, column] + sign * others[other, column]) ** 2 / (
            count + _NEXT_TO_NOTHING
        )
    return total


@kernel
def add_up(network: Network, labels: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """Give each label's mass, and the sum of squares that it explains."""
    masses, fits = np.zeros((n_labels, network.mass.shape[1])), np.empty(n_labels)
    for node in range(len(labels)):
        for column in range(masses.shape[1]):
            masses[labels[node], column] += network.mass[node, column]
    for label in range(n_labels):
        fits[label] = explained(network, masses, label, 0.0, masses, label)
    return masses, fits


@kernel
def cost_of(network: Network, labels: np.ndarray, n_labels: int) -> float:
    """Give the objective, less the total sum of squares."""
    cost = 0.0
    for fit in add_up(network, labels, n_labels)[1]:
        cost -= fit
    for node in range(len(labels)):
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            if labels[network.indices[edge]] != labels[node]:
                cost += network.border[edge] / 2
    return cost


@kernel
def contract(network: Network, group: np.ndarray, n_groups: int) -> Network:
    """Make one node of each group."""
    first, following = np.full(n_groups, -1, np.int32), np.empty(len(group), np.int32)
    for node in range(len(group)):
        following[node], first[group[node]] = first[group[node]], node
    indptr, slot = np.zeros(n_groups + 1, np.int32), np.full(n_groups, -1, np.int32)
    indices, border = np.empty(len(network.indices), np.int32), np.empty(len(network.indices))
    n_edges = 0
    for own in range(n_groups):
        node = first[own]
        while node >= 0:
            for edge in range(network.indptr[node], network.indptr[node + 1]):
                across = group[network.indices[edge]]
                if across == own:
                    continue
                if slot[across] < indptr[own]:
                    slot[across], indices[n_edges], border[n_edges] = n_edges, across, 0.0
                    n_edges += 1
                border[slot[across]] += network.border[edge]
            node = following[node]
        indptr[own + 1] = n_edges
    mass = add_up(network, group, n_groups)[0]
    return Network(
        indptr, indices[:n_edges], border[:n_edges], mass, network.n_values, network.n_counts
    )


@kernel
def connected_pieces(network: Network, labels: np.ndarray) -> tuple[np.ndarray, int]:
    """Split each label into its connected pieces, and count them all."""
    piece, stack = np.full(len(labels), -1, np.int32), np.empty(len(labels), np.int32)
    n_pieces = 0
    for seed in range(len(labels)):
        if piece[seed] >= 0:
            continue
        piece[seed], stack[0], height = n_pieces, seed, 1
        while height:
            height -= 1
            node = stack[height]
            for edge in range(network.indptr[node], network.indptr[node + 1]):
                other = network.indices[edge]
                if piece[other] < 0 and labels[other] == labels[node]:
                    piece[other], stack[height] = n_pieces, other
                    height += 1
        n_pieces += 1
    return piece, n_pieces
