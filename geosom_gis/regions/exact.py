"""The exact optimum for a handful of areas, by dynamic programming over their subsets."""

import numpy as np

from geosom_gis.regions.network import Network, appraise, as_graph
from geosom_gis.regions.solutions import Solution, solution_of

MOST_AREAS = 12  # time and memory triple with each one more


def exact_regions(network: Network, ties: np.ndarray, counts: range) -> Solution | None:
    """Give the best regions at the highest of the `counts` that comes nearest to the rules."""
    n = len(ties)
    sets = (np.arange(2**n)[:, None] >> np.arange(n)) & 1 == 1
    rank = _ranks(network, ties, sets)
    region = rest = np.zeros(1, int)
    for bit in 1 << np.arange(n):
        region, rest = np.r_[region, region | bit, region], np.r_[rest, rest, rest | bit]
    # The region with the lowest area comes first, so that each division is met once.
    usable = np.isfinite(rank[region]) & (rest & ((region & -region) - 1) == 0)
    region, rest = region[usable], rest[usable]
    best = np.full((counts[-1] + 1, len(sets)), np.inf, complex)
    best[0, 0] = 0
    for count in range(counts[-1]):
        np.minimum.at(best[count + 1], region | rest, rank[region] + best[count, rest])

    count = min(reversed(counts), key=lambda count: best[count, -1].real)
    if not np.isfinite(best[count, -1]):
        return None
    labels, left = np.empty(n, np.int32), len(sets) - 1
    for label in reversed(range(count)):
        ways = np.flatnonzero(region | rest == left)
        way = ways[(rank[region[ways]] + best[label, rest[ways]]).argmin()]
        labels[sets[region[way]]], left = label, rest[way]
    return solution_of(network, labels)


def _ranks(network: Network, ties: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """Give each set's violation and cost as one complex number, since those sort by both."""
    graph = as_graph(network).toarray()
    reached = sets & (sets.cumsum(axis=1) == 1)
    for _ in ties:
        reached |= (reached @ graph > 0) & sets
    tied = (ties[:, None] == ties) & (ties >= 0)
    is_region = (reached == sets).all(axis=1) & sets.any(axis=1)
    is_region &= ~(sets @ tied & ~sets).any(axis=1)
    apart = network._replace(indptr=np.zeros(len(sets) + 1, np.int32), mass=sets @ network.mass)
    violations, costs = appraise(apart, np.arange(len(sets), dtype=np.int32), len(sets))
    costs += (sets @ np.maximum(graph - 1, 0) * ~sets).sum(axis=1) / 2
    return np.where(is_region, violations + 1j * costs, np.inf)
