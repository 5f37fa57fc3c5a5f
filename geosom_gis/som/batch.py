"""Batch training: each chunk is reduced to sums per neuron, which the neighbourhood then blends."""

import numpy as np

from geosom_gis.compiled.jit import filling_kernel
from geosom_gis.compiled.parts import Parts
from geosom_gis.compiled.sums import merged, tally, totals_of
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.som.lattice import look_up
from geosom_gis.som.rows import Sample

_PAIRS_PER_TASK = 1 << 20


def train_epoch(
    samples: Parts[Sample], codebook: np.ndarray, influence: np.ndarray, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the next codebook, and each neuron's own sums and counts.

    A value that no row bears on stays as it is.
    """
    n_neurons, n_columns = codebook.shape
    own = totals_of(samples.each(_by_neuron, codebook), n_columns)
    totals = np.ascontiguousarray(np.concatenate(own, axis=1).T)
    tasks = slices(n_neurons, 1 + _PAIRS_PER_TASK // n_neurons)
    blended = np.empty(totals.shape[::-1])

    def blend(at: slice) -> None:
        _blend(totals, influence, at.start, np.empty(n_neurons), blended[at])

    list(in_threads(blend, tasks, n_jobs))
    sums, counts = blended[:, :n_columns], blended[:, n_columns:]
    return np.divide(sums, counts, out=codebook.copy(), where=counts > 0), *own


def _by_neuron(sample: Sample, codebook: np.ndarray) -> np.ndarray:
    """Tally the rows under their winners."""
    (rows, weights, fixed), (n_neurons, n_columns) = sample, codebook.shape
    if len(rows) == 0:
        return tally(rows.values, False, n_groups=n_neurons)
    search = rows.search(codebook)

    def reduce(part: slice) -> np.ndarray:
        winners = search(part)
        if fixed is not None:
            np.copyto(winners, fixed[part], where=fixed[part] >= 0)
        return tally(rows.values[part], rows.has_blanks, weights[part], winners, n_neurons)

    return merged(rows.each(reduce, n_neurons), n_columns)


@filling_kernel
def _blend(
    totals: np.ndarray, influence: np.ndarray, first: int, pull: np.ndarray, blended: np.ndarray
) -> None:
    """Compute rows of ``H @ totals.T``, from `first`, without holding H."""
    n_neurons = totals.shape[1]
    for neuron in range(len(blended)):
        look_up(influence, first + neuron, pull)
        for column in range(len(totals)):
            total = 0.0
            for other in range(np.uintp(n_neurons)):
                total += pull[other] * totals[column, other]
            blended[neuron, column] = total
