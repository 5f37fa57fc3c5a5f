"""Tables, written in the format that a suffix names: all of them or none."""

import sqlite3
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
from pyogrio.errors import DataLayerError, DataSourceError

from geosom_gis.errors import GeoSOMError, GeoSOMWarning, listing
from geosom_gis.files import gdal, geojson, geopackage, shapefile, spreadsheets
from geosom_gis.files.plain import plain
from geosom_gis.files.staging import check_free, check_not_input, is_among, staged

LAYERS = ("areas", "regions", "diagnostics")
_DRIVERS = {
    ".gpkg": "GPKG",
    ".shp": shapefile.DRIVER,
    ".geojson": "GeoJSON",
    ".json": "GeoJSON",
    ".parquet": "Parquet",
    ".geoparquet": "Parquet",
    ".csv": "CSV",
    ".xlsx": "Excel",
}
_FAILURES = (
    sqlite3.Error,
    DataSourceError,
    DataLayerError,
    pa.ArrowException,
    OverflowError,
    TypeError,
    ValueError,
)
_TABLE = ("table",)  # the layer or sheet of a lone table


def check_output(
    path: str | PathLike[str],
    overwrite: bool,
    origin: Mapping[Any, Any] | None = None,
    layers: Collection[str] = LAYERS,
) -> list[Path]:
    """Refuse a path that cannot or may not be written, and list every file that it stands for.

    `origin` is the input's `attrs`: the files in its ``"source"`` are never replaced, nor the
    ``"layer"`` that was read from a GeoPackage.
    """
    path, origin = Path(path).expanduser(), origin or {}
    driver, sources = _driver_of(path), origin.get("source", ())
    sources = [sources] if isinstance(sources, str | PathLike) else sources
    if driver in ("GPKG", shapefile.DRIVER):
        gdal.check_path(path.resolve())
    if driver == "GPKG":
        check_free([path], overwrite=True)
        if path.exists() and (path.stat().st_size or not overwrite):
            read = [origin["layer"]] if origin.get("layer") else layers
            geopackage.check_layers(
                path, layers, overwrite, read if is_among(path, sources) else ()
            )
        return [path]
    others = [] if driver == "Excel" else list(layers)[1:]
    if driver == shapefile.DRIVER:
        files = [path, *(_beside(path, layer) for layer in [*others, "columns"])]
        files = [file.with_suffix(suffix) for file in files for suffix in shapefile.SUFFIXES]
    else:
        files = [path, *(_beside(path, layer) for layer in others)]
    check_not_input(files, sources)
    check_free(files, overwrite)
    return files


def check_table(path: str | PathLike[str], overwrite: bool) -> list[Path]:
    """Do as `check_output` does, for the one table of `write_table`."""
    return check_output(path, overwrite, layers=_TABLE)


def write_table(
    table: pd.DataFrame, path: str | PathLike[str], overwrite: bool, record: str = ""
) -> list[Path]:
    """Write one table, and list the files. GeoPackage and Parquet keep the `record` as metadata."""
    if _driver_of(Path(path)) == shapefile.DRIVER and not isinstance(table, gpd.GeoDataFrame):
        raise GeoSOMError("This table has no shapes for a shapefile. Write a .csv or .xlsx file.")
    return write_layers(path, dict.fromkeys(_TABLE, table), overwrite, table.attrs, record=record)


def write_layers(
    path: str | PathLike[str],
    tables: Mapping[str, pd.DataFrame],
    overwrite: bool,
    origin: Mapping[Any, Any] | None = None,
    styles: Mapping[str, str] | None = None,
    record: str = "",
) -> list[Path]:
    """Write a result's `LAYERS`, or a lone table, and list the files.

    Where a file holds one table, the first goes to the path itself. `styles` has QGIS styles by
    layer. What a format changes is a warning, and a notice in the diagnostics.
    """
    files = check_output(path, overwrite, origin, LAYERS if "regions" in tables else _TABLE)
    path, driver, styles = files[0], _driver_of(files[0]), styles or {}
    layers, notices = _prepared(tables, driver)
    metadata = {"geosom_gis": record} if record else {}
    if driver == "GPKG":
        with geopackage.edited(path.resolve()) as place, _explained(path, place):
            for name, layer in layers.items():
                _write(layer, place, name, driver, metadata)
            geopackage.check_indexed(place)
            if "regions" in layers and "areas" not in layers:
                notices += geopackage.withdraw(place, "areas")
            geopackage.set_styles(place, {name: styles.get(name) for name in layers})
        written = [path]
    else:
        stale = [file.absolute() for file in files]
        with staged(path.absolute(), stale) as place, _explained(path, place):
            written = [
                path.with_name(f.name)
                for f in _write_files(layers, place, styles, driver, metadata)
            ]
    for notice in notices:
        warnings.warn(notice, GeoSOMWarning, stacklevel=4)
    return written


