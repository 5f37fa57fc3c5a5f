"""How well labels fit the attributes. Blanks are left out of every sum."""

import numpy as np

from geosom_gis.compiled.jit import kernel
from geosom_gis.compiled.threads import in_slices

_PAIRS = 50_000_000  # distances that the silhouette may take
_LEAST_SAMPLE = 1000


def residuals(values: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Subtract from each value its label's weighted mean: the plain one, if nothing has weight."""
    left = np.empty_like(values)
    for at, column in enumerate(values.T):
        present = ~np.isnan(column)
        counts = np.where(np.bincount(labels, weights * present)[labels] > 0, weights, 1) * present
        sums, totals = (
            np.bincount(labels, np.nan_to_num(column) * counts),
            np.bincount(labels, counts),
        )
        left[:, at] = column - (sums / np.where(totals > 0, totals, 1))[labels]
    return left


def sums_of_squares(
    values: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """Give the weighted sums of squares within and between the labels.

    >>> sums_of_squares(np.array([[0.0], [2], [10], [12]]), np.array([0, 0, 1, 1]), np.ones(4))
    (4.0, 100.0)
    """
    within, total = (
        float(np.nansum(weights[:, None] * residuals(values, by, weights) ** 2))
        for by in (labels, 0 * labels)
    )
    return within, max(total - within, 0.0)


def silhouette(
    values: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int, n_jobs: int | None
) -> float:
    """Give the weighted mean silhouette: of all areas or, past about 7,000, of a sample of them.

    A sampled area is still compared with every other, so the estimate is unbiased however small
    the groups are. Distances over fewer columns, because of blanks, are scaled up to all.
    """
    informed = np.flatnonzero(~np.isnan(values).all(axis=1) & (weights > 0))
    informed = informed[np.argsort(labels[informed], kind="stable")]
    starts = np.append(np.unique(labels[informed], return_index=True)[1], len(informed))
    if not 2 <= len(starts) - 1 < len(informed):
        return np.nan
    size = min(len(informed), max(_LEAST_SAMPLE, _PAIRS // len(informed)))
    sample = np.random.default_rng(seed).choice(len(informed), size, replace=False)
    columns, weights = np.ascontiguousarray(values[informed].T), weights[informed]
    step = 1 + 2_000_000 // len(informed)
    scores = in_slices(lambda s: _silhouettes(columns, weights, starts, s), sample, n_jobs, step)
    return float(np.average(scores, weights=weights[sample]))


@kernel
def _silhouettes(
    columns: np.ndarray, weights: np.ndarray, starts: np.ndarray, sample: np.ndarray
) -> np.ndarray:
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
                total += squared[other] * weights[other]
                count += weights[other] if seen[other] > 0 and other != area else 0.0
            if starts[label] <= area < starts[label + 1]:
                own = total / count if count > 0 else -1.0
            elif count > 0:
                nearest = min(nearest, total / count)
        if own >= 0 and 0 < max(own, nearest) < np.inf:
            scores[at] = (nearest - own) / max(own, nearest)
    return scores
