"""Moran's I of the attributes and of their residuals, on row-standardised weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from geosom_gis.compiled.draws import below, stream
from geosom_gis.compiled.jit import kernel
from geosom_gis.compiled.lanes import WIDTH, aligned, load, multiply_add, prefetch, spread, store
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.progress import bar

SHUFFLES = 999
_NOISE = 1e-12  # of a column's size: less than this is left by rounding
_AHEAD = 48  # edges; shuffled values of a large map lie outside the cache
_TIE = 1e-6  # shuffles are added up in float32


class _Group(NamedTuple):
    """Columns with the same blanks, and the areas that have a value and a neighbour with one."""

    columns: np.ndarray
    areas: np.ndarray
    weights: sparse.csr_array


class Moran:
    """The statistics for each column, NaN where undefined; `reasons` says why, by column."""

    def __init__(
        self, values: np.ndarray, residuals: np.ndarray, labels: np.ndarray, graph: sparse.csr_array
    ) -> None:
        self._labels, self._residuals = labels, residuals
        self._groups = list(testable(values, labels, graph))
        self.raw, self.residual = np.full((2, values.shape[1]), np.nan)
        self.reasons: dict[int, str] = {}
        self.isolated = (~np.isnan(values)).sum(axis=0)
        for columns, areas, weights in self._groups:
            self.isolated[columns] -= len(areas)
            for column in columns:
                raw, left = values[areas, column], self._residuals[areas, column]
                if len(areas) < 4:
                    self.reasons[column] = "fewer than four areas have a value and a neighbour"
                elif np.ptp(raw) <= _NOISE * np.abs(raw).max():
                    self.reasons[column] = "it is constant over the areas that have a neighbour"
                else:
                    self.raw[column] = _morans_i(raw, weights)
                    if np.ptp(left) > max(_NOISE * np.abs(raw).max(), 1e-9 * np.ptp(raw)):
                        self.residual[column] = _morans_i(left, weights)
                    else:
                        self.reasons[column] = "it leaves no residuals"

    def p_values(self, seed: int, n_jobs: int | None, progress: bool | None) -> np.ndarray:
        """Test the residuals' upper tail, shuffling within labels.

        Subtracting group means makes I negative even on noise. Shuffles within the groups share
        that bias, and shuffles across them would not.
        """
        p_values = np.full(len(self.raw), np.nan)
        tests = []
        for columns, areas, weights in self._groups:
            defined = columns[~np.isnan(self.residual[columns])]
            tests += [_Group(defined[part], areas, weights) for part in slices(len(defined), WIDTH)]
        tests = [test for test in tests if len(test.columns)]
        with bar("Shuffling residuals", SHUFFLES * len(tests), progress) as steps:
            for test in tests:
                as_high = np.zeros(len(test.columns))
                for shuffled in self._shuffle(test, seed, n_jobs):
                    as_high += (shuffled >= self.residual[test.columns] - _TIE).sum(axis=0)
                    steps.update(len(shuffled))
                p_values[test.columns] = (as_high + 1) / (SHUFFLES + 1)
        return p_values

    def _shuffle(self, test: _Group, seed: int, n_jobs: int | None) -> Iterator[np.ndarray]:
        columns, areas, weights = test
        lanes = aligned((len(areas), WIDTH), np.float32)
        for lane, column in enumerate(columns):
            centred = self._residuals[areas, column]
            centred -= centred.mean()
            lanes[:, lane] = centred / np.sqrt(np.sum(centred**2))
        starts = np.append(np.unique(self._labels[areas], return_index=True)[1], len(areas))
        once = sparse.triu(weights + weights.T, format="coo")
        edges = np.column_stack([once.row, once.col]).astype(np.uint32)
        pulls = once.data.astype(np.float32)

        def run(part: slice) -> np.ndarray:
            state, count = stream(seed, part.start), part.stop - part.start
            return _shuffled(lanes, starts, edges, pulls, count, state)[:, : len(columns)]

        return in_threads(run, slices(SHUFFLES, int(np.clip(4e6 // len(areas), 1, 250))), n_jobs)


def testable(values: np.ndarray, labels: np.ndarray, graph: sparse.csr_array) -> Iterator[_Group]:
    """Group the columns by their blanks, with the areas sorted by label."""
    patterns: dict[bytes, list[int]] = {}
    for column, present in enumerate(~np.isnan(values.T)):
        patterns.setdefault(present.tobytes(), []).append(column)
    for pattern, columns in patterns.items():
        present = np.frombuffer(pattern, bool)
        areas = np.flatnonzero(present & (graph @ present > 0))
        areas = areas[np.argsort(labels[areas], kind="stable")]
        weights = graph[areas][:, areas]
        degree = np.diff(weights.indptr)
        weights.data = 1 / np.repeat(degree, degree)
        yield _Group(np.array(columns), areas, weights)


def _morans_i(values: np.ndarray, weights: sparse.csr_array) -> float:
    centred = values - values.mean()
    return float(np.sum(centred * (weights @ centred)) / np.sum(centred**2))


@kernel
def _shuffled(
    lanes: np.ndarray,
    starts: np.ndarray,
    edges: np.ndarray,
    pulls: np.ndarray,
    count: int,
    state: np.ndarray,
) -> np.ndarray:
    """Give Moran's I of sixteen unit-length columns at once, after each of `count` shuffles."""
    found, part = np.zeros((count, WIDTH)), np.empty(WIDTH, np.float32)
    place, zero = np.empty(len(lanes), np.uint32), spread(0)
    last = len(edges) - 1
    for shuffle in range(count):
        for label in range(len(starts) - 1):
            for area in range(starts[label], starts[label + 1]):
                other = starts[label] + below(state, area - starts[label] + 1)
                place[area] = place[other]
                place[other] = area
        for first in range(0, len(edges), 64):
            total = zero
            for edge in range(first, min(first + 64, len(edges))):
                prefetch(lanes, np.intp(place[edges[min(edge + _AHEAD, last), 1]]) * WIDTH)
                one = load(lanes, np.intp(place[edges[edge, 0]]) * WIDTH)
                two = load(lanes, np.intp(place[edges[edge, 1]]) * WIDTH)
                total = multiply_add(multiply_add(one, two, zero), spread(pulls[edge]), total)
            store(part, 0, total)
            for lane in range(WIDTH):
                found[shuffle, lane] += part[lane]
    return found
