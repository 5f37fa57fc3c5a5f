"""Groups of neurons, in tiers that nest: by k-means, by Ward's method, or by U-matrix basins."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from geosom_gis.errors import GeoSOMError, counted

GROUPINGS = ("kmeans", "ward", "basins")
_STARTS = 20
_MOST_FOR_WARD = 20_000  # neurons; the method holds all their distances


def by_kmeans(
    units: np.ndarray, weights: np.ndarray, counts: Sequence[int], seed: int
) -> list[np.ndarray]:
    """Group weighted points for the last of the rising `counts`, and those groups in turn."""
    from sklearn.cluster import KMeans  # slow to import

    tiers, place = [], np.arange(len(units))
    units = units - np.median(units, axis=0)  # `predict` loses the digits of large values
    with threadpool_limits(1):  # scikit-learn's sums vary with its number of threads
        for count in reversed(counts):
            means = KMeans(count, n_init=_STARTS, random_state=seed % 2**32)
            labels = means.fit(units[weights > 0], sample_weight=weights[weights > 0]).predict(
                units
            )
            units, weights, place = (
                means.cluster_centers_,
                np.bincount(labels, weights),
                labels[place],
            )
            tiers.append(place)
    return tiers[::-1]


def ward_tree(units: np.ndarray) -> np.ndarray:
    """Give SciPy's linkage matrix."""
    if len(units) > _MOST_FOR_WARD:
        raise GeoSOMError(
            f"Ward's method takes at most {_MOST_FOR_WARD:,} neurons; the map has {len(units):,}. "
            "Use k-means, or a smaller map."
        )
    return hierarchy.linkage(units, "ward") if len(units) > 1 else np.empty((0, 4))


def by_ward(units: np.ndarray, counts: Sequence[int]) -> list[np.ndarray]:
    """Cut Ward's tree of the points at each count."""
    tree = ward_tree(units)
    children, parents = tree[:, :2].astype(int), len(units) + np.arange(len(tree))
    edges = np.column_stack([children.ravel(), np.repeat(parents, 2)])
    return [
        np.unique(
            _joined(edges[: 2 * (len(units) - count)], 2 * len(units))[: len(units)],
            return_inverse=True,
        )[1]
        for count in counts
    ]


def by_basins(
    heights: np.ndarray, pairs: np.ndarray, hits: np.ndarray, counts: Sequence[int]
) -> list[np.ndarray]:
    """Flood the U-matrix, and keep apart the basins that are deepest and hold most rows."""
    passes, worth = basin_passes(heights, pairs, hits)
    if max(counts) > (n_basins := np.count_nonzero(worth) + 1):
        raise GeoSOMError(
            f"The U-matrix has {counted(int(n_basins), 'basin')} with rows, and {max(counts)} "
            "groups were asked for. Ask for fewer, use a larger map, or group by k-means."
        )
    order = np.argsort(-worth, kind="stable")
    return [_joined(passes[order[count - 1 :]], len(heights)) for count in counts]


def basin_passes(
    heights: np.ndarray, pairs: np.ndarray, hits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give the pairs where rising water joins two pools, and the lesser one's depth times hits."""
    levels = np.sort(heights[pairs], axis=1)
    pools, floor, held = hierarchy.DisjointSet(range(len(heights))), heights.copy(), hits * 1.0
    passes, worth = [], []
    for at in np.lexsort(levels.T):
        both = [pools[int(end)] for end in pairs[at]]
        if pools.merge(*both):
            passes.append(pairs[at])
            worth.append(((levels[at, 1] - floor[both]) * held[both]).min())
            floor[pools[both[0]]], held[pools[both[0]]] = floor[both].min(), held[both].sum()
    return np.array(passes, int).reshape(-1, 2), np.array(worth)


def _joined(edges: np.ndarray, n_nodes: int) -> np.ndarray:
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (n_nodes, n_nodes))
    return connected_components(graph, directed=False)[1]
