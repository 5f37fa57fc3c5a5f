"""Codebooks to start training from."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from geosom_gis.compiled.parts import Parts
from geosom_gis.compiled.sums import merged, tally, totals_of
from geosom_gis.compiled.threads import one_blas_thread
from geosom_gis.errors import GeoSOMError
from geosom_gis.som.lattice import Lattice
from geosom_gis.som.metric import Metric
from geosom_gis.som.rows import Sample

_TIED = 1e-5  # variances that differ by a smaller share count as equal
_DWARFED = 1e-2  # a second axis that is shorter than this share of the first
_OFF_ROUND = np.e / 2  # keeps sizes such as 1 away from a power of two, where the step changes


class Spread(NamedTuple):
    """The rows' mean, their squares about it, and two principal axes of one standard deviation."""

    mean: np.ndarray
    squares: np.ndarray
    axes: np.ndarray
    lengths: np.ndarray  # of the axes, in the columns that count
    mass: float
    n_rows: int


def spread_of(samples: Parts[Sample], metric: Metric) -> Spread:
    """Find the principal plane of the columns that count in `metric`; the others follow linearly.

    A blank counts as the mean.
    """
    with one_blas_thread():
        return _spread(samples, metric)


def _spread(samples: Parts[Sample], metric: Metric) -> Spread:
    tallies, masses, sizes = zip(*samples.each(_sums), strict=True)
    if (mass := sum(masses)) == 0:
        raise GeoSOMError("Every row is blank or has no weight. Give some rows to train on.")
    (sums,), (counts,) = totals_of(tallies, metric.edges[-1])
    mean = sums / np.where(counts > 0, counts, 1)
    scatter = np.asarray(sum(samples.each(_products, mean)))
    axes, lengths, reading = _principal(scatter / mass, metric)
    if lengths[1] < _DWARFED * lengths[0] and len(metric.active()) > 1:
        # Rounding in the first axis swamps the second, so take the first out of the rows.
        rest = np.asarray(sum(samples.each(_products, mean, (reading, axes[0]))))
        (axes[1], _), (lengths[1], _), _ = _principal(rest / mass, metric)
    axes = _coarse(axes, np.sqrt(scatter.diagonal() / mass))
    return Spread(mean, scatter.diagonal(), axes, _coarse(lengths, lengths), mass, sum(sizes))


def _principal(covariances: np.ndarray, metric: Metric) -> tuple[np.ndarray, ...]:
    """Give two axes, their lengths, and the factors that read a row's place on the first."""
    active, size = metric.active(), len(metric.active())
    stretch = np.sqrt(metric.by_column(metric.weights)[active])
    covariances = covariances[:, active] * stretch
    inner = covariances[active] * stretch[:, None]
    variances, vectors = eigh(inner, subset_by_index=(max(size - 3, 0), size - 1))
    if size > 3 and variances[0] >= variances[1] * (1 - _TIED):
        variances, vectors = eigh(inner)
    (axes, readings), lengths = np.zeros((2, 2, len(covariances))), np.zeros(2)
    taken = np.zeros(size)
    for at, variance in enumerate(variances[variances > 0][::-1][:2]):
        # Rounding picks an eigenvector's sign and, where variances tie, its direction. Take the
        # one nearest to a column, so that a square grid keeps its sides. Among more than two, that
        # would leave the other columns alike, and their rows on one neuron.
        tied = vectors[:, variances >= variance * (1 - _TIED)]
        column = ((tied**2).sum(axis=1) - taken**2).round(6).argmax()
        guide = np.arange(size) == column
        if tied.shape[1] > 2:
            guide = np.random.default_rng(at).normal(size=size)
        taken = tied @ (guide @ tied) - taken * (taken @ guide)
        taken /= np.linalg.norm(taken)
        lengths[at] = np.sqrt(variance)
        axes[at], readings[at, active] = covariances @ taken, stretch * taken
    units = np.where(lengths > 0, lengths, 1)[:, None]
    return axes / units, lengths, readings[0] / units[0]


def _coarse(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Round to about ten digits of `sizes`. The later ones depend on the order of the rows."""
    steps = np.ldexp(1.0, np.frexp(sizes * _OFF_ROUND)[1] - 36)
    return np.round(values / steps) * steps


def linear_start(spread: Spread, lattice: Lattice) -> np.ndarray:
    """Lay the lattice on the principal plane, its long side on the first axis."""
    places = lattice.positions - lattice.positions.mean(axis=0)
    if lattice.rows > lattice.cols:
        places = places[:, ::-1]
    places = 2 * places / np.maximum(places.max(axis=0), 0.5)
    return spread.mean + places[:, :1] * spread.axes[0] + places[:, 1:] * spread.axes[1]


def random_start(sample: Sample, spread: Spread, lattice: Lattice, seed: int) -> np.ndarray:
    """Draw rows, distinct ones if there are enough, and fill their blanks with the mean."""
    rows, weights, _ = sample
    few = int(np.count_nonzero(weights)) < len(lattice)
    rng = np.random.default_rng(seed)
    drawn = rows.values[rng.choice(len(weights), len(lattice), few, weights / weights.sum())]
    return np.where(np.isnan(drawn), spread.mean, drawn)


def _sums(sample: Sample) -> tuple[np.ndarray, float, int]:
    rows, weights, _ = sample
    tallies = rows.each(lambda part: tally(rows.values[part], rows.has_blanks, weights[part]))
    return merged(tallies, rows.values.shape[1]), weights.sum(), len(rows)


def _products(sample: Sample, mean: np.ndarray, without: tuple[np.ndarray, ...] = ()) -> Any:
    rows, weights, _ = sample

    def products(part: slice) -> np.ndarray:
        centred = rows.values[part] - mean
        if (weights[part] != 1).any():
            centred *= np.sqrt(weights[part])[:, None]
        if rows.has_blanks:
            centred[np.isnan(centred)] = 0
        if without:
            centred -= np.outer(centred @ without[0], without[1])
        return centred.T @ centred

    return sum(rows.each(products))
