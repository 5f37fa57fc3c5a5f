"""Online training: one row at a time pulls its winner and the winner's neighbours."""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.jit import inner_kernel, kernel, strict_kernel
from geosom_gis.compiled.threads import slices
from geosom_gis.som.lattice import SLACK, Lattice, look_up
from geosom_gis.som.metric import Metric, measure
from geosom_gis.som.rows import Guide

_VALUES_PER_CALL = 400_000_000  # keeps each kernel call short enough for Ctrl-C
_FAINTEST = 1e-12  # a weaker pull is none


class Steps(NamedTuple):
    """By step: the row, its learning rate, the radius, and a fixed winner or -1."""

    rows: np.ndarray
    rates: np.ndarray
    radii: np.ndarray
    fixed: np.ndarray


class _Grid(NamedTuple):
    """A lattice's offsets: in half units across, by row parity and column; and in rows."""

    across: np.ndarray
    down: np.ndarray
    row_height: float
    is_gaussian: bool


def weighted_rates(rates: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Give the rate that pulls as far as presenting a row `weights` times."""
    return 1 - (1 - rates) ** weights


def train_steps(
    values: np.ndarray,
    planes: np.ndarray,
    steps: Steps,
    lattice: Lattice,
    neighborhood: str,
    metric: Metric,
    guide: Guide | None = None,
) -> np.ndarray:
    """Train `planes`, the codebook by columns, in place and in its own precision.

    Gives each column's sum of squared differences between the rows and their winners.
    """
    across, down = lattice.offsets
    middle = lattice.rows - 1
    halves = 2 * across[:, [middle, min(middle + 1, 2 * middle)]]  # to an even, or odd, row offset
    grid = _Grid(
        np.array(halves, np.int64, order="C"),
        np.array(down[0, :, 0], np.int64),
        float(lattice.row_height),
        neighborhood == "gaussian",
    )
    squares = np.zeros(len(planes))
    for part in slices(len(steps.rows), 1 + _VALUES_PER_CALL // (planes.size + 1000)):
        chunk = values[steps.rows[part]].astype(planes.dtype, copy=False)
        rates, radii = (np.array(array[part], float) for array in steps[1:3])
        fixed = np.array(steps.fixed[part], np.int64)
        _train(chunk, rates, radii, fixed, planes, grid, metric, guide, squares)
    return squares


@kernel
def _train(
    rows: np.ndarray,
    rates: np.ndarray,
    radii: np.ndarray,
    fixed: np.ndarray,
    planes: np.ndarray,
    grid: _Grid,
    metric: Metric,
    guide: Guide | None,
    squares: np.ndarray,
) -> None:
    n = planes.shape[1]
    distances, scratch, pull = (
        np.empty(n, planes.dtype),
        np.empty(n, planes.dtype),
        planes[0].copy(),
    )
    bell = np.empty(grid.across.shape[2] + 2)
    across = np.empty((2, (grid.across.shape[2] + 1) // 2))
    for step in range(len(rows)):
        row, winner = rows[step], fixed[step]
        if winner < 0:
            if guide is not None:
                measure(row, planes, 0, guide.metric, distances, scratch)
                winner = _lowest(distances)
            if measure(row, planes, 0, metric, distances, scratch):
                if guide is not None:
                    look_up(guide.reach, winner, scratch)
                    for neuron in range(n):
                        distances[neuron] = distances[neuron] if scratch[neuron] > 0 else np.inf
                winner = _lowest(distances)
        if winner >= 0:
            first, stop = _pulls(grid, winner, rates[step], radii[step], bell, across, pull)
            for column in range(len(planes)):
                if not np.isnan(row[column]):
                    squares[column] += (row[column] - planes[column, winner]) ** 2
                    _move(planes[column, first:stop], row[column], pull[first:stop])


@strict_kernel
def _move(plane: np.ndarray, value: float, pull: np.ndarray) -> None:
    for neuron in range(len(plane)):
        plane[neuron] += pull[neuron] * (value - plane[neuron])


@inner_kernel
def _lowest(distances: np.ndarray) -> int:
    """Find the first minimum. Positive floats sort as integers do, and those take SIMD."""
    words, least = distances.view(np.int32), np.int32(2**31 - 1)
    stride = distances.itemsize // 4
    for neuron in range(len(distances)):
        least = min(least, words[neuron * stride + stride - 1])
    winner = -1
    for neuron in range(len(distances)):
        is_low = words[neuron * stride + stride - 1] == least
        if is_low and (winner < 0 or distances[neuron] < distances[winner]):
            winner = neuron
    return winner


@inner_kernel
def _pulls(
    grid: _Grid,
    winner: int,
    rate: float,
    radius: float,
    bell: np.ndarray,
    across: np.ndarray,
    pull: np.ndarray,
) -> tuple[int, int]:
    """Fill in how far each neuron moves, and give the range outside which none does."""
    rows, cols = (len(grid.down) + 1) // 2, across.shape[1]
    row, col = winner // cols, winner % cols
    is_gaussian = grid.is_gaussian and radius >= SLACK
    if is_gaussian:  # the product of a bell across and one down, with no exp for each neuron
        _fill_bell(np.exp(-0.125 / radius**2), bell)
    for odd in range(2):
        halves = grid.across[row % 2, odd, cols - 1 - col :]
        for other in range(cols):
            across[odd, other] = bell[halves[other]] if is_gaussian else (halves[other] / 2) ** 2
    first, stop = len(pull), 0
    for other_row in range(rows):
        squared = (grid.down[rows - 1 + other_row - row] * grid.row_height) ** 2
        source, target = across[(other_row - row) % 2], pull[other_row * cols :]
        if is_gaussian:
            exponent = squared / (2 * radius**2)
            is_reached = exponent < -np.log(_FAINTEST)
            factor = rate * np.exp(-exponent) if is_reached else 0.0
            for other in range(cols):
                target[other] = factor * source[other]
        else:
            room = radius**2 + SLACK - squared
            is_reached = room >= 0
            for other in range(cols):
                target[other] = rate if source[other] <= room else 0.0
        if is_reached:
            first, stop = min(first, other_row * cols), (other_row + 1) * cols
    return first, stop


@inner_kernel
def _fill_bell(base: float, bell: np.ndarray) -> None:
    """Give ``base ** (i * i)``."""
    value, factor = 1.0, base
    for at in range(len(bell)):
        bell[at] = value
        value, factor = value * factor, factor * base * base
        if value < _FAINTEST:
            value = factor = 0.0
