"""A GeoDataFrame as an attribute layer and a coordinate layer."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import geopandas as gpd
import numpy as np
from pandas.util import hash_pandas_object

from geosom_gis.compiled.parts import Parts, refuse_partitioned
from geosom_gis.compiled.sums import mean_of, tally
from geosom_gis.errors import GeoSOMError, check_amount, check_rows, counted
from geosom_gis.files.columns import find_column
from geosom_gis.geo.geography import Geography
from geosom_gis.model.attributes import read_amounts
from geosom_gis.model.columns import Columns, fit_columns
from geosom_gis.model.encoding import Encoding, Scaling, fit_encoding
from geosom_gis.model.labels import read_excluded
from geosom_gis.model.remedies import NO_REMEDIES, Remedies
from geosom_gis.som.metric import Metric


@dataclass(frozen=True)
class Layers:
    """The areas, in their geography's order, with their scaled attributes and their weights."""

    geography: Geography
    asked: Columns  # `encoding` has only those that vary
    attributes: np.ndarray
    weights: np.ndarray  # with a mean of 1
    encoding: Encoding
    notices: list[str]

    @property
    def names(self) -> list[Hashable]:
        """The features that were asked for."""
        return self.asked.names

    @property
    def na_values(self) -> list[Any]:
        """The user's own codes for no data, which hold for every column."""
        return self.asked.remedies.na_values

    @property
    def coordinates(self) -> np.ndarray:
        """The weighted coordinate layer."""
        return self.encoding.placed(self.geography.points)

    def reweighted(self, spatial_weight: float) -> "Layers":
        """Give the coordinates this multiple of the attributes' variance."""
        return replace(self, encoding=self.encoding.reweighted(spatial_weight))

    def only(self, layer: Hashable) -> "Layers":
        """Keep one layer of attributes, and give location no say."""
        encoding = self.encoding
        columns, (names, centre, spread) = encoding.columns, encoding.scaling
        kept, at = columns.places("layer")[layer], [list(columns.layers).index(layer)]
        _, kinds, weights, cuts = encoding.metric
        encoding = encoding._replace(
            columns=columns._replace(
                layers={layer: columns.layers[layer]}, features=[columns.features[i] for i in kept]
            ),
            scaling=Scaling([names[i] for i in kept], centre[kept], spread[kept]),
            metric=Metric(np.array([0, len(kept)], np.int64), kinds[at], weights[at], cuts[kept]),
            spatial=False,
        )
        return replace(self, attributes=self.attributes[:, kept], encoding=encoding)


def fit_layers(
    gdf: Any,
    columns: Any,
    spatial_weight: float,
    scaling: str | None,
    crs: Any,
    n_jobs: int | None,
    *,
    remedies: Remedies = NO_REMEDIES,
    exclude: Any = None,
    weight_by: Hashable | None = None,
    ruled: Sequence[Hashable] = (),
) -> Layers:
    """Check a frame, scale its columns, and weigh its coordinates against them.

    `ruled` names the other columns that bear on the result; they help to order coincident areas.
    """
    spatial_weight = check_amount("spatial_weight", spatial_weight)
    geometry, excluded = geometry_of(gdf), read_excluded(gdf, exclude)
    included = gdf[~excluded] if excluded.any() else gdf  # whatever a lake holds has no say
    asked = fit_columns(included, columns, remedies)
    (read, blank_notices), names = asked.read(included), asked.names
    values = np.full((len(gdf), len(names)), np.nan)
    values[~excluded] = asked.remedies.logged(read, names, included.index)
    others = [find_column(gdf, name) for name in [weight_by, *ruled] if name is not None]
    keys = [hash_pandas_object(column, index=False).to_numpy() for column in others]
    geography = Geography(geometry, np.column_stack([values, *keys]), crs, n_jobs, None, excluded)
    weights, weight_notices = _weights(gdf, weight_by, geography.rows, remedies.na_values)
    values, place = values[geography.rows], (geography.surface, geography.grid)
    rows = Parts[np.ndarray]([np.hstack([values, geography.points])])
    encoding, scaling_notices = fit_encoding(rows, asked, scaling, *place)
    attributes = encoding.scaled(values, names)
    notices = [*read_notices(gdf), *geography.notices, *blank_notices, *scaling_notices]
    notices += weight_notices + _blanks(geography, attributes)
    encoding = encoding.reweighted(spatial_weight)
    return Layers(geography, asked, attributes, weights, encoding, notices)


def apply_layers(
    gdf: Any, encoding: Encoding, n_jobs: int | None, weight_by: Hashable = None
) -> Layers:
    """Put new areas on a fitted scale."""
    geometry, source = geometry_of(gdf), encoding.surface.source
    if source is not None and geometry.crs != source:
        if geometry.crs is None:
            raise GeoSOMError(
                f"The map was fitted on data in {source.name}, and this data has no CRS. "
                "Name it with gdf.set_crs(...)."
            )
        geometry = geometry.to_crs(source)
    columns = encoding.columns
    values, notices = columns.read(gdf)
    values = columns.remedies.logged(values, columns.names, gdf.index)
    geography = Geography(geometry, values, None, n_jobs, (encoding.surface, encoding.grid))
    attributes = encoding.scaled(values[geography.rows], columns.names)
    weights, weight_notices = _weights(gdf, weight_by, geography.rows, columns.remedies.na_values)
    return Layers(geography, columns, attributes, weights, encoding, notices + weight_notices)


def geometry_of(gdf: Any) -> gpd.GeoSeries:
    """Get the shapes of a frame that has rows."""
    refuse_partitioned(gdf, "This call")
    if not isinstance(gdf, gpd.GeoDataFrame):
        raise GeoSOMError(
            f"Expected a GeoDataFrame; got {type(gdf).__name__}. Read the file with "
            "geopandas.read_file, or add points with geopandas.points_from_xy."
        )
    check_rows(gdf)
    if gdf.active_geometry_name not in gdf.columns:
        raise GeoSOMError("The data has no geometry column. Name it with gdf.set_geometry(...).")
    return gdf.geometry


def read_notices(gdf: Any) -> list[str]:
    """Give what `read` said about the file."""
    said = gdf.attrs.get("notices")
    return [one for one in said if isinstance(one, str)] if isinstance(said, list) else []


def _weights(
    gdf: Any, name: Hashable | None, rows: np.ndarray, na_values: Any
) -> tuple[np.ndarray, list[str]]:
    if name is None:
        return np.ones(len(rows)), []
    amounts, notices = read_amounts(gdf, name, rows, na_values)
    if not amounts.any():
        raise GeoSOMError(f"weight_by={name!r} is 0 or blank everywhere. Choose another column.")
    return amounts / mean_of([tally(amounts[:, None], False)]), notices


def _blanks(geography: Geography, attributes: np.ndarray) -> list[str]:
    blank = np.isnan(attributes)
    wholly = blank.all(axis=1) & blank.any(axis=1)
    partly = int(blank.any(axis=1).sum() - wholly.sum())
    notices = []
    if wholly.any():
        notices.append(
            f"All attributes are blank, so location decides, for {geography.named(wholly)}."
        )
    if partly:
        notices.append(
            f"Some attributes are blank, so the others decide, for {counted(partly, 'area')}."
        )
    return notices
