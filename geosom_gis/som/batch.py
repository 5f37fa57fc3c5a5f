"""Batch training: each chunk is reduced to sums per neuron, which the neighbourhood then blends."""

from collections.abc import Callable

import numpy as np

from geosom_gis.compiled.jit import kernel, summing_kernel
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.som.lattice import look_up
from geosom_gis.som.rows import Rows

_PAIRS_PER_TASK = 1 << 20


def train_epoch(
    rows: Rows, weights: np.ndarray, fixed: np.ndarray, codebook: np.ndarray, influence: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the next codebook, and each neuron's own sums and counts.

    A value that no row bears on stays as it is.
    """
    search: Callable[[slice], np.ndarray] = rows.search(codebook)
    n_columns = codebook.shape[1]
    n_counts = n_columns if rows.has_blanks else 1

    def reduce(part: slice) -> np.ndarray:
        winners = search(part)
        np.copyto(winners, fixed[part], where=fixed[part] >= 0)
        return _add_up(rows.values[part], weights[part], winners, len(codebook), n_counts)

    # Fixed chunks, added in a fixed order, give the same sums for any number of threads.
    totals = np.ascontiguousarray(np.transpose(sum(rows.each(reduce))))
    tasks = slices(len(codebook), 1 + _PAIRS_PER_TASK // len(codebook))
    blends = in_threads(
        lambda part: _blend(totals, influence, part.start, part.stop), tasks, rows.n_jobs
    )
    sums, counts = np.hsplit(np.vstack(list(blends)), [n_columns])
    trained = np.divide(sums, counts, out=codebook.copy(), where=counts > 0)
    return trained, totals[:n_columns].T, totals[n_columns:].T


@kernel
def _add_up(
    values: np.ndarray, weights: np.ndarray, winners: np.ndarray, n_neurons: int, n_counts: int
) -> np.ndarray:
    """Give each neuron's weighted sums, followed by one count, or by one per column."""
    n_columns = values.shape[1]
    totals = np.zeros((n_neurons, n_columns + n_counts))
    for row in range(len(values)):
        if winners[row] < 0:
            continue
        total, value, weight = totals[winners[row]], values[row], weights[row]
        if n_counts == 1:
            total[n_columns] += weight
            for column in range(n_columns):
                total[column] += weight * value[column]
        else:
            counts = total[n_columns:]
            for column in range(n_columns):
                is_blank = np.isnan(value[column])
                total[column] += 0.0 if is_blank else weight * value[column]
                counts[column] += 0.0 if is_blank else weight
    return totals


@summing_kernel
def _blend(totals: np.ndarray, influence: np.ndarray, first: int, last: int) -> np.ndarray:
    """Compute rows `first` to `last` of ``H @ totals.T`` without holding H."""
    n_neurons = totals.shape[1]
    blended = np.empty((last - first, len(totals)))
    pull = np.empty(n_neurons)
    for neuron in range(first, last):
        look_up(influence, neuron, pull)
        for column in range(len(totals)):
            total = 0.0
            for other in range(n_neurons):
                total += pull[other] * totals[column, other]
            blended[neuron - first, column] = total
    return blended
