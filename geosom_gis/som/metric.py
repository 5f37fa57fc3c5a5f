"""The distance from a row to a neuron: a weighted sum over layers, each with its own measure."""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.jit import kernel, strict_kernel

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
        return np.repeat(values, np.diff(self.edges))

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
    """Copy a codebook as (column, neuron), so that SIMD runs across neurons."""
    return np.array(codebook.T, dtype, order="C")


@strict_kernel
def measure(
    row: np.ndarray,
    planes: np.ndarray,
    first: int,
    metric: Metric,
    out: np.ndarray,
    part: np.ndarray,
) -> bool:
    """Fill `out` with the distances to the neurons from `first` on. False if the row is all blank.

    `planes` is the codebook by columns, and `part` is scratch space as long as `out`.
    """
    is_present, n = False, len(out)
    for neuron in range(n):
        out[neuron] = 0
    for layer in range(len(metric.kinds)):
        kind, weight = metric.kinds[layer], metric.weights[layer]
        start, stop = metric.edges[layer], metric.edges[layer + 1]
        if weight == 0:
            continue
        is_plain = kind == SQUARES and weight == 1
        total = out if is_plain else part
        for neuron in range(0 if is_plain else n):
            part[neuron] = 0
        for column in range(start, stop):
            if not np.isnan(row[column]):
                _add_column(row[column], planes[column, first:], kind, metric.cuts[column], total)
                is_present = True
        for neuron in range(n if kind == EUCLIDEAN else 0):
            part[neuron] = np.sqrt(part[neuron])
        weight /= max(stop - start, 1) if kind == TANIMOTO else 1
        for neuron in range(0 if is_plain else n):
            out[neuron] += weight * part[neuron]
    return is_present


@strict_kernel
def _add_column(value: float, plane: np.ndarray, kind: int, cut: float, total: np.ndarray) -> None:
    if kind == MANHATTAN:
        for neuron in range(len(total)):
            total[neuron] += abs(value - plane[neuron])
    elif kind == TANIMOTO:
        for neuron in range(len(total)):
            total[neuron] += (value > cut) != (plane[neuron] >= cut)
    else:
        for neuron in range(len(total)):
            gap = value - plane[neuron]
            total[neuron] += gap * gap


@kernel
def distances_from(
    values: np.ndarray, planes: np.ndarray, metric: Metric, firsts: np.ndarray, count: int
) -> np.ndarray:
    """Give each row's distances to `count` neurons from its `firsts`; NaN if blank or negative."""
    distances, part = np.empty((len(values), count)), np.empty(count)
    for row in range(len(values)):
        out = distances[row]
        if firsts[row] < 0 or not measure(values[row], planes, firsts[row], metric, out, part):
            for neuron in range(count):
                out[neuron] = np.nan
    return distances
