"""Ranking neurons in float32, a block of rows by 4 neurons at a time, for the two best scores."""

from typing import Any

import numpy as np

from geosom_gis.compiled.jit import inner_kernel
from geosom_gis.compiled.lanes import (
    IS_WIDE,
    WIDTH,
    absolute,
    all_less,
    higher,
    load,
    lower,
    multiply_add,
    root,
    spread,
    store,
    where_bit,
    where_less,
)
from geosom_gis.som.metric import EUCLIDEAN
from geosom_gis.som.terms import BLOCK, GROUP

_HIGH = BLOCK - WIDTH  # where the second set of lanes starts


@inner_kernel
def rank(
    terms: np.ndarray,
    factors: np.ndarray,
    direct: Any,
    allowed: Any,
    gaps: np.ndarray,
    tops: np.ndarray,
    nearest: int,
    ranked: np.ndarray,
) -> None:
    """Find each lane's best score, its second best, and the best neuron.

    `direct` is None if there are no such layers. `allowed`, unless None, has for each neuron a bit
    for each lane that it may win. `gaps` and `tops` bound the groups. The last two rows of `ranked`
    bring, by lane, what turns a score into at least a distance, and the height.
    """
    left = right = (spread(np.inf), spread(np.inf), spread(0))
    for step in range(len(factors)):
        group = np.uintp(nearest + step - (len(factors) if nearest + step >= len(factors) else 0))
        gap, top = spread(gaps[group]), spread(tops[group])
        is_beyond = _is_beyond(left, ranked, np.intp(0), gap, top)
        if is_beyond & (not IS_WIDE or _is_beyond(right, ranked, np.intp(_HIGH), gap, top)):
            continue
        at, own = np.intp(group) * GROUP, factors[group]
        if allowed is not None:  # noqa: SIM102 - numba drops this test only where it stands alone
            if (allowed[at] | allowed[at + 1] | allowed[at + 2] | allowed[at + 3]) == 0:
                continue
        low = high = _factors(own, -1)
        if direct is None:
            low, high = _add_products(terms, own, 0, len(terms), low, high)
        else:
            low, high = _add_products(terms, own, 0, direct[0, 0], low, high)
            low, high = _add_products(terms, own, direct[-1, 1], len(terms), low, high)
            for layer in direct:
                low, high = _add_layer(terms, own, layer, low, high)
        if allowed is not None:
            low, high = (
                _masked(low, allowed[at:], np.intp(0)),
                _masked(high, allowed[at:], np.intp(_HIGH)),
            )
        left = _offer_group(left, low, at)
        if IS_WIDE:
            right = _offer_group(right, high, at)
    for place in range(3):
        store(ranked, place * BLOCK, left[place])
        if IS_WIDE:
            store(ranked, place * BLOCK + _HIGH, right[place])


@inner_kernel
def _is_beyond(standing: Any, ranked: np.ndarray, first: int, gap: Any, top: Any) -> bool:
    """Tell whether every lane has a neuron already that is nearer than any of a group can be."""
    over = load(ranked, 4 * BLOCK + first) - top
    over = higher(over, spread(0))
    return all_less(standing[0] + load(ranked, 3 * BLOCK + first), multiply_add(over, over, gap))


@inner_kernel
def _add_products(terms: Any, own: Any, first: int, stop: int, low: Any, high: Any) -> Any:
    for term in range(first, stop):
        factors = _factors(own, term)
        low = _fused(load(terms, term * BLOCK), factors, low)
        high = _fused(load(terms, term * BLOCK + _HIGH), factors, high)
    return low, high


@inner_kernel
def _add_layer(terms: Any, own: Any, layer: Any, low: Any, high: Any) -> Any:
    # Constant flags give each case a loop of its own, without branches.
    if layer[2] == EUCLIDEAN:
        if layer[3]:
            return _add_gaps_of(terms, own, layer, low, high, True, True)
        return _add_gaps_of(terms, own, layer, low, high, True, False)
    if layer[3]:
        return _add_gaps_of(terms, own, layer, low, high, False, True)
    return _add_gaps_of(terms, own, layer, low, high, False, False)


@inner_kernel
def _add_gaps_of(
    terms: Any, own: Any, layer: Any, low: Any, high: Any, is_squared: bool, has_blanks: bool
) -> Any:
    zero, one = spread(0), spread(1)
    left = right = (zero, zero, zero, zero)
    for term in range(layer[0], layer[1]):
        factors = _factors(own, term)
        left = _add_gaps(load(terms, term * BLOCK), factors, left, is_squared, has_blanks)
        right = _add_gaps(load(terms, term * BLOCK + _HIGH), factors, right, is_squared, has_blanks)
    if is_squared:
        left = root(left[0]), root(left[1]), root(left[2]), root(left[3])
        right = root(right[0]), root(right[1]), root(right[2]), root(right[3])
    return _fused(one, left, low), _fused(one, right, high)


@inner_kernel
def _factors(own: np.ndarray, term: int) -> Any:
    at = np.uintp((term + 1) * GROUP)  # unsigned, or numba checks for negatives
    return (
        spread(own[at]),
        spread(own[at + np.uintp(1)]),
        spread(own[at + np.uintp(2)]),
        spread(own[at + np.uintp(3)]),
    )


@inner_kernel
def _fused(x: Any, factors: Any, sums: Any) -> Any:
    return (
        multiply_add(x, factors[0], sums[0]),
        multiply_add(x, factors[1], sums[1]),
        multiply_add(x, factors[2], sums[2]),
        multiply_add(x, factors[3], sums[3]),
    )


@inner_kernel
def _add_gaps(x: Any, factors: Any, sums: Any, is_squared: bool, has_blanks: bool) -> Any:
    return (
        _add_gap(x, factors[0], sums[0], is_squared, has_blanks),
        _add_gap(x, factors[1], sums[1], is_squared, has_blanks),
        _add_gap(x, factors[2], sums[2], is_squared, has_blanks),
        _add_gap(x, factors[3], sums[3], is_squared, has_blanks),
    )


@inner_kernel
def _add_gap(x: Any, factor: Any, total: Any, is_squared: bool, has_blanks: bool) -> Any:
    gap = x - factor
    grown = multiply_add(gap, gap, total) if is_squared else total + absolute(gap)
    return where_less(total, grown, grown, total) if has_blanks else grown


@inner_kernel
def _masked(scores: Any, allowed: np.ndarray, offset: int) -> Any:
    return (
        where_bit(allowed[0] >> offset, scores[0], spread(np.inf)),
        where_bit(allowed[1] >> offset, scores[1], spread(np.inf)),
        where_bit(allowed[2] >> offset, scores[2], spread(np.inf)),
        where_bit(allowed[3] >> offset, scores[3], spread(np.inf)),
    )


@inner_kernel
def _offer_group(standing: Any, scores: Any, first: int) -> Any:
    best, second, winner = standing
    for place in range(GROUP):
        score = scores[place]
        second = lower(second, higher(score, best))
        winner = where_less(score, best, spread(first + place), winner)
        best = lower(score, best)
    return best, second, winner
