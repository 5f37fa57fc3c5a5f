"""Clusters from grouping the map's neurons."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from geosom_gis.diagnostics.fit import sums_of_squares
from geosom_gis.errors import GeoSOMError
from geosom_gis.solver.count import candidate_counts, knee, numbered_by_size
from geosom_gis.solver.problem import Problem

_STARTS, _STARTS_ON_CURVE = 20, 3


def find_clusters(
    problem: Problem, codebook: np.ndarray, neurons: np.ndarray, n_clusters: int | None
) -> np.ndarray:
    """Group the neurons by k-means on their areas' means, each counting by its areas."""
    layers = problem.layers
    if n_clusters is not None and n_clusters > len(codebook):
        raise GeoSOMError(
            f"n_clusters={n_clusters} is more than the map's {len(codebook)} neurons. "
            'Give the map a larger shape, or "auto".'
        )
    features = layers.features[:, : layers.n_active]
    counts = layers.weights * ~np.isnan(features).all(axis=1)
    filled = np.where(np.isnan(features), codebook[neurons, : layers.n_active], features)
    units, unit = _neuron_means(filled, layers.weights, neurons)
    if len(np.unique(unit[counts > 0])) < (n_clusters or 1):  # too few neurons won any areas
        units, unit = np.unique(filled, axis=0, return_inverse=True)
    weights = _sums(counts[:, None], unit).to_numpy()[:, 0]
    n_units = np.count_nonzero(weights)
    if n_units < (n_clusters or 1):
        raise GeoSOMError(
            f"n_clusters={n_clusters} is more than the {n_units} different areas that there are. "
            "Ask for fewer, add columns, or raise spatial_weight."
        )

    def group(count: int, starts: int) -> np.ndarray:
        means = KMeans(count, n_init=starts, random_state=problem.seed % 2**32)
        means.fit(units[weights > 0], sample_weight=weights[weights > 0])
        return means.predict(units)[unit]

    with threadpool_limits(1):  # scikit-learn's sums vary with its number of threads
        if n_clusters is None:
            tried = candidate_counts(1, len(neurons))[:n_units]
            fitted = layers.attributes if layers.attributes.size else features
            within = [
                sums_of_squares(fitted, group(one, _STARTS_ON_CURVE), layers.weights)[0]
                for one in tried
            ]
            n_clusters = knee(tried, np.array(within))
        return numbered_by_size(group(n_clusters, _STARTS))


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
