"""What ``level="regions"`` leaves out of a result's tables."""

import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

import geopandas as gpd
import numpy as np
import pandas as pd

from geosom_gis.analysis import summary
from geosom_gis.errors import counted
from geosom_gis.files.columns import folded
from geosom_gis.geo.rings import is_polygonal
from geosom_gis.model.attributes import read_numbers
from geosom_gis.report.confidential import FEWEST, closed_scores, open_options

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition


def without_lone_totals(result: "Partition", regions: pd.DataFrame) -> pd.DataFrame:
    """Blank the totals to which only one or two areas add anything."""
    layers, kept = result._problem.layers, result._codes >= 0
    areas, regions = result._frame.iloc[layers.geography.rows[kept]], regions.copy()
    bounded = [b for b in result._rules.bounds if b.name is not None] if result._rules else []
    # The rules' totals follow the diagnostics, in their order; a profile's are known by name.
    names = regions.columns[len(result._diagnostics.regions.columns) :]
    amounts = {name: bound.amounts for name, bound in zip(names, bounded, strict=False)}
    for name in names:
        total = re.fullmatch(r"(.*)_total(_\d+)*", str(name), re.DOTALL)
        if name not in amounts and total and (alike := _columns_like(areas, total[1])):
            amounts[name] = read_numbers(areas, alike[:1], layers.na_values)[0][:, 0]
    for name, values in amounts.items():
        adding = np.bincount(result._codes[kept], np.nan_to_num(values) != 0)
        regions[name] = regions[name].mask((adding > 0) & (adding < FEWEST))
    return regions


def _columns_like(areas: pd.DataFrame, name: str) -> list[Hashable]:
    """List the columns that a profile's `totals` may have named so, the very name first."""
    alike = [column for column in areas.columns if folded(column) == folded(name)]
    return sorted(alike, key=lambda column: str(column) != name)


def region_layers(result: "Partition", regions: gpd.GeoDataFrame) -> dict[str, pd.DataFrame]:
    """Leave out what the regions and the diagnostics tell of single areas."""
    kind, codes, own = result._kind, result._codes, result._diagnostics.regions.columns
    known = pd.DataFrame(result._diagnostics.attributes)[codes >= 0].groupby(codes[codes >= 0])
    few = known.count().isin(range(1, FEWEST)).any(axis=1) | (known.size() < FEWEST)
    few |= (known.min() == known.max()).any(axis=1)  # the mean is then each area's value
    regions = without_lone_totals(result, regions)
    figures = [name for name in regions.columns if name not in [*own, regions.geometry.name]]
    said = [f"Withheld, as they can name areas: {counted(len(result.notices), 'notice')}."]
    if figures and few.any():
        for name in figures:
            regions[name] = regions[name].convert_dtypes().mask(few.to_numpy())
        said.append(f"Values are blank for {counted(few.sum(), kind)} of few or equal values.")
    if (dotted := ~is_polygonal(regions.geometry.to_numpy())).any():
        regions.loc[dotted, regions.geometry.name] = None
        said.append(f"No shape, which would show each point, for {counted(dotted.sum(), kind)}.")
    scores = result.scores.drop(closed_scores(bool(figures) * few.sum() * known.count().shape[1]))
    diagnostics = summary.as_table(scores, result.moran, open_options(result.options), said)
    return {"regions": regions, "diagnostics": diagnostics}
