"""Rows cut into fixed chunks, ready for the winner search on any number of threads."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.som.winners import Frame, all_distances, find_winners, to_blocks, to_neurons

_CHUNK = 8192
_SAMPLE = 512
_NOT_BARRED = np.empty(0, np.int32)


class Rows:
    """C-ordered float64 values, NaN where blank. The first `n_active` columns choose winners."""

    def __init__(self, values: np.ndarray, n_active: int, n_jobs: int | None) -> None:
        values = values.view()
        values.flags.writeable = False  # one array type, so that the kernels compile once
        self.values, self.n_jobs = values, n_jobs
        self.parts = slices(len(values), _CHUNK)
        self.frame = _frame_of(values[:, :n_active])
        has_blanks = np.isnan(np.einsum("ij->j", values))
        self.has_blanks = bool(has_blanks.any())
        self.gappy = np.flatnonzero(has_blanks[:n_active])
        self.blocks = list(self.each(lambda part: to_blocks(values[part], self.frame, self.gappy)))

    def each(self, function: Callable[[slice], Any]) -> Iterator[Any]:
        """Call a function on each chunk's range of rows."""
        return in_threads(function, self.parts, self.n_jobs)

    def search(self, codebook: np.ndarray) -> Callable[..., np.ndarray]:
        """Give a function from a chunk's range, and neurons barred for its rows, to its winners."""
        neurons = to_neurons(codebook, self.frame, self.gappy)

        def winners(part: slice, barred: np.ndarray = _NOT_BARRED) -> np.ndarray:
            return find_winners(self.blocks[part.start // _CHUNK], neurons, barred)

        return winners

    def winners(self, codebook: np.ndarray) -> np.ndarray:
        """Give each row's nearest neuron; -1 for a wholly blank row."""
        return np.concatenate(list(self.each(self.search(codebook))))

    def runners_up(self, codebook: np.ndarray, winners: np.ndarray) -> np.ndarray:
        """Give each row's nearest neuron other than its winner."""
        search = self.search(codebook)
        return np.concatenate(list(self.each(lambda part: search(part, winners[part]))))

    def distances(self, codebook: np.ndarray) -> np.ndarray:
        """Give the distance from each row to each neuron; NaN for a wholly blank row."""
        neurons = to_neurons(codebook, self.frame, self.gappy)
        distances = np.empty((len(self.values), len(codebook)))

        def fill(part: slice) -> None:
            distances[part] = all_distances(self.values[part], neurons)

        list(self.each(fill))
        distances[np.isnan(self.values[:, : neurons.n_active]).all(axis=1)] = np.nan
        return distances


def _frame_of(values: np.ndarray) -> Frame:
    """Centre on a sample's medians. The frame affects speed only, never the winners."""
    sample = np.sort(values[:: 1 + len(values) // _SAMPLE], axis=0)
    middle = np.count_nonzero(~np.isnan(sample), axis=0) // 2
    centre = np.nan_to_num(sample[middle, np.arange(sample.shape[1])])
    reach = np.abs(np.nan_to_num(sample - centre)).max()
    return Frame(centre, 1 / reach if reach > 1e-300 else 1.0)
