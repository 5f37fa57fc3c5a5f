"""Rows cut into fixed chunks, ready for the winner search on any number of threads."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.som.metric import Metric, by_columns, distances_from
from geosom_gis.som.pruning import MOST_ROWS, boxes_of
from geosom_gis.som.terms import GROUP, Blocks, Frame, frame_of, to_blocks, to_factors
from geosom_gis.som.winners import Limits, Neurons, find_winners

_CELLS = 1 << 18  # the most values in a chunk
_LEAST_WORK = 1 << 24  # products; for fewer, starting threads takes longer than the work
_NO_REACH = np.zeros((2, 1, 1))


class Guide(NamedTuple):
    """The first of two stages: the winner lies within `reach` of the nearest by this `metric`."""

    metric: Metric
    reach: np.ndarray


class Sample(NamedTuple):
    """One part of what a map is trained on. `fixed` is each row's imposed winner, or -1."""

    rows: "Rows"
    weights: np.ndarray
    fixed: np.ndarray | None = None


class Rows:
    """C-ordered float64 values, NaN where blank, and the rule that chooses their winners."""

    def __init__(
        self, values: np.ndarray, metric: Metric, n_jobs: int | None, guide: Guide | None = None
    ) -> None:
        values = values.view()
        values.flags.writeable = False  # one array type, so that the kernels compile once
        self.values, self.metric, self.n_jobs, self.guide = values, metric, n_jobs, guide
        most = min(max(_CELLS // max(values.shape[1], 1), MOST_ROWS // 8), MOST_ROWS)
        n_pairs = -(-len(values) // (2 * most))  # of equal chunks, so that threads end together
        self._chunk = -(-len(values) // (2 * n_pairs)) if len(values) > most else most
        self.parts = slices(len(values), self._chunk)
        self._gappy = np.isnan(np.einsum("ij->j", values))
        self._blocks: tuple[Frame, list[Blocks]] | None = None
        self.has_blanks = bool(self._gappy.any())

    def __len__(self) -> int:
        return len(self.values)

    def each(self, function: Callable[[slice], Any], n_neurons: int = 0) -> Iterator[Any]:
        """Call a function on each chunk's range of rows, which it may compare with `n_neurons`."""
        work = len(self) * (self.values.shape[1] + 4) * (n_neurons + 32)
        return in_threads(function, self.parts, self.n_jobs if work >= _LEAST_WORK else 1)

    def search(self, codebook: np.ndarray) -> Callable[..., np.ndarray]:
        """Give a function from a chunk's range, and neurons barred for its rows, to its winners."""
        frame, blocks = self._screened(len(codebook))
        codebook = np.array(codebook, float, order="C")
        groups = to_factors(codebook, frame), boxes_of(frame.plane.leads(codebook), GROUP)
        neurons = Neurons(len(codebook), by_columns(codebook), *groups, self.metric)
        direct = frame.direct if len(frame.direct) else None
        guided = self._guiding.search(codebook) if self.guide else None

        def winners(part: slice, barred: np.ndarray | None = None) -> np.ndarray:
            own = blocks[part.start // self._chunk]
            if barred is None and guided is None:
                return find_winners(own, neurons, direct, None)
            nobody = np.full(len(own.values), -1, np.int32)
            guides = guided(part, barred) if guided else nobody
            if self.guide and self.guide.reach.sum() == 2:  # one neuron, on either row parity
                return guides
            reach = self.guide.reach if self.guide else _NO_REACH
            barred = nobody if barred is None else barred.astype(np.int32)
            limits = Limits(barred[own.order], guides[own.order], reach)
            found = find_winners(own, neurons, direct, limits)
            return np.where(found < 0, guides, found)

        return winners

    def winners(self, codebook: np.ndarray) -> np.ndarray:
        """Give each row's neuron; -1 for a wholly blank row."""
        return np.concatenate(list(self.each(self.search(codebook), len(codebook)))).astype(np.intp)

    def runners_up(self, codebook: np.ndarray, winners: np.ndarray) -> np.ndarray:
        """Give the neuron that each row would have without its winner."""
        search = self.search(codebook)
        return np.concatenate(
            list(self.each(lambda part: search(part, winners[part]), len(codebook)))
        )

    def distances(self, codebook: np.ndarray) -> np.ndarray:
        """Give the distance from each row to each neuron; NaN for a wholly blank row."""
        return self._distances(codebook, np.zeros(len(self), np.intp), len(codebook))

    def distances_to(self, codebook: np.ndarray, neurons: np.ndarray) -> np.ndarray:
        """Give the distance from each row to one neuron each."""
        return self._distances(codebook, neurons.astype(np.intp), 1)[:, 0]

    def _distances(self, codebook: np.ndarray, firsts: np.ndarray, count: int) -> np.ndarray:
        planes, distances = by_columns(codebook), np.empty((len(self), count))

        def fill(part: slice) -> None:
            found = distances_from(self.values[part], planes, self.metric, firsts[part], count)
            distances[part] = self.metric.reported(found)

        list(self.each(fill, count))
        return distances

    def _screened(self, n_neurons: int) -> tuple[Frame, list[Blocks]]:
        """Lay the rows out, once. The layout suits the first map, and serves any."""
        if self._blocks is None:
            frame = frame_of(self.values, self.metric, self._gappy, n_neurons)
            self._blocks = frame, list(self.each(lambda at: to_blocks(self.values[at], frame)))
        return self._blocks

    @cached_property
    def _guiding(self) -> "Rows":
        assert self.guide is not None
        return Rows(self.values, self.guide.metric, self.n_jobs)
