"""Connected regions from the map's pieces."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from geosom_gis.compiled.draws import stream
from geosom_gis.diagnostics.fit import sums_of_squares
from geosom_gis.errors import GeoSOMError
from geosom_gis.progress import bar
from geosom_gis.regions.merging import merge
from geosom_gis.regions.network import contract, network_of
from geosom_gis.regions.search import Plan, Search
from geosom_gis.solver.count import candidate_counts, knee, numbered_by_size
from geosom_gis.solver.problem import Problem

_PRICE = 0.033  # of a cut edge at weight 1 and one area per region, in an area's total variance
_WORK = 400_000  # trials times areas
_SMALLEST_THREADED = 1000  # areas; on fewer, threads mostly wait for one another


def least_regions(problem: Problem, n_regions: int | None) -> int:
    """Count the detached pieces, and refuse fewer regions than that."""
    n_pieces = connected_components(problem.neighbors.graph, directed=False)[0]
    if n_regions is not None and n_regions < n_pieces:
        raise GeoSOMError(
            f'The areas form {n_pieces:,} detached pieces, and with islands="separate" each needs '
            f'a region; n_regions is {n_regions}. Ask for more, or pass islands="link".'
        )
    return n_pieces


def find_regions(problem: Problem, neurons: np.ndarray, n_regions: int | None) -> np.ndarray:
    """Give each area's region; with no count, as many as the knee of the fit curve suggests."""
    if n_regions is None:
        n_regions = _choose_count(problem, neurons)
    trials = int(np.clip(_WORK // len(problem), 6, 96))
    width = 2 if trials < 24 else 4 if trials < 64 else 8
    search = _search(problem, n_regions, Plan(width, trials // width, 30))
    return numbered_by_size(_run(problem, search, neurons))


def _search(problem: Problem, n_regions: int, plan: Plan) -> Search:
    layers, weight = problem.layers, problem.spatial_weight
    values, unit = layers.attributes, layers.encoding.variance
    if values.size == 0:
        values = layers.coordinates / np.sqrt(weight or 1)
        unit = 4 / np.sqrt(len(problem) * n_regions)  # about what moving one area is worth
    elif weight > 1:
        # A high price alone would shrink all regions but one to single areas.
        values = np.hstack([values, layers.coordinates * np.sqrt((weight - 1) / weight / 2)])
    # Finer areas multiply the sum of squares faster than the cut edges, so edges must cost more.
    price = _PRICE * unit * min(weight, np.sqrt(weight)) * (len(problem) / n_regions) ** 0.25
    network = network_of(problem.neighbors.graph, values, np.ones(len(problem)), price)
    return Search(network, n_regions, unit, plan, problem.seed)


def _run(problem: Problem, search: Search, neurons: np.ndarray) -> np.ndarray:
    n_jobs = problem.n_jobs if len(problem) >= _SMALLEST_THREADED else 1
    trials = search.plan.width * search.plan.generations
    with bar("Drawing regions", trials, problem.progress) as steps:
        return search.run(neurons, n_jobs, steps.update).labels


def _choose_count(problem: Problem, neurons: np.ndarray) -> int:
    """Draw the most regions that are considered, and follow the fit as they merge one by one."""
    counts = candidate_counts(least_regions(problem, None), len(problem))
    search = _search(problem, counts[-1], Plan(2, 1, 20))
    labels = _run(problem, search, neurons)
    network = contract(search.network, labels, counts[-1])
    layers, within = problem.layers, []
    for count in reversed(counts):
        network, place = merge(
            network, np.zeros(len(network.mass), np.int32), count, 0.0, stream(0)
        )
        labels = place[labels]
        fitted = layers.attributes if layers.attributes.size else layers.coordinates
        within.append(sums_of_squares(fitted, labels)[0])
    return knee(counts, np.array(within[::-1]))
