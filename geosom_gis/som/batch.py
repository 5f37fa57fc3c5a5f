"""Batch training: each chunk is reduced to sums per neuron, which the neighbourhood then blends."""

from collections.abc import Callable

import numpy as np

from geosom_gis.compiled.jit import kernel, summing_kernel
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.som.lattice import Lattice
from geosom_gis.som.rows import Rows

_PAIRS_PER_TASK = 1 << 20


def train_epoch(
    rows: Rows, weights: np.ndarray, codebook: np.ndarray, lattice: Lattice, influence: np.ndarray
) -> np.ndarray:
    """Give the next codebook. A value that no row bears on stays as it is."""
    search: Callable[[slice], np.ndarray] = rows.search(codebook)
    n_columns = codebook.shape[1]
    n_counts = n_columns if rows.has_blanks else 1

    def reduce(part: slice) -> np.ndarray:
        return _add_up(rows.values[part], weights[part], search(part), len(codebook), n_counts)

    # Fixed chunks, added in a fixed order, give the same sums for any number of threads.
    totals = np.ascontiguousarray(np.transpose(sum(rows.each(reduce))))

    def blend(part: slice) -> np.ndarray:
        return _blend(totals, influence, lattice.cols, part.start, part.stop)

    tasks = slices(len(codebook), 1 + _PAIRS_PER_TASK // len(codebook))
    blended = np.vstack(list(in_threads(blend, tasks, rows.n_jobs)))
    sums, counts = blended[:, :n_columns], blended[:, n_columns:]
    return np.divide(sums, counts, out=codebook.copy(), where=counts > 0)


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
            for column in range(n_columns):
                if not np.isnan(value[column]):
                    total[column] += weight * value[column]
                    total[n_columns + column] += weight
    return totals


@summing_kernel
def _blend(
    totals: np.ndarray, influence: np.ndarray, cols: int, first: int, last: int
) -> np.ndarray:
    """Compute rows `first` to `last` of ``H @ totals.T`` without holding H."""
    n_neurons = totals.shape[1]
    rows = n_neurons // cols
    blended = np.empty((last - first, len(totals)))
    pull = np.empty(n_neurons)
    for neuron in range(first, last):
        row, col = neuron // cols, neuron % cols
        for other_row in range(rows):
            source = influence[row % 2, rows - 1 + other_row - row, cols - 1 - col :]
            target = pull[other_row * cols :]
            for other_col in range(cols):
                target[other_col] = source[other_col]
        for column in range(len(totals)):
            total = 0.0
            for other in range(n_neurons):
                total += pull[other] * totals[column, other]
            blended[neuron - first, column] = total
    return blended
