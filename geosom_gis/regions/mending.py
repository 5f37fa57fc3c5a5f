"""Reworking only the surroundings of the regions that break a rule."""

import numpy as np

from geosom_gis.regions.network import Network, as_graph
from geosom_gis.regions.settling import Schedule, settle
from geosom_gis.regions.solutions import Solution, better_parts, solution_of

URGENCY = 3.0  # how much more the rules weigh against the fit than in an ordinary trial


def mend(
    network: Network, solution: Solution, rings: int, schedule: Schedule, state: np.ndarray
) -> Solution:
    """Settle the faulty regions and `rings` of regions around them, keeping what improves.

    Reheating a whole map of many regions would break as many rules as it mends.
    """
    labels, faulty = solution.labels, solution.violations > 0
    graph = as_graph(network)
    for _ in range(rings):
        faulty[labels[graph @ faulty[labels] > 0]] = True
    nodes = np.flatnonzero(faulty[labels])
    inner = graph[nodes][:, nodes]
    part = network._replace(
        indptr=inner.indptr.astype(np.int32),
        indices=inner.indices.astype(np.int32),
        border=inner.data - 1,
        mass=network.mass[nodes],
    )
    regions, local = np.unique(labels[nodes], return_inverse=True)
    mended = labels.copy()
    mended[nodes] = regions[settle(part, local.astype(np.int32), schedule, state)]
    return better_parts(solution, solution_of(network, mended))
