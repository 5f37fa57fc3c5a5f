"""Clusters from grouping the map's neurons, by sums over their areas."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError
from geosom_gis.model.geosom import GeoSOM, mapped_layers
from geosom_gis.solver.count import candidate_counts, choose_count, numbered_by_size
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.units import filled, unit_means, unit_tallies, unit_totals, within_squares
from geosom_gis.som import grouping

Grouper = Callable[[Sequence[int]], list[np.ndarray]]


def find_clusters(
    problem: Problem, som: GeoSOM, neurons: np.ndarray, counts: list[int], method: str
) -> list[np.ndarray]:
    """Give each area's cluster in each tier of the rising `counts`, or by the fit curve if none."""
    mapped = mapped_layers(som, problem.layers)
    unit, totals = neurons, unit_totals([unit_tallies(mapped, som, neurons)])
    if method != "basins" and np.count_nonzero(totals["held"]) < max(counts, default=1):
        # Too few neurons won any areas, so the areas themselves are grouped.
        unit = np.unique(filled(som, mapped.values, neurons), axis=0, return_inverse=True)[1]
        totals = unit_totals([unit_tallies(mapped, som, neurons, unit)])
    tiers = group_units(totals, som, counts, method, problem.seed)
    return [tier[totals.index.get_indexer(unit)] for tier in tiers]


def group_units(
    totals: pd.DataFrame, som: GeoSOM, counts: list[int], method: str, seed: int
) -> list[np.ndarray]:
    """Give, for each tier, the cluster of each row of `unit_totals`."""
    most, sizes, held = (
        max(counts, default=1),
        totals["n"][0].to_numpy(),
        totals["held"][0].to_numpy(),
    )
    if most > len(som.codebook_):
        raise GeoSOMError(
            f"n_clusters={most} is more than the map's {len(som.codebook_)} neurons. "
            'Give the map a larger shape, or "auto".'
        )
    if (n_units := np.count_nonzero(held)) < most and method != "basins":
        raise GeoSOMError(
            f"n_clusters={most} is more than the {n_units} different areas that there are. "
            "Ask for fewer, add columns, or raise spatial_weight."
        )
    units = unit_means(totals)
    group: Grouper = partial(grouping.by_kmeans, units, held, seed=seed)
    nested: Grouper = partial(grouping.by_ward, units)  # its curve is smooth, unlike k-means'
    if method == "basins":
        flood = som.u_matrix().ravel(), som.lattice_.pairs, som.hits().ravel()
        nested = lambda counts: [x[totals.index] for x in grouping.by_basins(*flood, counts)]  # noqa: E731
        n_units = np.count_nonzero(grouping.basin_passes(*flood)[1]) + 1
    if not counts:
        tried = candidate_counts(1, int(sizes.sum()))[:n_units]
        within = np.array([within_squares(totals, tier) for tier in nested(tried)])
        counts = [choose_count(tried, within).n_groups]
    return _numbered((group if method == "kmeans" else nested)(counts), sizes)


def _numbered(tiers: list[np.ndarray], sizes: np.ndarray) -> list[np.ndarray]:
    """Number the clusters by their parents, and under each from the largest down."""
    numbered = [np.zeros(len(sizes), np.int64)]
    for tier in tiers:
        keys = numbered[-1] * (tier.max() + 1) + numbered_by_size(tier, sizes)
        numbered.append(np.unique(keys, return_inverse=True)[1])
    return numbered[1:]
