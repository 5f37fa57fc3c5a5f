"""How well labels fit the attributes. Blanks are left out of every sum."""

import numpy as np

from geosom_gis.compiled.jit import kernel
from geosom_gis.compiled.threads import in_slices

_PAIRS = 50_000_000  # distances that the silhouette may take
_LEAST_SAMPLE = 1000


def residuals(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Subtract from each value the mean of its label."""
    left = np.empty_like(values)
    for at, column in enumerate(values.T):
        blank = np.isnan(column)
        sums, counts = np.bincount(labels, np.where(blank, 0, column)), np.bincount(labels, ~blank)
        left[:, at] = column - (sums / np.maximum(counts, 1))[labels]
    return left


def sums_of_squares(values: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Give the sums of squares within and between the labels.

    >>> sums_of_squares(np.array([[0.0], [2], [10], [12]]), np.array([0, 0, 1, 1]))
    (4.0, 100.0)
    """
    within, total = (float(np.nansum(residuals(values, by) ** 2)) for by in (labels, 0 * labels))
    return within, max(total - within, 0.0)


def silhouette(values: np.ndarray, labels: np.ndarray, seed: int, n_jobs: int | None) -> float:
    """Give the mean silhouette: of all areas or, past about 7,000, of a sample of them.

    A sampled area is still compared with every other, so the estimate is unbiased however small
    the groups are. Distances over fewer columns, because of blanks, are scaled up to all.
    """
    informed = np.flatnonzero(~np.isnan(values).all(axis=1))
    informed = informed[np.argsort(labels[informed], kind="stable")]
    starts = np.append(np.unique(labels[informed], return_index=True)[1], len(informed))
    if not 2 <= len(starts) - 1 < len(informed):
        return np.nan
    size = min(len(informed), max(_LEAST_SAMPLE, _PAIRS // len(informed)))
    sample = np.random.default_rng(seed).choice(len(informed), size, replace=False)
    columns = np.ascontiguousarray(values[informed].T)
    step = 1 + 2_000_000 // len(informed)
    return float(in_slices(lambda s: _silhouettes(columns, starts, s), sample, n_jobs, step).mean())


@kernel
def _silhouettes(columns: np.ndarray, starts: np.ndarray, sample: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(sample))
    squared, seen = np.empty(columns.shape[1]), np.empty(columns.shape[1])
    for at, area in enumerate(sample):
        for other in range(len(seen)):
            squared[other] = seen[other] = 0.0
        for column in columns:
            value = column[area]
            for other in range(len(seen)):
                gap = column[other] - value
                squared[other] += gap * gap if gap == gap else 0.0
                seen[other] += 1.0 if gap == gap else 0.0
        for other in range(len(seen)):
            squared[other] = np.sqrt(squared[other] * len(columns) / max(seen[other], 1.0))
        own, nearest = -1.0, np.inf
        for label in range(len(starts) - 1):
            total = count = 0.0
            for other in range(starts[label], starts[label + 1]):
                total += squared[other]
                count += seen[other] > 0
            if starts[label] <= area < starts[label + 1]:
                own = total / (count - 1) if count > 1 else -1.0
            elif count > 0:
                nearest = min(nearest, total / count)
        if own >= 0 and 0 < max(own, nearest) < np.inf:
            scores[at] = (nearest - own) / max(own, nearest)
    return scores
