"""The winner search, which serves batch training, prediction and the map's errors.

Neurons are screened in float32. Where a row's two best scores are too close for float32 to tell
apart, it is settled in float64. The winners are therefore those of a plain float64 search, with
ties going to the lowest neuron.
"""

from typing import Any, NamedTuple

import numpy as np

from geosom_gis.compiled.jit import exact_kernel, inner_kernel, one_use_kernel
from geosom_gis.som.lattice import look_up
from geosom_gis.som.metric import Metric, measure
from geosom_gis.som.pruning import measure_gaps
from geosom_gis.som.screening import rank
from geosom_gis.som.terms import BLOCK, GROUP, Blocks

_EPSILON = 2.0**-23
_ALL_LANES = 2**BLOCK - 1


class Neurons(NamedTuple):
    """The codebook by columns, its groups' factors and boxes for screening, and how to measure."""

    n_neurons: int
    planes: np.ndarray
    factors: np.ndarray
    boxes: np.ndarray
    metric: Metric


class Limits(NamedTuple):
    """By row, in the blocks' order: a neuron that may not win, and one near the winner.

    -1 is none. The winner lies within the second one's `reach`, a table of lattice offsets.
    """

    barred: np.ndarray
    guides: np.ndarray
    reach: np.ndarray


class _Scratch(NamedTuple):
    ranked: np.ndarray
    allowed: np.ndarray
    distances: np.ndarray
    gaps: np.ndarray


def find_winners(blocks: Blocks, neurons: Neurons, direct: Any, limits: Any) -> np.ndarray:
    """Give each row's nearest neuron over its present columns, or -1 if it has none.

    `direct` is the frame's, and `limits` are `Limits`. Each is None where it does not apply, so
    that its code is not compiled in.
    """
    scratch = _Scratch(
        np.empty((5, BLOCK), np.float32),
        np.full(len(neurons.factors) * GROUP, _ALL_LANES, np.uint32),
        np.empty(neurons.planes.shape[1]),
        np.empty(neurons.boxes.shape[1], np.float32),
    )
    winners = np.empty(len(blocks.values), np.int32)
    _search(blocks, neurons, direct, limits, scratch, winners)
    return winners


@exact_kernel
def _search(
    blocks: Blocks,
    neurons: Neurons,
    direct: Any,
    limits: Any,
    scratch: _Scratch,
    winners: np.ndarray,
) -> None:
    (ranked, allowed, distances, gaps), n_rows, tops = scratch, len(winners), neurons.boxes[4]
    rounding = (blocks.terms.shape[1] + 4) * _EPSILON * (1 if direct is None else 2)
    for block in range(len(blocks.terms)):
        first = block * BLOCK
        size = min(BLOCK, n_rows - first)
        # Both sides of the test that rules a group out leave room for rounding.
        nearest = measure_gaps(blocks.boxes, block, neurons.boxes, 1 - 9 * rounding, gaps)
        for lane in range(BLOCK):
            ranked[3, lane] = blocks.bulk[first + lane] * (0.1 + 3 * rounding) + 1e-30
            ranked[4, lane] = blocks.heights[first + lane]
        if limits is None:
            rank(blocks.terms[block], neurons.factors, direct, None, gaps, tops, nearest, ranked)
        else:
            _allow(limits, first, size, allowed, distances[: neurons.n_neurons])
            rank(blocks.terms[block], neurons.factors, direct, allowed, gaps, tops, nearest, ranked)
        for lane in range(size):
            row, best = blocks.order[first + lane], np.float64(ranked[0, lane])
            # A contender lies about as near as the best, which bounds the size of its terms.
            doubt = rounding * (blocks.bulk[first + lane] + 2 * abs(best)) + 1e-35
            winner = int(ranked[2, lane])
            if not doubt < ranked[1, lane] - best < np.inf:
                bound = best + ranked[3, lane] if best > -np.inf else np.inf
                winner = _settle(blocks.values[row], neurons, scratch, lane, nearest, bound)
            winners[row] = winner


@one_use_kernel
def _settle(
    row: np.ndarray, neurons: Neurons, scratch: _Scratch, lane: int, nearest: int, bound: float
) -> int:
    """Measure in float64, leaving out the groups at either end whose gap is beyond `bound`."""
    _, allowed, distances, gaps = scratch
    start, stop, winner, least = np.intp(0), len(neurons.factors), -1, np.inf
    while start < nearest and bound < gaps[start] < np.inf:
        start += 1
    while stop - 1 > nearest and bound < gaps[stop - 1] < np.inf:
        stop -= 1
    start, stop = start * GROUP, min(stop * GROUP, neurons.n_neurons)
    if measure(row, neurons.planes, start, stop - start, neurons.metric, distances):
        for neuron in range(start, stop):
            if distances[neuron - start] < least and allowed[neuron] >> lane & 1:
                winner, least = neuron, distances[neuron - start]
    return winner


@inner_kernel
def _allow(limits: Limits, first: int, size: int, allowed: np.ndarray, near: np.ndarray) -> None:
    """Set, for each neuron, the bits of the block's rows that it may win."""
    guides, done = limits.guides[first:], 0
    for neuron in range(len(allowed)):
        allowed[neuron] = _ALL_LANES if guides[0] < 0 else 0
    for lane in range(size):
        if guides[lane] >= 0 and not done >> lane & 1:
            lanes = 0
            for other in range(lane, size):
                lanes |= (guides[other] == guides[lane]) << other
            done |= lanes
            look_up(limits.reach, np.intp(guides[lane]), near)
            for neuron in range(len(near)):
                allowed[neuron] |= lanes if near[neuron] > 0 else 0
    for lane in range(size):
        if limits.barred[first + lane] >= 0:
            allowed[limits.barred[first + lane]] &= ~(1 << lane)
