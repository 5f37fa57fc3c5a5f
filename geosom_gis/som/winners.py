"""The winner search, which serves batch training, prediction and the map's errors.

Neurons are screened in float32. Where a row's two best scores are too close for float32 to tell
apart, it is settled in float64. The winners are therefore those of a plain float64 search, with
ties going to the lowest neuron.
"""

from typing import Any, NamedTuple

import numpy as np

from geosom_gis.compiled.jit import inner_kernel, kernel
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


@kernel
def find_winners(
    blocks: Blocks, neurons: Neurons, direct: Any, limits: Any, winners: np.ndarray
) -> None:
    """Put in `winners` each row's nearest neuron over its present columns, or -1 if it has none.

    `direct` is the frame's, and `limits` are `Limits`. Each is None where it does not apply, so
    that its code is not compiled in.
    """
    n_rows, n_neurons = len(blocks.values), neurons.n_neurons
    ranked = np.empty((5, BLOCK), np.float32)
    allowed = np.full(len(neurons.factors) * GROUP, _ALL_LANES, np.uint32)
    distances, scratch = np.empty(neurons.planes.shape[1]), np.empty(n_neurons)
    gaps, tops = np.empty(neurons.boxes.shape[1], np.float32), neurons.boxes[4]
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
            _allow(limits, first, size, allowed, scratch)
            rank(blocks.terms[block], neurons.factors, direct, allowed, gaps, tops, nearest, ranked)
        for lane in range(size):
            row, best = blocks.order[first + lane], np.float64(ranked[0, lane])
            # A contender lies about as near as the best, which bounds the size of its terms.
            doubt = rounding * (blocks.bulk[first + lane] + 2 * abs(best)) + 1e-35
            winner = int(ranked[2, lane])
            if not doubt < ranked[1, lane] - best < np.inf:
                # The groups at either end that are ruled out for this row need no measuring.
                start, stop, bound = (
                    np.intp(0),
                    len(neurons.factors),
                    best + ranked[3, lane] if best > -np.inf else np.inf,
                )
                while start < nearest and bound < gaps[start] < np.inf:
                    start += 1
                while stop - 1 > nearest and bound < gaps[stop - 1] < np.inf:
                    stop -= 1
                start, stop = start * GROUP, min(stop * GROUP, n_neurons)
                values, winner, least = blocks.values[row], -1, np.inf
                is_present = measure(
                    values, neurons.planes, start, stop - start, neurons.metric, distances
                )
                for neuron in range(start, stop if is_present else 0):
                    if distances[neuron - start] < least and allowed[neuron] >> lane & 1:
                        winner, least = neuron, distances[neuron - start]
            winners[row] = winner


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
