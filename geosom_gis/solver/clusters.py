"""Clusters from grouping the map's neurons."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from geosom_gis.diagnostics.fit import sums_of_squares
from geosom_gis.errors import GeoSOMError
from geosom_gis.model.geosom import GeoSOM, mapped_layers
from geosom_gis.solver.count import candidate_counts, choose_count, numbered_by_size
from geosom_gis.solver.problem import Problem
from geosom_gis.som import grouping

Grouper = Callable[[Sequence[int]], list[np.ndarray]]


def find_clusters(
    problem: Problem, som: GeoSOM, neurons: np.ndarray, counts: list[int], method: str
) -> list[np.ndarray]:
    """Give each area's cluster in each tier of the rising `counts`, or by the fit curve if none."""
    layers, most = problem.layers, max(counts, default=1)
    if most > len(som.codebook_):
        raise GeoSOMError(
            f"n_clusters={most} is more than the map's {len(som.codebook_)} neurons. "
            'Give the map a larger shape, or "auto".'
        )
    points = som._points(mapped_layers(som, layers).values)
    weights = layers.weights * ~np.isnan(points).all(axis=1)
    filled = np.where(np.isnan(points), som.embed()[neurons], points)
    units, unit = _neuron_means(filled, layers.weights, neurons)
    if len(np.unique(unit[weights > 0])) < most:  # too few neurons won any areas
        units, unit = np.unique(filled, axis=0, return_inverse=True)
    held = _sums(weights[:, None], unit).to_numpy()[:, 0]
    n_units = np.count_nonzero(held)
    if n_units < most:
        raise GeoSOMError(
            f"n_clusters={most} is more than the {n_units} different areas that there are. "
            "Ask for fewer, add columns, or raise spatial_weight."
        )

    group: Grouper = partial(grouping.by_kmeans, units, held, seed=problem.seed)
    if method == "ward":
        group = partial(grouping.by_ward, units)
    elif method == "basins":
        flood = som.u_matrix().ravel(), som.lattice_.pairs, som.hits().ravel()
        group, unit = partial(grouping.by_basins, *flood), neurons
        n_units = np.count_nonzero(grouping.basin_passes(*flood)[1]) + 1
    if not counts:
        tried = candidate_counts(1, len(neurons))[:n_units]
        # Nested groups give a smooth curve, which k-means from random starts does not.
        tiers = group(tried) if method == "basins" else grouping.by_ward(units, tried)
        fitted = layers.attributes if layers.attributes.size else points
        within = [sums_of_squares(fitted, tier[unit], layers.weights)[0] for tier in tiers]
        counts = [choose_count(tried, np.array(within)).n_groups]
    return _numbered([tier[unit] for tier in group(counts)])


def _numbered(tiers: list[np.ndarray]) -> list[np.ndarray]:
    """Number the clusters by their parents, and under each from the largest down."""
    numbered = [np.zeros(len(tiers[0]), np.int64)]
    for tier in tiers:
        keys = numbered[-1] * (tier.max() + 1) + numbered_by_size(tier)
        numbered.append(np.unique(keys, return_inverse=True)[1])
    return numbered[1:]


def _neuron_means(
    features: np.ndarray, weights: np.ndarray, neurons: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give the mean of each neuron that has areas, and each area's row among those."""
    counts = np.where(np.bincount(neurons, weights)[neurons] > 0, weights, 1)[:, None]
    sums = _sums(np.hstack([features * counts, counts]), neurons)
    totals = sums.to_numpy()
    return totals[:, :-1] / totals[:, -1:], sums.index.get_indexer(neurons)


def _sums(values: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    """Add up in sorted order: the areas' own order follows location, which may have no say."""
    order = np.lexsort(values.T)
    return pd.DataFrame(values[order]).groupby(groups[order]).sum()
