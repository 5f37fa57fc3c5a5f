"""Figures of columns, over parts that each hold (rows, columns) with NaN for blanks.

None depends on the order of the rows, nor on how they are divided.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.compiled.parts import Parts
from geosom_gis.compiled.sums import tally, totals_of

_MARKS = 256  # values of each part's column, which narrow down where a quantile lies


class Moments(NamedTuple):
    """By column, over its present values."""

    n: np.ndarray
    mean: np.ndarray
    variance: np.ndarray
    least: np.ndarray
    most: np.ndarray

    def varies(self) -> np.ndarray:
        """Mark the columns whose values differ by more than rounding."""
        return differ(self.least, self.most)


def differ(least: np.ndarray, most: np.ndarray) -> np.ndarray:
    """Tell whether numbers lie further apart than rounding leaves them."""
    return most - least > 1e-14 * np.maximum(np.abs(least), np.abs(most))


def moments_of(parts: Parts[np.ndarray]) -> Moments:
    """Count, average and bound each column.

    >>> moments_of(Parts([np.array([[1.0], [np.nan]]), np.array([[3.0]])])).variance
    array([1.])
    """
    tallies, least, most = zip(*parts.each(_summary), strict=True)
    (sums,), (n,) = totals_of(tallies, len(least[0]))
    least, most = np.min(least, axis=0), np.max(most, axis=0)
    mean = sums / np.maximum(n, 1)
    (squares,), _ = totals_of(parts.each(_squares, mean), len(mean))
    return Moments(n, mean, squares / np.maximum(n, 1), least, most)


def quartiles_of(parts: Parts[np.ndarray], n: np.ndarray) -> np.ndarray:
    """Give each column's exact quartiles as (3, columns), from two passes that return little."""
    places = np.maximum(n - 1, 0) * np.array([[0.25], [0.5], [0.75]])
    ranks = np.vstack([np.floor(places), np.ceil(places)]).T
    marks = zip(*parts.each(_marks), strict=True)
    windows = [_windows(own, wanted) for own, wanted in zip(marks, ranks, strict=True)]
    found = np.zeros_like(ranks)
    for column, by_part in enumerate(zip(*parts.each(_within, windows), strict=True)):
        for at, pieces in enumerate(zip(*by_part, strict=True) if n[column] else []):
            below, values, counts = (np.concatenate(one) for one in zip(*pieces, strict=True))
            order = np.argsort(values)
            ends = below.sum() + np.cumsum(counts[order])
            found[column, at] = values[order][np.searchsorted(ends, ranks[column, at], "right")]
    return found.T[:3] + (found.T[3:] - found.T[:3]) * (places % 1)


def some_rows(parts: Parts[np.ndarray], size: int) -> np.ndarray:
    """Give all rows, or the `size` with the lowest hashes."""
    return _lowest(np.vstack(parts.each(_lowest, size)), size)


def _sorted(values: np.ndarray) -> list[np.ndarray]:
    return [np.sort(column[~np.isnan(column)]) for column in values.T]


def _summary(values: np.ndarray) -> tuple[np.ndarray, ...]:
    least = np.fmin.reduce(values, initial=np.inf)
    return tally(values, True), least, np.fmax.reduce(values, initial=-np.inf)


def _squares(values: np.ndarray, mean: np.ndarray) -> np.ndarray:
    gaps = values - mean
    return tally(np.square(gaps, out=gaps), True)


def _marks(values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Give each column's values at even steps of rank, and how many each stands for."""
    found = []
    for present in _sorted(values):
        starts = np.arange(0, len(present), 1 + len(present) // _MARKS)
        found.append((present[starts], np.diff(starts, append=len(present))))
    return found


def _windows(marks: tuple[tuple[np.ndarray, np.ndarray], ...], ranks: np.ndarray) -> np.ndarray:
    """Bound the value at each rank. A mark's rank is off by at most a step in each part."""
    values, steps = (np.concatenate(one) for one in zip(*marks, strict=True))
    order, slack = np.argsort(values), sum(own.max(initial=0) for _, own in marks)
    at = np.searchsorted(np.cumsum(steps[order]), [ranks, ranks + 1 + slack])
    return np.concatenate([[-np.inf], values[order], [np.inf]])[at + np.array([[0], [1]])].T


def _within(values: np.ndarray, windows: list[np.ndarray]) -> list[list[tuple[np.ndarray, ...]]]:
    """Count the values below each window, and those in it by value."""
    found: list[Any] = []
    for present, own in zip(_sorted(values), windows, strict=True):
        starts, stops = (
            np.searchsorted(present, own[:, 0]),
            np.searchsorted(present, own[:, 1], "right"),
        )
        found.append(
            [
                (np.array([start]), *np.unique(present[start:stop], return_counts=True))
                for start, stop in zip(starts, stops, strict=True)
            ]
        )
    return found


def _lowest(values: np.ndarray, size: int) -> np.ndarray:
    if len(values) <= size:
        return values
    hashes = pd.util.hash_pandas_object(pd.DataFrame(values), index=False).to_numpy()
    return values[np.argpartition(hashes, size)[:size]]