def is_file_name(path: Path) -> bool:
    """Tell whether a path ends in the suffix of a format."""
    return path.suffix.lower() in _DRIVERS


def _driver_of(path: Path) -> str:
    if path.suffix.lower() not in _DRIVERS:
        raise GeoSOMError(
            f"Cannot tell the format of {path.name}. End it in one of {listing(_DRIVERS, 20)}."
        )
    return _DRIVERS[path.suffix.lower()]


def _beside(path: Path, layer: str) -> Path:
    is_table = layer != "regions" and path.suffix.lower() == ".shp"
    return path.with_name(f"{path.stem}_{layer}{'.dbf' if is_table else path.suffix}")


def _prepared(tables: Mapping[str, pd.DataFrame], driver: str) -> tuple[dict[str, Any], list[str]]:
    """Fit each table to the format before any file is opened, and say what that changed."""
    layers: dict[str, Any] = {}
    notices: list[str] = []
    lookup = []
    for name, table in tables.items():
        table = plain(table)
        found: list[str] = []
        if name == "diagnostics":
            table = _with_notices(table, notices, driver)
        if driver == "CSV":
            table, found = spreadsheets.for_csv(table)
        elif driver == "Excel":
            table = spreadsheets.for_excel(table)
        elif driver != "Parquet":
            table = gdal.prepare(table, driver)
            if driver == shapefile.DRIVER:
                table, short = shapefile.fit(table, is_computed=name in LAYERS[1:])
                lookup += [(name, new, old) for old, new in short.items()]
            elif driver == "GeoJSON":
                table = geojson.fit(table)
            found = table.notices
        layers[name], notices = table, list(dict.fromkeys(notices + found))
    if lookup:
        names = gdal.prepare(pd.DataFrame(lookup, columns=["layer", "short", "original"]), driver)
        layers["columns"] = shapefile.fit(names, is_computed=True)[0]
    return layers, notices


def _with_notices(diagnostics: pd.DataFrame, notices: list[str], driver: str) -> pd.DataFrame:
    if notices:
        added = pd.DataFrame({"statistic": "notice", "note": notices}, dtype="string")
        diagnostics = pd.concat([diagnostics, added], ignore_index=True)
    return shapefile.wrapped(diagnostics, "note") if driver == shapefile.DRIVER else diagnostics


def _write_files(
    layers: dict[str, Any],
    path: Path,
    styles: Mapping[str, str],
    driver: str,
    metadata: dict[str, str],
) -> list[Path]:
    if driver == "Excel":
        spreadsheets.write_excel(layers, path)
        return [path]
    files = [path, *(_beside(path, name) for name in list(layers)[1:])]
    for file, (name, layer) in zip(files, layers.items(), strict=True):
        _write(layer, file, name, driver, metadata)
        if driver == shapefile.DRIVER and name in styles:
            file.with_suffix(".qml").write_text(styles[name], "utf-8")
    return files


def _write(layer: Any, path: Path, name: str, driver: str, metadata: dict[str, str]) -> None:
    if driver == "GPKG":
        gdal.write(layer, path, name, driver, layer_metadata=metadata or None)
    elif driver == "Parquet":
        layer.attrs = metadata
        layer.to_parquet(path)
    elif driver == "CSV":
        spreadsheets.write_csv(layer, path)
    elif driver == "GeoJSON":
        geojson.write(layer, path, name)
    else:
        shapefile.write(layer, path)


@contextmanager
def _explained(path: Path, place: Path) -> Iterator[None]:
    """Turn a library's failure to write `place`, the stand-in for `path`, into our error."""
    try:
        yield
    except GeoSOMError:
        raise
    except _FAILURES as error:
        cause = str(error).replace(str(place.parent), str(path.parent)).rstrip(".")
        raise GeoSOMError(
            f"Cannot write {path}: {cause}. Nothing was changed. Check the columns' types and the "
            "free space."
        ) from error
