"""Sums that do not depend on the order of the rows, nor on how the rows are divided.

Each sum is kept with what rounding took from it, about 32 digits in all, and is rounded once at the
end. Plain sums differ in their last digits, and on grids and categories those decide between
neurons that tie.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from geosom_gis.compiled.jit import exact_kernel, strict_kernel
from geosom_gis.compiled.lanes import FEW, load_few, spread_like, store, where_less


def tally(
    values: np.ndarray,
    has_blanks: bool,
    weights: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    n_groups: int = 1,
) -> np.ndarray:
    """Add up weighted rows by group, leaving out group -1. Only this module reads the tally.

    It is (2, groups, places): sums, and their remainders. A group has a place for each column, one
    for the count, and padding. With blanks, as many places again hold the counts by column.
    """
    values = np.ascontiguousarray(values, float).view()
    weights = (np.ones(len(values)) if weights is None else weights).view()
    values.flags.writeable = weights.flags.writeable = False  # so that the kernel compiles once
    groups = np.zeros(len(values), np.int32) if groups is None else groups
    found = np.zeros((2, n_groups, _width(values.shape[1]) * (1 + has_blanks)))
    _add_rows(values, weights, groups, has_blanks, found)
    return found


def merged(tallies: Iterable[np.ndarray], n_columns: int) -> np.ndarray:
    """Join the tallies of different rows. They are used up."""
    tallies = iter(tallies)
    whole = next(tallies)
    for other in tallies:
        if other.shape != whole.shape:
            whole, other = _by_column(whole, n_columns), _by_column(other, n_columns)
        whole = np.require(whole, requirements="W")
        _add_tally(np.require(other, requirements="W"), whole)
    return whole


def totals_of(tallies: Iterable[np.ndarray], n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Give each group's sums, and its count or, if there were blanks, its counts by column.

    >>> parts = [np.array([[1e16], [1.0]]), np.array([[np.nan], [1.0], [-1e16]])]
    >>> totals_of([tally(parts[0], False), tally(parts[1], True)], 1)
    (array([[2.]]), array([[4.]]))
    """
    whole, width = merged(tallies, n_columns), _width(n_columns)
    whole = whole[0] + whole[1]
    has_blanks = whole.shape[1] > width
    counts = slice(width, width + n_columns) if has_blanks else slice(n_columns, n_columns + 1)
    return whole[:, :n_columns], whole[:, counts]


def mean_of(tallies: Iterable[np.ndarray]) -> float:
    """Give the mean of one column in one group."""
    sums, counts = totals_of(tallies, 1)
    return float(sums.item() / counts.item())


def _width(n_columns: int) -> int:
    return (n_columns + FEW) // FEW * FEW


def _by_column(found: np.ndarray, n_columns: int) -> np.ndarray:
    if found.shape[2] > _width(n_columns):
        return found
    return np.dstack([found, np.broadcast_to(found[:, :, n_columns, None], found.shape)])


@exact_kernel
def _add_rows(
    values: np.ndarray, weights: np.ndarray, groups: np.ndarray, has_blanks: bool, found: np.ndarray
) -> None:
    n_columns, places = values.shape[1], found.shape[2]
    whole, by_column = n_columns // FEW * FEW, places // 2 if has_blanks else 0
    for row in range(np.uintp(len(values))):
        if groups[row] >= 0:
            first, place, weight = np.intp(row) * n_columns, groups[row] * places, weights[row]
            for at in range(0, whole, FEW):
                _add_values(found, place + at, load_few(values, first + at, FEW), weight, by_column)
            rest = load_few(values, first + whole, n_columns - whole)  # and then ones, which count
            _add_values(found, place + whole, rest, weight, by_column)


@strict_kernel
def _add_values(found: np.ndarray, place: int, values: Any, weight: float, by_column: int) -> None:
    weights = spread_like(weight, values)
    if by_column:
        ceiling, zero = spread_like(np.inf, values), spread_like(0, values)
        _add(found, place + by_column, where_less(values, ceiling, weights, zero))
        values = where_less(values, ceiling, values, zero)
    _add(found, place, values * weights)


@exact_kernel
def _add_tally(other: np.ndarray, found: np.ndarray) -> None:
    half = found.size // 2
    for place in range(0, half, FEW):
        _add(found, place, load_few(other, place, FEW))
        remainders = load_few(found, half + place, FEW) + load_few(other, half + place, FEW)
        store(found, half + place, remainders)


@strict_kernel
def _add(found: np.ndarray, place: int, added: Any) -> None:
    """Add by Knuth's two-sum, which also gives the exact error."""
    before, beside = load_few(found, place, FEW), place + found.size // 2
    after = before + added
    taken = after - before
    lost = (before - (after - taken)) + (added - taken)
    store(found, place, after)
    store(found, beside, load_few(found, beside, FEW) + lost)
