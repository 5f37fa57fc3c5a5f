"""A problem and its rules in the optimizer's terms: values, a price of border, and bounds."""

import numpy as np
from scipy import sparse

from geosom_gis.regions.network import network_of
from geosom_gis.regions.search import Plan, Search
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import Bound

_PRICE = 0.033  # of a cut edge at weight 1 and one area per region, in an area's total variance


def search_for(
    problem: Problem,
    graph: sparse.csr_array,
    bounds: list[Bound],
    anchors: np.ndarray,
    n_regions: int,
    plan: Plan,
) -> Search:
    """Set the optimizer up for about `n_regions`, none of which may hold two of the `anchors`."""
    layers, weight, n_areas = problem.layers, problem.spatial_weight, len(problem)
    values, unit = layers.attributes, layers.encoding.variance
    if values.size == 0:
        values = layers.coordinates / np.sqrt(weight or 1)
        unit = 4 / np.sqrt(n_areas * n_regions)  # about what moving one area is worth
    elif weight > 1:
        # A high price alone would shrink all regions but one to single areas.
        values = np.hstack([values, layers.coordinates * np.sqrt((weight - 1) / weight / 2)])
    # Finer areas multiply the sum of squares faster than the cut edges, so edges must cost more.
    price = _PRICE * unit * min(weight, np.sqrt(weight)) * (n_areas / n_regions) ** 0.25

    totals = [bound.amounts for bound in bounds]
    rows = [(*bound.window, bound.amounts.mean() or 1.0) for bound in bounds]
    if anchors.sum() > 1:
        totals.append(anchors)
        rows.append((0.0, 1.0, 0.1 / n_areas))  # no gain in fit pays this fine
    columns = np.reshape(totals, (-1, n_areas)).T
    network = network_of(graph, values, layers.weights, columns, np.reshape(rows, (-1, 3)), price)
    return Search(network, np.full(n_areas, -1), unit, plan, problem.seed, problem.n_jobs)


def one_of_each(codes: np.ndarray) -> np.ndarray:
    """Mark one area for each code from 0 up."""
    marks = np.zeros(len(codes))
    marks[np.unique(codes, return_index=True)[1]] = 1
    return marks * (codes >= 0)
