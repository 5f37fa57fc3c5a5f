"""A Dask collection's partitions as a map's rows, and results on them as lazy collections."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.compiled.parts import Parts, refuse_partitioned, whole_rows
from geosom_gis.compiled.sums import mean_of, tally
from geosom_gis.errors import GeoSOMError, check_amount, counted
from geosom_gis.files.columns import find_column
from geosom_gis.geo.crs import sample_of, surface_for
from geosom_gis.geo.geography import Grid
from geosom_gis.geo.repair import has_location, repair
from geosom_gis.geo.surface import Surface
from geosom_gis.model.attributes import read_amounts
from geosom_gis.model.columns import MOST_CATEGORIES, Columns, fit_columns, read_layers
from geosom_gis.model.encoding import Encoding, fit_encoding
from geosom_gis.model.fitted import Mapped
from geosom_gis.model.labels import read_excluded
from geosom_gis.model.remedies import Remedies

MOST_NOTICES = 10  # about cells; each partition has its own


class Selection(NamedTuple):
    """Which rows are areas, and what each weighs. Both name a column, or are None."""

    exclude: Hashable = None
    weight_by: Hashable = None

    def areas(self, frame: Any) -> np.ndarray:
        """Mark the rows that have a geometry and are not excluded."""
        return has_location(frame.geometry.to_numpy()) & ~read_excluded(frame, self.exclude)


class PartitionedLayers(NamedTuple):
    """As `Layers`, for partitions."""

    located: Parts["_Located"]
    mean_weight: float
    asked: Columns
    encoding: Encoding
    notices: list[str]

    def mapped(self, encoding: Encoding) -> Parts[Mapped]:
        """Put the areas in a map's columns, which are then kept in place of the unscaled ones."""
        mapped = self.located.into(_mapped, self.asked.names, encoding, self.mean_weight).kept()
        self.located.items.clear()
        return mapped


class _Located(NamedTuple):
    values: np.ndarray
    centroids: np.ndarray
    weights: np.ndarray
    n_input: int
    notices: list[str]


def fit_partitions(data: Any, options: dict[str, Any], selection: Selection) -> PartitionedLayers:
    """Do as `fit_layers` does, in two passes over the partitions. `options` are a GeoSOM's."""
    if options["hierarchical"]:
        refuse_partitioned(data, "hierarchical")
    weight = check_amount("spatial_weight", options["spatial_weight"])
    if getattr(data._meta, "active_geometry_name", None) is None:
        raise GeoSOMError(
            f"Expected a GeoDataFrame of dask-geopandas; got a Dask {type(data).__name__}. "
            "Read the files with dask_geopandas.read_parquet."
        )
    if pd.api.types.is_list_like(selection.exclude):
        raise GeoSOMError("For partitioned data, exclude must name a column of true and false.")
    remedies, source = Remedies.of(options), data._meta.crs
    used = _used_columns(data._meta, options["columns"], remedies, selection)
    frames = Parts.of(data[[*used, data._meta.active_geometry_name]])
    shapes, rows = zip(*frames.each(_glimpse, options["columns"], selection, source), strict=True)
    if not sum(map(len, shapes)):
        raise GeoSOMError("No row has a geometry. Load the data with its shapes.")
    surface, notices = surface_for(source, options["crs"], np.concatenate(shapes))
    asked = fit_columns(pd.concat(rows), options["columns"], remedies)

    located = frames.into(_locate, asked, surface, selection).kept()
    corners, sizes, weights, said = zip(*located.each(_outline), strict=True)
    grid, (n_input, n_areas) = Grid.over(np.vstack(corners)), np.sum(sizes, axis=0)
    if (mean_weight := mean_of(weights)) == 0:
        raise GeoSOMError(f"weight_by={selection.weight_by!r} is 0 or blank everywhere.")
    rows_of = located.into(_with_points, grid)
    encoding, set_aside = fit_encoding(rows_of, asked, options["scaling"], surface, grid)
    notices += [*set_aside, *list(dict.fromkeys(x for own in said for x in own))[:MOST_NOTICES]]
    if n_input > n_areas:
        notices.append(f"Excluded or without a geometry: {counted(int(n_input - n_areas), 'row')}.")
    return PartitionedLayers(located, mean_weight, asked, encoding.reweighted(weight), notices)


