"""The graph that the optimizer works on, at any level of detail, and its objective.

The objective is the within-region sum of squares plus the price of the border between regions.
The total sum of squares is fixed, so only ``sum**2 / count`` of each region needs tracking.
Size rules enter as a fine, which the search raises until no region breaks one.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from geosom_gis.compiled.jit import filling_kernel, inner_kernel

_NEXT_TO_NOTHING = 1e-9  # keeps a count that is zero, give or take rounding, out of divisions


class Network(NamedTuple):
    """Nodes, each an area or a connected group of areas, with edges in CSR form.

    A node's `mass` adds up over its areas: `n_values` sums; then one count or, where there are
    blanks, a count for each sum; then a total for each row of `bounds`. `border` is what it costs
    to cut each edge. A row of `bounds` is a total's least and most, and the amount of it that makes
    one unit of violation, which costs `penalty`.
    """

    indptr: np.ndarray
    indices: np.ndarray
    border: np.ndarray
    mass: np.ndarray
    n_values: int
    n_counts: int
    bounds: np.ndarray
    penalty: float


def network_of(
    graph: sparse.csr_array,
    values: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    bounds: np.ndarray,
    price: float,
) -> Network:
    """Make each area a node. `values` may hold NaN, which weighs nothing."""
    blank = np.isnan(values)
    counts = weights[:, None] * (~blank if blank.any() else 1)
    centred = np.where(blank, 0, values - np.nanmean(values, axis=0))
    return Network(
        graph.indptr.astype(np.int32),
        graph.indices.astype(np.int32),
        np.full(graph.nnz, float(price)),
        np.ascontiguousarray(np.hstack([centred * weights[:, None], counts, totals])),
        values.shape[1],
        counts.shape[1],
        np.ascontiguousarray(bounds, float),
        0.0,
    )


def as_graph(network: Network) -> sparse.csr_array:
    """Give the edges as a matrix of their prices plus 1, since a price may be 0."""
    shape = (len(network.mass),) * 2
    return sparse.csr_array((network.border + 1, network.indices, network.indptr), shape)


def subnetwork(network: Network, nodes: np.ndarray) -> Network:
    """Keep some nodes, and the edges between them."""
    inner = as_graph(network)[nodes][:, nodes]
    return network._replace(
        indptr=inner.indptr.astype(np.int32),
        indices=inner.indices.astype(np.int32),
        border=inner.data - 1,
        mass=network.mass[nodes],
    )


@inner_kernel
def merit(
    network: Network, masses: np.ndarray, one: int, sign: float, others: np.ndarray, other: int
) -> float:
    """Give the sum of squares that ``masses[one] + sign * others[other]`` explains, less fines."""
    n_values, total = network.n_values, 0.0
    if network.n_counts == 1:
        for column in range(n_values):
            total += (masses[one, column] + sign * others[other, column]) ** 2
        total /= masses[one, n_values] + sign * others[other, n_values] + _NEXT_TO_NOTHING
    else:
        for column in range(n_values):
            count = masses[one, n_values + column] + sign * others[other, n_values + column]
            squared = (masses[one, column] + sign * others[other, column]) ** 2
            total += squared / (count + _NEXT_TO_NOTHING)
    if network.penalty > 0:
        total -= network.penalty * _violation(network, masses, one, sign, others, other)
    return total


@inner_kernel
def _violation(
    network: Network, masses: np.ndarray, one: int, sign: float, others: np.ndarray, other: int
) -> float:
    bounds, first, total = network.bounds, network.n_values + network.n_counts, 0.0
    for rule in range(len(bounds)):
        amount = masses[one, first + rule] + sign * others[other, first + rule]
        off = max(bounds[rule, 0] - amount, amount - bounds[rule, 1])
        if off > 0:
            # Growing faster than the miss lets a shortfall spread until it meets a surplus.
            total += off / bounds[rule, 2] * (1 + off / max(amount, bounds[rule, 0]))
    return total


def add_up(network: Network, labels: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """Give each label's mass and merit."""
    masses, merits = np.zeros((n_labels, network.mass.shape[1])), np.empty(n_labels)
    _add_up(network, labels, masses, merits)
    return masses, merits


@filling_kernel
def _add_up(network: Network, labels: np.ndarray, masses: np.ndarray, merits: np.ndarray) -> None:
    for node in range(len(labels)):
        for column in range(masses.shape[1]):
            masses[labels[node], column] += network.mass[node, column]
    for label in range(len(masses)):
        merits[label] = merit(network, masses, label, 0.0, masses, label)


def appraise(network: Network, labels: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """Give each label's violation, and its part of the objective less the total sum of squares."""
    masses, merits = add_up(network, labels, n_labels)
    violations, costs = np.empty(n_labels), -merits
    _appraise(network, labels, masses, violations, costs)
    return violations, costs


@filling_kernel
def _appraise(
    network: Network,
    labels: np.ndarray,
    masses: np.ndarray,
    violations: np.ndarray,
    costs: np.ndarray,
) -> None:
    for label in range(len(masses)):
        violations[label] = _violation(network, masses, label, 0.0, masses, label)
    for node in range(len(labels)):
        for edge in range(network.indptr[node], network.indptr[node + 1]):
            if labels[network.indices[edge]] != labels[node]:
                costs[labels[node]] += network.border[edge] / 2


def contract(network: Network, group: np.ndarray, n_groups: int) -> Network:
    """Make one node of each group."""
    return linked(network, group, add_up(network, group, n_groups)[0])


def linked(network: Network, group: np.ndarray, mass: np.ndarray) -> Network:
    """Give the groups, whose `mass` is known, the edges between their nodes."""
    indptr, indices = np.empty(len(mass) + 1, np.int32), np.empty_like(network.indices)
    border = np.empty(len(indices))
    _link(
        network, group, indptr, indices, border, np.empty((3, max(len(group), len(mass))), np.int32)
    )
    return Network(indptr, indices[: indptr[-1]], border[: indptr[-1]], mass, *network[4:])


@filling_kernel
def _link(
    network: Network,
    group: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    border: np.ndarray,
    scratch: np.ndarray,
) -> None:
    first, following, slot = scratch[0], scratch[1], scratch[2]
    for own in range(len(indptr) - 1):
        first[own] = slot[own] = -1
    for node in range(len(group)):
        following[node], first[group[node]] = first[group[node]], node
    indptr[0] = n_edges = 0
    for own in range(len(indptr) - 1):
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


def connected_pieces(network: Network, labels: np.ndarray) -> tuple[np.ndarray, int]:
    """Split each label into its connected pieces, and count them all."""
    piece = np.full(len(labels), -1, np.int32)
    _flood(network, labels, piece, np.empty_like(piece))
    return piece, int(piece.max(initial=-1)) + 1


@filling_kernel
def _flood(network: Network, labels: np.ndarray, piece: np.ndarray, stack: np.ndarray) -> None:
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
