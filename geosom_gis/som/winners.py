"""The winner search, which serves training, prediction and the map's errors.

It ranks neurons in float32, 32 rows by 4 neurons at a time, and keeps each row's two best scores.
Where those are too close for float32 to tell apart, the row is settled in float64. The winners
are therefore those of a plain float64 search, with ties going to the lowest neuron.
"""

from typing import Any, NamedTuple

import numpy as np

from geosom_gis.compiled.jit import inner_kernel, kernel
from geosom_gis.compiled.lanes import WIDTH, load, multiply_add, spread, store, where_less

BLOCK = 2 * WIDTH
_GROUP = 4
_EPSILON = 2.0**-23


class Frame(NamedTuple):
    """Brings the leading columns, those that choose the winner, into float32's best range."""

    centre: np.ndarray
    scale: float


class Blocks(NamedTuple):
    """Rows, and their float32 copy as (block, term, row in block).

    The terms are the framed values and then, for each column in `gappy`, whether it is present.
    """

    values: np.ndarray
    terms: np.ndarray
    lengths: np.ndarray
    gappy: np.ndarray


class Neurons(NamedTuple):
    """The codebook, and what each term is multiplied by, as (group, 1 + term, neuron in group)."""

    codebook: np.ndarray
    factors: np.ndarray
    n_active: int


