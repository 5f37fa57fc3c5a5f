"""Sammon's projection: a plane that keeps the distances between points, the short ones most."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import pdist
from threadpoolctl import threadpool_limits

from geosom_gis.compiled.jit import summing_kernel
from geosom_gis.errors import GeoSOMError

MOST_NEURONS = 5000  # the method holds all their distances
MOST_ROWS = 1000
_ROUNDS = 150
_NEAREST = 1e-3  # of the mean distance; closer pairs would outweigh the rest and stall the descent


class Projection(NamedTuple):
    """The x and y of the neurons, and of the rows at the positions `sample`."""

    neurons: np.ndarray
    rows: np.ndarray
    sample: np.ndarray
    stress: float


def project(neurons: np.ndarray, rows: np.ndarray | None = None, seed: int = 0) -> Projection:
    """Project neurons together with a sample of at most `MOST_ROWS` rows, in their own units.

    A row's blanks are filled from its nearest neuron, and a wholly blank row is left out. Equal
    points share a place, and count once in the stress.

    Examples
    --------
    >>> flat = project(np.array([[0.0, 0, 0], [1, 2, 2], [1, 2, 6]]))
    >>> pdist(flat.neurons).round(2)
    array([3. , 6.4, 4. ])
    """
    if len(neurons) > MOST_NEURONS:
        raise GeoSOMError(
            f"Sammon's projection takes at most {MOST_NEURONS:,} neurons; the map has "
            f"{len(neurons):,}. Use a smaller map, or draw the U-matrix."
        )
    rows, random = neurons[:0] if rows is None else rows, np.random.default_rng(seed)
    sample = np.flatnonzero(~np.isnan(rows).all(axis=1))
    if len(sample) > MOST_ROWS:
        sample = np.sort(random.choice(sample, MOST_ROWS, replace=False))
    points = np.vstack([neurons, _filled(rows[sample], neurons)])
    different, which = np.unique(points, axis=0, return_inverse=True)
    with threadpool_limits(1):  # the same picture for any number of threads
        places, stress = _descend(different, random)
    places = places[which.ravel()]
    return Projection(places[: len(neurons)], places[len(neurons) :], sample, stress)


def _filled(rows: np.ndarray, neurons: np.ndarray) -> np.ndarray:
    filled = rows.astype(float)
    for at in np.flatnonzero(np.isnan(rows).any(axis=1)):
        blank = np.isnan(rows[at])
        nearest = ((neurons[:, ~blank] - rows[at, ~blank]) ** 2).sum(axis=1).argmin()
        filled[at, blank] = neurons[nearest, blank]
    return filled


def _descend(points: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, float]:
    """Lower the stress by L-BFGS, from the plane of the first two principal components."""
    distances = pdist(points)
    if not distances.any():
        return np.zeros((len(points), 2)), 0.0
    unit = distances.mean()
    distances /= unit
    centred = (points - points.mean(axis=0)) / unit
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    start = random.normal(0, 1e-6, (2, len(points)))  # parts the points that the plane merges
    start[: len(axes)] += axes @ centred.T
    options = {"maxiter": _ROUNDS, "maxfun": 2 * _ROUNDS, "ftol": 1e-7}
    found = minimize(_stress, start.ravel(), (distances,), "L-BFGS-B", True, options=options)
    return found.x.reshape(2, -1).T * unit, float(found.fun / len(distances))


@summing_kernel
def _stress(places: np.ndarray, distances: np.ndarray) -> tuple[float, np.ndarray]:
    """Give the stress before its division, and its gradient. `places` is every x, then every y."""
    n, total, first = len(places) // 2, 0.0, 0
    slope = np.zeros(2 * n)
    for one in range(n - 1):
        x, y, wanted = places[one + 1 : n], places[n + one + 1 :], distances[first:]
        slope_x, slope_y = slope[one + 1 : n], slope[n + one + 1 :]
        own_x, own_y, sum_x, sum_y = places[one], places[n + one], 0.0, 0.0
        for other in range(len(x)):
            across, up = x[other] - own_x, y[other] - own_y
            apart = np.sqrt(across * across + up * up + 1e-24)
            excess = apart - wanted[other]
            pull = 2 * excess / (max(wanted[other], _NEAREST) * apart)
            total += pull * apart * excess / 2
            slope_x[other] += pull * across
            slope_y[other] += pull * up
            sum_x += pull * across
            sum_y += pull * up
        slope[one] -= sum_x
        slope[n + one] -= sum_y
        first += len(x)
    return total, slope
