"""What each region is like, in the original units."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from geosom_gis.errors import GeoSOMError
from geosom_gis.files.names import free_name
from geosom_gis.model.attributes import read_amounts, read_numbers

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition

Rates = Mapping[str, tuple[Hashable, Hashable]]


def profile(
    result: "Partition",
    weight_by: Hashable,
    totals: str | Sequence[Hashable] | None,
    rates: Rates | None,
    per: float,
) -> pd.DataFrame:
    """Give each label's means, totals, rates and description."""
    if not isinstance(per, Real) or not 0 < per < np.inf:
        raise GeoSOMError(f"per must be a number above 0, such as 1000; got {per!r}.")
    rates = {} if rates is None else rates
    if not isinstance(rates, Mapping) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 for pair in rates.values()
    ):
        raise GeoSOMError('rates must look like {"death_rate": ("deaths", "population")}.')
    frame, kept = result._frame, result._codes >= 0
    rows, codes = result._problem.layers.geography.rows[kept], result._codes[kept]

    def sums(values: np.ndarray) -> pd.Series:
        return pd.Series(np.bincount(codes, np.nan_to_num(values), len(result._values)))

    def amounts(name: Hashable) -> np.ndarray:
        return read_amounts(frame, name, rows)[0]

    weights = np.ones(len(rows)) if weight_by is None else amounts(weight_by)
    names = [name for name in result._diagnostics.names if name in frame.columns]
    values = read_numbers(frame, names)[0][rows]
    table = pd.DataFrame(index=range(len(result._values)))
    scores = table.copy()

    def add(name: str, column: Any) -> None:
        table[free_name(name, list(table.columns))] = column

    for name, column in zip(names, values.T, strict=True):
        mass = sums(weights * ~np.isnan(column))
        table[name] = sums(weights * column) / mass
        if mass.sum() > 0:
            centre = np.nansum(weights * column) / mass.sum()
            spread = np.sqrt(np.nansum(weights * (column - centre) ** 2) / mass.sum())
            scores[name] = (table[name] - centre) / (spread or np.nan)
    for name in [totals] if isinstance(totals, str) else [] if totals is None else totals:
        add(f"{name}_total", sums(read_numbers(frame, [name])[0][rows, 0]))
    for name, pair in rates.items():
        both = ~np.isnan(read_numbers(frame, list(pair))[0][rows]).any(axis=1)
        events, exposure = (sums(amounts(one) * both) for one in pair)
        scale = per / exposure.where(exposure > 0)
        add(name, events * scale)
        add(f"{name}_low", np.where(events > 0, gammaincinv(events, 0.025), 0) * scale)
        add(f"{name}_high", gammaincinv(events + 1, 0.975) * scale)
    add("description", [_describe(row) for _, row in scores.iterrows()])
    return table.set_axis(result._values.rename(result._kind))


def with_profile(regions: Any, table: pd.DataFrame | None) -> Any:
    """Add a profile's columns to the regions, under names that are free."""
    if table is None:
        return regions
    if not isinstance(table, pd.DataFrame) or not table.index.equals(regions.index):
        raise GeoSOMError("profile must have one row per region. Pass this result's profile().")
    regions = regions.copy()
    for name, column in table.items():
        regions[free_name(str(name), [*regions.columns, regions.index.name])] = column.array
    return regions


def _describe(scores: pd.Series) -> str:
    """Name up to three attributes that are half a standard deviation or more from the mean."""
    apart = scores[scores.abs() >= 0.5].sort_values(key=abs, ascending=False, kind="stable")
    words = [f"{'high' if z > 0 else 'low'} {name}" for name, z in apart.head(3).items()]
    return ", ".join(words) or "near average"
