"""The areas, the regions and the diagnostics, written in the format that a suffix names."""

from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyogrio.errors import DataLayerError, DataSourceError

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files import gdal, geopackage, shapefile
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
_FAILURES = (
    DataSourceError,
    DataLayerError,
    pa.ArrowException,
    OverflowError,
    TypeError,
    ValueError,
)


def check_output(path: str | PathLike[str], overwrite: bool) -> list[Path]:
    """Refuse a path that cannot or may not be written, and list every file that it stands for."""
    path = Path(path).expanduser()
    driver = _DRIVERS.get(path.suffix.lower())
    if driver is None:
        raise GeoSOMError(
            f"Cannot tell the format of {path.name}. End it in one of {listing(_DRIVERS)}."
        )
    if driver != "Parquet":
        gdal.check_path(path.resolve())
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
    path = files[0]
    driver = _DRIVERS[path.suffix.lower()]
    layers = {name: _plain(table) for name, table in layers.items()}
    if driver != "Parquet":
        layers = {name: gdal.prepare(table, driver) for name, table in layers.items()}
    if driver == "ESRI Shapefile":
        layers = shapefile.fit_layers(layers)
    if driver == "GPKG":
        real = path.resolve()
        stage = (
            geopackage.edited_copy(real) if real.exists() and real.stat().st_size else staged(real)
        )
    else:
        stage = staged(path.absolute(), stale=[file.absolute() for file in files])
    with stage as place:
        for name, table in layers.items():
            try:
                _write(table, place if driver == "GPKG" else _file_of(place, name), name, driver)
            except GeoSOMError:
                raise
            except _FAILURES as error:
                cause = str(error).replace(str(place.parent), str(path.parent)).rstrip(".")
                raise GeoSOMError(
                    f"Cannot write the {name} to {path}: {cause}. Nothing was changed. Check the "
                    "columns' types and the free space."
                ) from error
    return files if driver == "GPKG" else [_file_of(path, name) for name in layers]


def _file_of(path: Path, layer: str) -> Path:
    if layer == "areas":
        return path
    is_table = layer != "regions" and path.suffix.lower() == ".shp"
    return path.with_name(f"{path.stem}_{layer}{'.dbf' if is_table else path.suffix}")


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """Give columns distinct names in text, and types that files know."""
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()]
        raise GeoSOMError(f"Several columns are called {listing(repeated)}. Rename all but one.")
    table.attrs = {}
    for name, column in table.items():
        table[name] = _plain_values(column)
    if table.index.nlevels == 1 and not isinstance(table.index, pd.RangeIndex):
        table.index = pd.Index(_plain_values(table.index.to_series()))
    return table


def _plain_values(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    values = column.dtype.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    is_range = isinstance(values.dtype, pd.IntervalDtype | pd.PeriodDtype)
    return column.astype("string") if is_range else column


def _write(table: pd.DataFrame, path: Path, layer: str, driver: str) -> None:
    if driver == "Parquet":
        table.to_parquet(path)
    else:
        gdal.write(table, path, path.stem if driver == "ESRI Shapefile" else layer, driver)
