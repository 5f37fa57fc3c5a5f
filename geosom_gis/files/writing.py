"""The areas, the regions and the diagnostics, written in the format that a suffix names."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files import geopackage, shapefile
from geosom_gis.files.names import free_name
from geosom_gis.files.staging import check_free, staged

LAYERS = ("areas", "regions", "diagnostics")
_DRIVERS = {
    ".gpkg": "GPKG",
    ".shp": "ESRI Shapefile",
    ".geojson": "GeoJSON",
    ".json": "GeoJSON",
    ".parquet": "Parquet",
    ".geoparquet": "Parquet",
}
_FAILURES = (DataSourceError, DataLayerError, pa.ArrowException, NotImplementedError, ValueError)


def check_output(path: str | PathLike[str], overwrite: bool) -> list[Path]:
    """Refuse a path that cannot or may not be written, and list every file that it stands for."""
    path = Path(path).expanduser()
    driver = _DRIVERS.get(path.suffix.lower())
    if driver is None:
        raise GeoSOMError(
            f"Cannot tell the format of {path.name}. End it in one of {listing(_DRIVERS)}."
        )
    if driver == "GPKG":
        check_free([path], overwrite=True)
        if path.exists() and (path.stat().st_size or not overwrite):
            geopackage.check_layers(path, LAYERS, overwrite)
        return [path]
    files = [_file_of(path, layer) for layer in LAYERS]
    if driver == "ESRI Shapefile":
        files.append(_file_of(path, "columns"))
        files = [file.with_suffix(suffix) for file in files for suffix in shapefile.SUFFIXES]
    check_free(files, overwrite)
    return files


def write_layers(
    path: str | PathLike[str], layers: dict[str, pd.DataFrame], overwrite: bool
) -> list[Path]:
    """Write all of the layers or none, and list the files."""
    files = check_output(path, overwrite)
    path = Path(path).expanduser()
    driver = _DRIVERS[path.suffix.lower()]
    if driver != "Parquet":
        layers = {name: _for_gdal(table, driver) for name, table in layers.items()}
    if driver == "ESRI Shapefile":
        layers = shapefile.fit_layers(layers)
    if driver == "GPKG":
        real = path.resolve()
        stage = (
            geopackage.edited_copy(real) if real.exists() and real.stat().st_size else staged(real)
        )
    else:
        stage = staged(path, stale=files)
    with stage as place:
        for name, table in layers.items():
            try:
                _write(table, place if driver == "GPKG" else _file_of(place, name), name, driver)
            except _FAILURES as error:
                cause = str(error).replace(str(place.parent), str(path.parent)).rstrip(".")
                raise GeoSOMError(
                    f"Cannot write the {name} to {path}: {cause}. Nothing was changed. Check the "
                    "free space, or try another format: .parquet holds the most."
                ) from error
    return files if driver == "GPKG" else [_file_of(path, name) for name in layers]


def _file_of(path: Path, layer: str) -> Path:
    if layer == "areas":
        return path
    is_table = layer != "regions" and path.suffix.lower() == ".shp"
    return path.with_name(f"{path.stem}_{layer}{'.dbf' if is_table else path.suffix}")


def _for_gdal(table: pd.DataFrame, driver: str) -> pd.DataFrame:
    """Make columns of an index that says anything, and text of the names and of spare shapes."""
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        names: list[str] = []
        for name in table.index.names:
            names.append(free_name(str(name or "index"), [*table.columns, *names]))
        table = table.rename_axis(names).reset_index()
    table = table.rename(columns=str)
    if not isinstance(table, gpd.GeoDataFrame):
        return table
    for name in table.select_dtypes("geometry").columns.drop(table.geometry.name):
        table[name] = table[name].to_wkt(rounding_precision=-1)
    if driver == "GeoJSON":
        if table.crs is None or table.crs.geodetic_crs is None:
            raise GeoSOMError(
                "GeoJSON is always in longitude and latitude, and the data has no CRS to convert "
                "from. Name it with gdf.set_crs(...) (--input-crs), or write a .gpkg file."
            )
        table = table.to_crs(4326)
    return table


def _write(table: pd.DataFrame, path: Path, layer: str, driver: str) -> None:
    if driver == "Parquet":
        table.rename(columns=str).to_parquet(path)
        return
    options: dict[str, Any] = {}
    if driver == "GPKG":
        # A column called like the key would become the key, and re-sort the rows.
        options = {"FID": free_name("fid", table.columns), "OVERWRITE": "YES"}
        options["GEOMETRY_NAME"] = free_name("geom", table.columns)
    elif driver == "GeoJSON" and isinstance(table, gpd.GeoDataFrame):
        options = {"RFC7946": "YES", "COORDINATE_PRECISION": 15}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")  # as in the input
        pyogrio.write_dataframe(
            table,
            path,
            layer=path.stem if driver == "ESRI Shapefile" else layer,
            driver=driver,
            layer_options=options,
            promote_to_multi=True if layer == "regions" else None,
        )
