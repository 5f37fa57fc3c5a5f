"""As many regions as the minimums allow: the max-p problem."""

import numpy as np

from geosom_gis.regions import exact
from geosom_gis.regions.mending import URGENCY, mend
from geosom_gis.regions.merging import regroup
from geosom_gis.regions.network import Network, add_up, connected_pieces
from geosom_gis.regions.search import Search
from geosom_gis.regions.settling import RIGID, Schedule
from geosom_gis.regions.solutions import Solution, better_parts, solution_of
from geosom_gis.regions.trials import Trial

_PROGRESS = 0.7  # a round that leaves more of the shortfall than this has stalled
_PATIENCE = 3  # stalled rounds for a small shortfall, before a region is given up for it


def most_regions(search: Search, limit: int) -> Solution:
    """Find the most regions, up to `limit`, that all reach the minimums."""
    if len(search.ties) <= exact.MOST_AREAS:
        best = exact.exact_regions(search.network, search.ties, range(1, limit + 1))
        parts = connected_pieces(search.network, np.zeros(len(search.ties), np.int64))[0]
        return best or solution_of(search.network, parts)
    found = search.trials(lambda trial: _whittle(trial, limit), range(search.plan.width))
    best = found[0]
    for other in found[1:]:
        both = better_parts(best, other, most_regions=True)
        best = both if len(both.costs) <= limit else best
    return best


def _whittle(trial: Trial, limit: int) -> Solution:
    """Start with too many regions; even them out and merge the neediest, until none is short."""
    network, place = trial.bundled(None)
    unit = trial.schedule.unit
    strict = network._replace(penalty=unit * RIGID)
    labels = regroup(strict, np.arange(len(network.mass)), limit, trial.state)
    schedule = Schedule(unit * URGENCY, 0.5, 1.0, trial.schedule.sweeps)
    solution, stalled = solution_of(network, labels), 0
    while (shortfalls := _shortfalls(network, solution.labels)).any():
        if stalled >= (1 if shortfalls.sum() > 2 else _PATIENCE):
            spare = max(1, int(shortfalls.sum() / 2), int(np.count_nonzero(shortfalls)) // 10)
            fewer = regroup(strict, solution.labels, len(shortfalls) - spare, trial.state)
            if fewer.max() == solution.labels.max():
                break
            solution, stalled = solution_of(network, fewer), 0
        before = solution.rank[0]
        if before > 0:
            solution = mend(network, solution, 1 + stalled, schedule, trial.state)
        stalled += solution.rank[0] > _PROGRESS * before
    return solution_of(trial.network, solution.labels[place])


def _shortfalls(network: Network, labels: np.ndarray) -> np.ndarray:
    """Give the share of its minimums that each region lacks."""
    totals = add_up(network, labels, int(labels.max()) + 1)[0][:, -len(network.bounds) :]
    least = network.bounds[:, 0]
    return (1 - totals[:, least > 0] / least[least > 0]).max(axis=1, initial=0)
