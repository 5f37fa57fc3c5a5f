"""Online training: one row at a time pulls its winner and the winner's neighbours."""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.jit import inner_kernel, kernel, strict_kernel
from geosom_gis.compiled.lanes import WIDTH, load, padded, spread, store, where_less
from geosom_gis.compiled.threads import slices
from geosom_gis.som.lattice import SLACK, Lattice, look_up
from geosom_gis.som.metric import SQUARES, TANIMOTO, Metric, by_columns, measure
from geosom_gis.som.rows import Guide, Rows

_VALUES_PER_CALL = 400_000_000  # keeps each kernel call short enough for Ctrl-C
_FAINTEST = 1e-8  # a weaker pull is none, as float32 cannot see it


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


def train_centred(
    rows: Rows, codebook: np.ndarray, steps: Steps, lattice: Lattice, neighborhood: str
) -> tuple[np.ndarray, np.ndarray]:
    """Do as `train_steps`, in a frame where float32 serves whatever the values' offset and size."""
    centre = np.median(codebook, axis=0)
    ends = np.fmin.reduce(rows.values, axis=None), np.fmax.reduce(rows.values, axis=None)
    size = np.nanmax(np.abs([*ends, codebook.min(), codebook.max()]))
    scale = 2.0 ** -np.frexp(size)[1] if not 1e-9 < size < 1e15 else 1.0

    def framed(metric: Metric) -> Metric:
        power = np.select([metric.kinds == SQUARES, metric.kinds == TANIMOTO], [0, 2], 1)
        weights = metric.weights * scale**power
        cuts = (metric.cuts - centre[: len(metric.cuts)]) * scale
        return metric._replace(weights=weights / weights.max(), cuts=cuts)

    values, start = (
        np.empty(rows.values.shape, np.float32),
        ((codebook - centre) * scale).astype(np.float32),
    )
    for part in rows.parts:
        values[part] = (rows.values[part] - centre) * scale
    guide = rows.guide and rows.guide._replace(metric=framed(rows.guide.metric))
    end, squares = train_steps(
        values, start, steps, lattice, neighborhood, framed(rows.metric), guide
    )
    return codebook + (end - start.astype(float)) / scale, squares / scale**2


def train_steps(
    values: np.ndarray,
    codebook: np.ndarray,
    steps: Steps,
    lattice: Lattice,
    neighborhood: str,
    metric: Metric,
    guide: Guide | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Train in float32, with no regrouping of sums.

    Gives the codebook, and each column's sum of squared differences between rows and winners.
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
    planes, squares = by_columns(codebook, np.float32), np.zeros(codebook.shape[1])
    scratch = padded(3, len(codebook), np.float32)
    for part in slices(len(steps.rows), 1 + _VALUES_PER_CALL // (planes.size + 1000)):
        chunk = values.take(steps.rows[part], axis=0).astype(np.float32, copy=False)
        rates, radii = (np.array(array[part], float) for array in steps[1:3])
        fixed = np.array(steps.fixed[part], np.int64)
        _train(chunk, rates, radii, fixed, planes, grid, metric, guide, scratch, squares)
    return np.array(planes[:, : len(codebook)].T, float, order="C"), squares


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
    scratch: np.ndarray,
    squares: np.ndarray,
) -> None:
    cols = (grid.across.shape[2] + 1) // 2
    n = cols * ((len(grid.down) + 1) // 2)
    distances, pull, near = scratch[0], scratch[1], scratch[2]
    bell, across = np.empty(max(2 * cols, n // cols) + 1), np.zeros((2, cols + WIDTH), np.float32)
    for step in range(len(rows)):
        row, winner = rows[step], fixed[step]
        if winner < 0:
            if guide is not None:
                measure(row, planes, 0, n, guide.metric, distances)
                winner = _lowest(distances, n)
            if measure(row, planes, 0, n, metric, distances):
                if guide is not None:
                    look_up(guide.reach, winner, near)
                    for neuron in range(n):
                        distances[neuron] = distances[neuron] if near[neuron] > 0 else np.inf
                winner = _lowest(distances, n)
        if winner >= 0:
            for column in range(len(planes)):
                gap = row[column] - planes[column, winner]
                squares[column] += 0.0 if np.isnan(gap) else gap * gap
            first, stop = _pulls(grid, winner, rates[step], radii[step], bell, across, pull)
            _move(planes, row, pull, first // WIDTH * WIDTH, stop)


@strict_kernel
def _move(planes: np.ndarray, row: np.ndarray, pull: np.ndarray, first: int, stop: int) -> None:
    for column in range(len(planes)):
        if not np.isnan(row[column]):
            plane, value = planes[column], spread(row[column])
            for at in range(first, stop, WIDTH):
                store(plane, at, load(plane, at) + load(pull, at) * (value - load(plane, at)))


@inner_kernel
def _lowest(distances: np.ndarray, n: int) -> int:
    """Find the first minimum of `n` distances, which this overwrites."""
    if n % WIDTH:
        store(distances, n, spread(np.inf))
    least, where = load(distances, 0), spread(0)
    for at in range(WIDTH, n, WIDTH):
        where = where_less(load(distances, at), least, spread(at), where)
        least = where_less(load(distances, at), least, load(distances, at), least)
    store(distances, 0, least)
    lowest = distances[0]
    for lane in range(WIDTH):
        lowest = distances[lane] if distances[lane] < lowest else lowest
    store(distances, 0, where_less(spread(lowest), least, spread(n), where))
    winner = n - 1
    for lane in range(WIDTH):
        winner = min(winner, int(distances[lane]) + lane)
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
    rows, cols = (len(grid.down) + 1) // 2, across.shape[1] - WIDTH
    row, col = winner // cols, winner % cols
    is_gaussian = grid.is_gaussian and radius >= SLACK
    if is_gaussian:  # the product of a bell across and one down, with no exp for each neuron
        _fill_bell(np.exp(-0.125 / radius**2), bell)
    for odd in range(2):
        halves = grid.across[row % 2, odd, cols - 1 - col :]
        for other in range(cols):
            half = np.uintp(halves[other])
            across[odd, other] = bell[half] if is_gaussian else half * half / 4
    if is_gaussian:
        _fill_bell(np.exp(-0.5 * (grid.row_height / radius) ** 2), bell)
    first, stop = len(pull), 0
    for other_row in range(rows):
        source, down = across[(other_row - row) & 1], grid.down[rows - 1 + other_row - row]
        room = radius**2 + SLACK - (down * grid.row_height) ** 2
        factor = rate * (bell[down] if is_gaussian else room >= 0)
        # Lanes that run past the end of a row are overwritten by the next, or fall on padding.
        for at in range(0, cols, WIDTH):
            lanes, pulled = load(source, at), spread(factor)
            inside = where_less(spread(np.floor(4 * room) / 4), lanes, spread(0), pulled)
            store(pull, other_row * cols + at, lanes * pulled if is_gaussian else inside)
        if factor > 0:
            first, stop = min(first, other_row * cols), (other_row + 1) * cols
    return first, stop


@inner_kernel
def _fill_bell(base: float, bell: np.ndarray) -> None:
    """Give ``base ** (i * i)``."""
    value, factor = 1.0, base
    for at in range(len(bell)):
        bell[at] = 0.0
    for at in range(len(bell)):
        bell[at] = value
        value, factor = value * factor, factor * (base * base)
        if value < _FAINTEST:
            break
