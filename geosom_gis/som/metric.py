"""The distance from a row to a neuron: a weighted sum over layers, each with its own measure."""

from typing import Any, NamedTuple

import numpy as np

from geosom_gis.compiled.jit import kernel, strict_kernel
from geosom_gis.compiled.lanes import (
    WIDTH,
    absolute,
    load,
    padded,
    root,
    spread_like,
    store,
    where_less,
)

DISTANCES = ("sumofsquares", "euclidean", "manhattan", "tanimoto")
SQUARES, EUCLIDEAN, MANHATTAN, TANIMOTO = range(4)


class Metric(NamedTuple):
    """Layer `i` has the columns from ``edges[i]`` up to ``edges[i + 1]``. Blanks have no say.

    A layer with weight 0 is trained, and chooses no winner. `cuts` holds, for each column, the
    value at which Tanimoto's distance divides yes from no.
    """

    edges: np.ndarray
    kinds: np.ndarray
    weights: np.ndarray
    cuts: np.ndarray

    def by_column(self, values: np.ndarray) -> np.ndarray:
        """Repeat each layer's value for its columns."""
        return np.asarray(values).repeat(self.edges[1:] - self.edges[:-1])

    def active(self) -> np.ndarray:
        """List the columns that choose winners."""
        return np.flatnonzero(self.by_column(self.weights))

    def weighted(self, weights: np.ndarray | list[float]) -> "Metric":
        """Give the layers other weights."""
        return self._replace(weights=np.array(weights, float))

    def extended(self, width: int, weight: float) -> "Metric":
        """Add a layer that is measured by its sum of squares."""
        return Metric(
            np.append(self.edges, self.edges[-1] + width),
            np.append(self.kinds, SQUARES),
            np.append(self.weights, float(weight)),
            np.append(self.cuts, np.zeros(width)),
        )

    def reported(self, distances: np.ndarray) -> np.ndarray:
        """Take the root if all layers are sums of squares, which gives the Euclidean distance."""
        return distances if self.kinds[self.weights > 0].any() else np.sqrt(distances)


def metric_of(widths: list[int], distances: list[str], weights: list[float]) -> Metric:
    """Describe consecutive layers."""
    kinds = np.array([DISTANCES.index(distance) for distance in distances], np.int64)
    edges = np.cumsum([0, *widths], dtype=np.int64)
    return Metric(edges, kinds, np.array(weights, float), np.full(edges[-1], 0.5))


def plain_metric(width: int) -> Metric:
    """Describe one layer under the sum of squares."""
    return metric_of([width], ["sumofsquares"], [1.0])


def by_columns(codebook: np.ndarray, dtype: type = np.float64) -> np.ndarray:
    """Copy a codebook as *planes*, (column, neuron and padding), for SIMD across neurons."""
    planes = padded(codebook.shape[1], len(codebook), dtype)
    planes[:, : len(codebook)] = codebook.T
    return planes


@strict_kernel
def measure(
    row: np.ndarray, planes: np.ndarray, first: int, count: int, metric: Metric, out: np.ndarray
) -> bool:
    """Put in `out` the distances to `count` neurons from `first`. False if the row is all blank.

    `out` has the planes' precision and their padding. The sums run in the order of the columns.
    """
    is_present, zero = False, spread_like(0, out)
    for at in range(0, count, WIDTH):
        store(out, at, zero)
    for layer in range(len(metric.kinds)):
        kind, start, stop = metric.kinds[layer], metric.edges[layer], metric.edges[layer + 1]
        n_present = 0
        for column in range(start, stop):
            n_present += not np.isnan(row[column])
        if metric.weights[layer] == 0 or n_present == 0:
            continue
        is_present, is_whole = True, n_present == stop - start
        share = 1 / (stop - start) if kind == TANIMOTO else 1.0
        weight = spread_like(metric.weights[layer] * share, out)
        for at in range(0, count, WIDTH):
            if is_whole and kind <= EUCLIDEAN:
                part = _sum(row, planes, first + at, start, stop, SQUARES, metric.cuts, False)
            else:
                part = _sum(row, planes, first + at, start, stop, kind, metric.cuts, True)
            store(out, at, load(out, at) + weight * (root(part) if kind == EUCLIDEAN else part))
    return is_present


@strict_kernel
def _sum(
    row: Any, planes: Any, at: int, start: int, stop: int, kind: int, cuts: Any, is_gappy: bool
) -> Any:
    total = spread_like(0, planes)
    for column in range(np.uintp(start), np.uintp(stop)):
        value, plane = row[column], load(planes, np.intp(column) * planes.shape[1] + at)
        if is_gappy and np.isnan(value):
            continue
        gap = spread_like(value, planes) - plane
        if kind == TANIMOTO:
            yes = spread_like(value > cuts[column], planes)
            no = spread_like(1, planes) - yes
            total = total + where_less(plane, spread_like(cuts[column], planes), yes, no)
        else:
            total = total + (absolute(gap) if kind == MANHATTAN else gap * gap)
    return total


@kernel
def distances_from(
    values: np.ndarray, planes: np.ndarray, metric: Metric, firsts: np.ndarray, count: int
) -> np.ndarray:
    """Give each row's distances to `count` neurons from its `firsts`; NaN if blank or negative."""
    distances, out = np.empty((len(values), count)), np.empty(count + WIDTH)
    for row in range(len(values)):
        is_known = firsts[row] >= 0 and measure(
            values[row], planes, firsts[row], count, metric, out
        )
        for neuron in range(count):
            distances[row, neuron] = out[neuron] if is_known else np.nan
    return distances