@kernel
def to_blocks(values: np.ndarray, frame: Frame, gappy: np.ndarray) -> Blocks:
    """Lay rows out so that SIMD runs across them."""
    n_active = len(frame.centre)
    terms = np.zeros((-(-len(values) // BLOCK), n_active + len(gappy), BLOCK), np.float32)
    lengths = np.empty(len(values))
    for row in range(len(values)):
        block, lane, squared = row // BLOCK, row % BLOCK, 0.0
        for column in range(n_active):
            value = (values[row, column] - frame.centre[column]) * frame.scale
            if not np.isnan(value):
                terms[block, column, lane] = value
                squared += value * value
        for term, column in enumerate(gappy):
            terms[block, n_active + term, lane] = 0 if np.isnan(values[row, column]) else 1
        lengths[row] = np.sqrt(squared)
    return Blocks(values, terms, lengths, gappy)


def to_neurons(codebook: np.ndarray, frame: Frame, gappy: np.ndarray) -> Neurons:
    """Expand ``|x - w|**2`` into ``|w|**2 - 2 x.w``; ``|x|**2`` is the same for all neurons."""
    n_active = len(frame.centre)
    framed = (codebook[:, :n_active] - frame.centre) * frame.scale
    always = np.delete(framed**2, gappy, axis=1).sum(axis=1)
    factors = np.zeros(
        (-(-len(codebook) // _GROUP) * _GROUP, 1 + n_active + len(gappy)), np.float32
    )
    factors[:, 0] = np.inf
    with np.errstate(over="ignore"):  # such rows are settled in float64
        factors[: len(codebook)] = np.column_stack([always, -2 * framed, framed[:, gappy] ** 2])
    grouped = factors.reshape(-1, _GROUP, factors.shape[1]).transpose(0, 2, 1)
    return Neurons(codebook, grouped.copy(), n_active)


@kernel
def find_winners(blocks: Blocks, neurons: Neurons, barred: np.ndarray) -> np.ndarray:
    """Give each row's nearest neuron over its present columns, or -1 if it has none.

    `barred` is empty, or names for each row a neuron that may not win.
    """
    n_rows, n_terms = len(blocks.values), blocks.terms.shape[1]
    winners = np.empty(n_rows, np.int32)
    ranked = np.empty((3, BLOCK), np.float32)
    skipped = np.full(BLOCK, -1, np.float32)
    for block in range(len(blocks.terms)):
        first = block * BLOCK
        size = min(BLOCK, n_rows - first)
        if len(barred):
            for lane in range(size):
                skipped[lane] = barred[first + lane]
            _rank(blocks.terms[block], neurons.factors, skipped, ranked)
        else:
            _rank(blocks.terms[block], neurons.factors, None, ranked)
        for lane in range(size):
            row, best = first + lane, np.float64(ranked[0, lane])
            length = blocks.lengths[row]
            # A contender lies about as near as the best, which bounds the size of its terms.
            doubt = (n_terms + 4) * _EPSILON * (10 * length**2 + 2 * abs(best)) + 1e-35
            if doubt < ranked[1, lane] - best < np.inf:
                winners[row] = ranked[2, lane]
            else:
                winners[row] = _settle(blocks.values, row, neurons, int(skipped[lane]))
    return winners


@inner_kernel
def _rank(terms: np.ndarray, factors: np.ndarray, skipped: Any, ranked: np.ndarray) -> None:
    """Find each lane's best score, its second best, and the best neuron."""
    left = right = (spread(np.inf), spread(np.inf), spread(0))
    for group in range(len(factors)):
        a0 = a1 = spread(factors[group, 0, 0])
        b0 = b1 = spread(factors[group, 0, 1])
        c0 = c1 = spread(factors[group, 0, 2])
        d0 = d1 = spread(factors[group, 0, 3])
        for term in range(len(terms)):
            x0, x1 = load(terms, term * BLOCK), load(terms, term * BLOCK + WIDTH)
            a0, a1 = _add(x0, x1, factors[group, term + 1, 0], a0, a1)
            b0, b1 = _add(x0, x1, factors[group, term + 1, 1], b0, b1)
            c0, c1 = _add(x0, x1, factors[group, term + 1, 2], c0, c1)
            d0, d1 = _add(x0, x1, factors[group, term + 1, 3], d0, d1)
        left = _offer_group(left, (a0, b0, c0, d0), group * _GROUP, skipped, 0)
        right = _offer_group(right, (a1, b1, c1, d1), group * _GROUP, skipped, WIDTH)
    for place in range(3):
        store(ranked, place * BLOCK, left[place])
        store(ranked, place * BLOCK + WIDTH, right[place])


@inner_kernel
def _add(x0: Any, x1: Any, factor: float, sum0: Any, sum1: Any) -> Any:
    return multiply_add(x0, spread(factor), sum0), multiply_add(x1, spread(factor), sum1)


@inner_kernel
def _offer_group(standing: Any, scores: Any, first: int, skipped: Any, offset: int) -> Any:
    best, second, winner = standing
    for place in range(_GROUP):
        score, neuron = scores[place], spread(first + place)
        if skipped is not None:
            barred = load(skipped, offset)
            above = where_less(barred, neuron, score, spread(np.inf))
            score = where_less(neuron, barred, score, above)
        loser = where_less(best, score, score, best)
        second = where_less(second, loser, second, loser)
        winner = where_less(score, best, neuron, winner)
        best = where_less(score, best, score, best)
    return best, second, winner


@inner_kernel
def _settle(values: np.ndarray, row: int, neurons: Neurons, barred: int) -> int:
    winner, least, present = -1, np.inf, False
    for column in range(neurons.n_active):
        present |= not np.isnan(values[row, column])
    for neuron in range(len(neurons.codebook) if present else 0):
        distance = squared_distance(values, row, neurons, neuron)
        if distance < least and neuron != barred:
            winner, least = neuron, distance
    return winner


@inner_kernel
def squared_distance(values: np.ndarray, row: int, neurons: Neurons, neuron: int) -> float:
    """Add up the squared differences over the row's present columns."""
    total = 0.0
    for column in range(neurons.n_active):
        gap = values[row, column] - neurons.codebook[neuron, column]
        total += 0.0 if np.isnan(gap) else gap * gap
    return total


@kernel
def all_distances(values: np.ndarray, neurons: Neurons) -> np.ndarray:
    """Give the distance from each row to each neuron."""
    distances = np.empty((len(values), len(neurons.codebook)))
    for row in range(len(values)):
        for neuron in range(len(neurons.codebook)):
            distances[row, neuron] = np.sqrt(squared_distance(values, row, neurons, neuron))
    return distances