def telling_rows(frame: pd.DataFrame, columns: Any) -> pd.DataFrame:
    """Give a few rows from which `fit_columns` finds what it would in all: kinds and extremes."""
    names, frame, places = _names(columns), pd.DataFrame(frame), [np.empty(0, np.intp)]
    for column in (find_column(frame, name).reset_index(drop=True).dropna() for name in names):
        if pd.api.types.is_numeric_dtype(column) and len(column):
            places.append(np.array([column.idxmin(), column.idxmax()]))
        else:
            places.append(column.drop_duplicates().index[: MOST_CATEGORIES + 2].to_numpy())
    return frame.iloc[np.unique(np.concatenate(places))]


def by_partition(data: Any, function: Callable[[Any], np.ndarray], name: str, dtype: Any) -> Any:
    """Give a lazy Series on a Dask frame's index or, for a Dask array, a lazy array."""
    if hasattr(data, "rechunk"):
        return whole_rows(data).map_blocks(function, drop_axis=1, meta=np.empty(0, dtype))
    return lazily(data, partial(_as_series, function, name, dtype))


def lazily(data: Any, function: Callable[[Any], Any]) -> Any:
    """Map over a Dask frame's partitions. `function` must take an empty one too."""
    return data.map_partitions(function, meta=function(data._meta))


def _as_series(function: Callable[[Any], Any], name: str, dtype: Any, frame: Any) -> pd.Series:
    return pd.Series(function(frame), frame.index, dtype, name)


def _names(columns: Any) -> list[Hashable]:
    return [name for layer in read_layers(columns).values() for name in layer.columns]


def _used_columns(meta: Any, columns: Any, remedies: Remedies, selection: Selection) -> list[Any]:
    names = _names(columns)
    names += list(remedies.rates.values()) if isinstance(remedies.rates, dict) else []
    names += [name for name in selection if name is not None]
    return list(dict.fromkeys(find_column(meta, name).name for name in names))


def _glimpse(
    frame: Any, columns: Any, selection: Selection, crs: Any
) -> tuple[np.ndarray, pd.DataFrame]:
    if len(frame) and frame.crs != crs:
        raise GeoSOMError("The partitions differ in their CRS. Give them all one, with to_crs.")
    is_area = selection.areas(frame)
    included = frame[~read_excluded(frame, selection.exclude)]
    rows = telling_rows(included, columns).drop(columns=frame.active_geometry_name)
    return sample_of(frame.geometry.to_numpy()[is_area]), rows


def _locate(frame: Any, asked: Columns, surface: Surface, selection: Selection) -> _Located:
    areas = frame[selection.areas(frame)]
    values, notices = asked.read(areas)
    values, weights = asked.remedies.logged(values, asked.names, areas.index), np.ones(len(areas))
    if selection.weight_by is not None:
        rows = np.arange(len(areas))
        weights = read_amounts(areas, selection.weight_by, rows, asked.remedies.na_values)[0]
    centroids = np.empty((0, 2 + surface.globe))
    if len(areas):
        centroids = surface.centroids(
            repair(areas.geometry.to_numpy(), surface.in_degrees, 1)[0], 1
        )
    notices = [f"In one partition: {notice}" for notice in notices]
    return _Located(values, centroids, weights, len(frame), notices)


def _outline(part: _Located) -> tuple[np.ndarray, list[int], np.ndarray, list[str]]:
    points = part.centroids
    corners = np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else points
    return corners, [part.n_input, len(points)], tally(part.weights[:, None], False), part.notices


def _with_points(part: _Located, grid: Grid) -> np.ndarray:
    return np.hstack([part.values, grid.snap(part.centroids)])


def _mapped(part: _Located, names: list[Hashable], encoding: Encoding, unit: float) -> Mapped:
    layers = (
        encoding.scaled(part.values, names),
        encoding.placed(encoding.grid.snap(part.centroids)),
    )
    return Mapped(np.hstack(layers), part.weights / unit, slice(None), len(part.weights))
