"""Reworking only the surroundings of the regions that break a rule."""

import numpy as np

from geosom_gis.regions.network import Network, add_up, as_graph, subnetwork
from geosom_gis.regions.settling import RIGID, Schedule, settle
from geosom_gis.regions.solutions import Solution, better_parts, solution_of

URGENCY = 3.0  # how much more the rules weigh against the fit than in an ordinary trial


def mend(
    network: Network, solution: Solution, rings: int, schedule: Schedule, state: np.ndarray
) -> Solution:
    """Settle the faulty regions and `rings` of regions around them, keeping what improves.

    Reheating a whole map of many regions would break as many rules as it mends. A rigid
    schedule first evens the totals out, which carries a surplus past regions that have none.
    """
    labels, faulty = solution.labels, solution.violations > 0
    graph = as_graph(network)
    for _ in range(rings):
        faulty[labels[graph @ faulty[labels] > 0]] = True
    nodes = np.flatnonzero(faulty[labels])
    part = subnetwork(network, nodes)
    regions, local = np.unique(labels[nodes], return_inverse=True)
    mended = labels.copy()
    local = local.astype(np.int32)
    if schedule.fine == RIGID:
        local = settle(_levelled(part, local), local, schedule, state)
    mended[nodes] = regions[settle(part, local, schedule, state)]
    return better_parts(solution, solution_of(network, mended))


def _levelled(network: Network, labels: np.ndarray) -> Network:
    """Narrow the bounds that are broken down to the mean total."""
    bounds = network.bounds.copy()
    totals = add_up(network, labels, int(labels.max()) + 1)[0][:, -len(bounds) :]
    broken = ((totals < bounds[:, 0]) | (totals > bounds[:, 1])).any(axis=0)
    bounds[broken, :2] = totals.mean(axis=0)[broken, None]
    return network._replace(bounds=bounds)
