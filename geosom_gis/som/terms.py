"""Rows and neurons as float32 terms, laid out for screening.

Sums of squares and Tanimoto's distance expand into dot products, the *linear* terms. Euclidean and
Manhattan layers take differences, the *direct* terms.
"""

from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.jit import filling_kernel
from geosom_gis.compiled.lanes import (
    IS_WIDE,
    WIDTH,
    aligned,
)
from geosom_gis.som.metric import EUCLIDEAN, MANHATTAN, TANIMOTO, Metric
from geosom_gis.som.pruning import Plane, boxes_of, packed, plane_of

# Two sets of lanes keep wide registers busy, and would overflow narrow ones. There the second set
# repeats the first and is never stored, so that the compiler drops it.
BLOCK = 2 * WIDTH if IS_WIDE else WIDTH
GROUP = 4
_SAMPLE = 256
_FEW_NEURONS = 16  # ruling some of so few out saves less than it costs


class Frame(NamedTuple):
    """How columns become terms in float32's best range: ``(value - centre) * scale``.

    The linear terms come first, then the direct ones, and last one for each linear term in `gappy`
    that tells whether it is present. Where a term's `cut` is not NaN, the value is first made 0 or
    1. A row of `direct` is a layer's first term, its end, its kind, and whether it has blanks.
    """

    columns: np.ndarray
    cuts: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    n_linear: int
    gappy: np.ndarray
    direct: np.ndarray
    plane: Plane


class Blocks(NamedTuple):
    """Rows and, in `order`, their terms as (block, term, row), a bound on those, and more."""

    values: np.ndarray
    order: np.ndarray
    terms: np.ndarray
    bulk: np.ndarray
    heights: np.ndarray
    boxes: np.ndarray


def frame_of(values: np.ndarray, metric: Metric, has_blanks: np.ndarray, n_neurons: int) -> Frame:
    """Centre on a sample's medians. The frame affects speed only, never the winners."""
    is_direct = (metric.kinds == EUCLIDEAN) | (metric.kinds == MANHATTAN)
    columns = metric.active()
    columns = columns[np.argsort(metric.by_column(is_direct)[columns], kind="stable")]
    layer = metric.by_column(np.arange(len(is_direct)))[columns]
    is_binary, n_linear = metric.kinds[layer] == TANIMOTO, int((~is_direct[layer]).sum())
    weights = metric.weights[layer] / np.where(is_binary, np.diff(metric.edges)[layer], 1)

    some = values[:: 1 + len(values) // _SAMPLE]
    sample = np.sort(some[:, columns], axis=0)
    middle = np.count_nonzero(~np.isnan(sample), axis=0) // 2
    centre = np.nan_to_num(sample[middle, np.arange(len(columns))]) * ~is_binary
    reach = np.where(is_binary, 1, np.abs(np.nan_to_num(sample - centre)).max(axis=0))
    largest = (weights * np.where(is_direct[layer], reach, reach**2)).max(initial=0)
    weights = weights / (largest if largest > 1e-290 else 1)
    direct = [
        (own[0], own[-1] + 1, metric.kinds[one], has_blanks[columns[own]].any())
        for one in np.unique(layer[n_linear:])
        for own in [np.flatnonzero(layer == one)]
    ]
    scale = np.where(is_direct[layer], weights, np.sqrt(weights))
    leading = ~(is_direct[layer] | is_binary | has_blanks[columns]) & (n_neurons > _FEW_NEURONS)
    return Frame(
        columns,
        np.where(is_binary, metric.cuts[columns], np.nan),
        centre,
        scale,
        n_linear,
        np.flatnonzero(has_blanks[columns[:n_linear]]),
        np.array(direct, np.int64).reshape(-1, 4),
        plane_of(some, columns[leading], centre[leading], scale[leading]),
    )


def to_blocks(values: np.ndarray, frame: Frame) -> Blocks:
    """Lay rows out so that SIMD runs across them."""
    shape = -(-len(values) // BLOCK), len(frame.columns) + len(frame.gappy), BLOCK
    leads, order = frame.plane.leads(values), np.arange(len(values), dtype=np.uint16)
    if len(frame.plane.columns):
        leads = leads.take(order := packed(leads, BLOCK), axis=1)
    bulk, heights = np.zeros((2, shape[0] * BLOCK))
    heights[: len(values)], terms = leads[2], aligned(shape, np.float32)
    blocks = Blocks(values, order, terms, bulk, heights, boxes_of(leads, BLOCK))
    _fill(blocks, frame)
    return blocks


@filling_kernel
def _fill(blocks: Blocks, frame: Frame) -> None:
    for block in range(len(blocks.terms)):
        values, rows, terms = (
            blocks.values,
            blocks.order[block * BLOCK :][:BLOCK],
            blocks.terms[block],
        )
        bulk = blocks.bulk[block * BLOCK :]
        for term, column in enumerate(frame.columns):
            cut, centre, scale = frame.cuts[term], frame.centre[term], frame.scale[term]
            is_linear = term < frame.n_linear
            plane = terms[term]
            for lane in range(len(rows)):
                value = values[rows[lane], np.uintp(column)]
                if not np.isnan(cut) and not np.isnan(value):
                    value = 1.0 if value > cut else 0.0
                plane[lane] = (value - centre) * scale
            for lane in range(BLOCK):
                known = 0.0 if np.isnan(plane[lane]) else np.float64(plane[lane])
                plane[lane] = known if is_linear else plane[lane]
                bulk[lane] += 10 * known * known if is_linear else 2 * abs(known) + 1e-12
        for at, term in enumerate(frame.gappy):
            for lane in range(len(rows)):
                is_blank = np.isnan(values[rows[lane], np.uintp(frame.columns[term])])
                terms[len(frame.columns) + at, lane] = 0 if is_blank else 1


def to_factors(codebook: np.ndarray, frame: Frame) -> np.ndarray:
    """Give what goes with each term, after a constant, in a flat row for each group of neurons.

    ``|x - w|**2`` is ``|w|**2 - 2 x.w``, plus ``|x|**2``, which is the same for all neurons.
    """
    n_terms = len(frame.columns) + len(frame.gappy)
    factors = np.zeros((-(-len(codebook) // GROUP), (1 + n_terms) * GROUP), np.float32)
    factors[-1, :GROUP] = np.inf  # so that the last group's spare places never win
    _fill_factors(codebook, frame, factors)
    return factors


@filling_kernel
def _fill_factors(codebook: np.ndarray, frame: Frame, factors: np.ndarray) -> None:
    n_columns = len(frame.columns)
    for neuron in range(len(codebook)):
        group, place, always, gap = neuron // GROUP, neuron % GROUP, 0.0, 0
        for term in range(n_columns):
            value, cut = codebook[neuron, frame.columns[term]], frame.cuts[term]
            if not np.isnan(cut):
                value = 1.0 if value >= cut else 0.0
            value = (value - frame.centre[term]) * frame.scale[term]
            factors[group, (1 + term) * GROUP + place] = (
                -2 * value if term < frame.n_linear else value
            )
            if gap < len(frame.gappy) and frame.gappy[gap] == term:
                factors[group, (1 + n_columns + gap) * GROUP + place] = value * value
                gap += 1
            elif term < frame.n_linear:
                always += value * value
        factors[group, place] = always
