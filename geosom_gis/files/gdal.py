"""One table through GDAL, by way of Arrow, which keeps dates, bytes and nullable integers."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyogrio
import shapely
from pyogrio.util import vsi_path

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.names import free_name

_VERTICES_PER_BATCH = 20_000  # Ctrl-C is noticed between batches


def check_path(path: Path) -> Path:
    """Give the absolute path, unless pyogrio would take it for an address or an archive."""
    path = path.absolute()
    if not vsi_path(str(path)).endswith(str(path)):
        raise GeoSOMError(f"GDAL would misread the '!' or ';' in {path}. Use a path without it.")
    return path


def prepare(table: pd.DataFrame, driver: str) -> pd.DataFrame:
    """Make columns of an index that says anything, and refuse what the format would alter."""
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        names: list[str] = []
        for name in table.index.names:
            names.append(free_name(str(name or "index"), [*table.columns, *names]))
        table = table.rename_axis(names).reset_index()
    alike = table.columns[table.columns.str.casefold().duplicated(keep=False)]
    if driver == "GPKG" and len(alike):
        raise GeoSOMError(
            f"A GeoPackage cannot tell the columns {listing(alike)} apart. Rename one, or write "
            "a .parquet file."
        )
    for name, column in table.items():
        if column.dtype.name == "geometry" and name != table.geometry.name:
            table[name] = column.to_wkt(rounding_precision=-1)
        elif isinstance(column.dtype, pd.DatetimeTZDtype):
            table[name] = column.dt.tz_convert("UTC")
    if driver != "GeoJSON" or not isinstance(table, gpd.GeoDataFrame):
        return table
    if table.crs is None or table.crs.geodetic_crs is None:
        raise GeoSOMError(
            "GeoJSON is always in longitude and latitude, and the data has no CRS to convert "
            "from. Name it with gdf.set_crs(...) (--input-crs), or write a .gpkg file."
        )
    return table.to_crs(4326)


def write(table: pd.DataFrame, path: Path, layer: str, driver: str) -> None:
    """Write a prepared table as a layer."""
    spatial: dict[str, Any] = {}
    options: dict[str, Any] = {}
    columns = {name: column for name, column in table.items() if column.dtype.name != "geometry"}
    arrays = {str(name): _as_arrow(column, driver) for name, column in columns.items()}
    rows_per_batch = 2000
    if isinstance(table, gpd.GeoDataFrame):
        shapes, name = table.geometry.to_numpy(), free_name("geom", columns)
        arrays[name] = pa.array(shapely.to_wkb(shapes, flavor="iso"), pa.large_binary())
        crs = table.crs and table.crs.to_wkt()
        spatial = {"geometry_name": name, "geometry_type": _kind(table.geometry), "crs": crs}
        rows_per_batch = 1 + int(
            _VERTICES_PER_BATCH / (shapely.get_num_coordinates(shapes).mean() + 9)
        )
        if driver == "GeoJSON":
            options = {"RFC7946": "YES", "COORDINATE_PRECISION": 15}
    if driver == "GPKG":
        # A column called like the key would become the key, and re-sort the rows.
        options = {"FID": free_name("fid", columns), "GEOMETRY_NAME": free_name("geom", columns)}
        options["OVERWRITE"] = "YES"
    whole, interrupts = pa.table(arrays), []

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            for batch in whole.to_batches(rows_per_batch):  # noqa: UP028 (it would skip signals)
                yield batch
        except KeyboardInterrupt as interrupt:  # GDAL would report it as a failed write
            interrupts.append(interrupt)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")  # as in the input
        reader = pa.RecordBatchReader.from_batches(whole.schema, batches())
        pyogrio.write_arrow(reader, path, layer, driver, layer_options=options, **spatial)
    if interrupts:
        raise interrupts[0]


def _as_arrow(column: pd.Series, driver: str) -> pa.Array:
    try:
        array = pa.array(column, from_pandas=True)
        if pa.types.is_dictionary(array.type):
            array = array.cast(array.type.value_type)
        if pa.types.is_unsigned_integer(array.type):  # GDAL would round it to a float
            array = array.cast(pa.int64())
    except (pa.ArrowException, OverflowError, TypeError) as error:
        raise GeoSOMError(
            f"Column {column.name!r} cannot be written as one type ({error}). Convert it, for "
            "example with astype(str)."
        ) from error
    is_bytes = pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type)
    if pa.types.is_duration(array.type) or (is_bytes and driver != "GPKG"):
        raise GeoSOMError(
            f"This format cannot hold column {column.name!r} ({array.type}). Write a .parquet file."
        )
    return array.cast(pa.string()) if pa.types.is_null(array.type) else array


def _kind(shapes: gpd.GeoSeries) -> str:
    kinds = shapes.geom_type.dropna().unique()
    if len(kinds) > 1:
        return "Unknown"
    return kinds[0] + " Z" * bool(np.any(shapes.has_z))
