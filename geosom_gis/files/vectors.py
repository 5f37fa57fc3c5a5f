"""Layers through GDAL, and Parquet through Arrow."""

import json
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import CRSError
from shapely.errors import ShapelyError

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.folders import PARQUET, layout_of, partitions_in
from geosom_gis.files.gdal import check_path
from geosom_gis.files.numbers import is_text
from geosom_gis.files.sizes import check_size
from geosom_gis.files.tables import Table
from geosom_gis.files.text import decode, read_text

_JSON = ".geojson", ".json"
VECTORS = (".shp", ".gpkg", ".fgb", ".gdb", ".gml", ".kml", ".tab", *_JSON, *PARQUET)
_FAILURES = (DataSourceError, DataLayerError, CRSError, ShapelyError, pa.ArrowException)
# Otherwise one null turns a column of ids into floats.
_NULLABLE = {
    pa.bool_(): pd.BooleanDtype(),
    pa.int16(): pd.Int16Dtype(),
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
}
_BYTE_FOR_BYTE = "ISO-8859-1"


def read_vector(path: Path, layer: str | None, encoding: str | None, spatial: bool) -> Table:
    """Read a layer. If it is to be `spatial`, layers without geometry count only when named."""
    with _reported(path) as notices:
        if path.suffix.lower() in PARQUET or partitions_in(path):
            frame = _read_parquet(path, layer)
            frame.attrs = {}  # it keeps those of the frame that was written
        elif path.suffix.lower() in _JSON:
            text, said = read_text(path, encoding)
            frame = _read_geojson(text, path, layer)
            notices += said
        elif path.suffix.lower() in (".shp", ".dbf"):
            frame = _read_shapefile(path, layer, encoding, notices)
        else:
            frame = _read_layer(check_path(path), path, layer, spatial, encoding=encoding)
    return Table(frame, notices)


def layers_of(path: Path) -> list[str | None]:
    """List the layers with geometry, or None in a format that has just one."""
    if path.suffix.lower() not in (".gpkg", ".gdb"):
        return [None]
    with _reported(path):
        layers = pyogrio.list_layers(check_path(path))
    return [name for name, kind in layers if kind is not None] or [None]


@contextmanager
def _reported(path: Path) -> Iterator[list[str]]:
    """Turn the libraries' failures into our error, and their warnings into notices."""
    notices: list[str] = []
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield notices
    except GeoSOMError:
        raise
    except (OSError, ValueError, RecursionError, *_FAILURES) as error:
        cause = str(error).strip().partition("\n")[0].partition("; It might help")[0].rstrip(".")
        if "/vsimem/" in cause:
            cause = "it is not GeoJSON"
        fix = (
            "Name its encoding with encoding= (--encoding)"
            if isinstance(error, UnicodeError) or "UTF8" in cause
            else "Give a whole GeoPackage, shapefile, GeoJSON, GeoParquet, CSV or Excel file"
        )
        raise GeoSOMError(f"Cannot read {path}: {cause}. {fix}.") from error
    said = (str(one.message) for one in caught if one.category in (RuntimeWarning, UserWarning))
    notices += [f"{path}: {message}" for message in list(dict.fromkeys(said))[:5]]


def _read_parquet(path: Path, layer: str | None) -> pd.DataFrame:
    if layer is not None:
        raise GeoSOMError(f"{path} has no sheets or layers. Leave out {layer!r}.")
    if parts := partitions_in(path):
        dataset = pq.ParquetDataset(list(map(str, parts)), **layout_of(path, parts))
    else:
        dataset = pq.ParquetDataset(path)
    check_size(path, sum(part.count_rows() for part in dataset.fragments), "rows")
    if b"geo" not in (dataset.schema.metadata or {}):
        return dataset.read().to_pandas(types_mapper=_NULLABLE.get)
    whole = BytesIO()
    if parts:  # geopandas 1.1 would guess the folder's layout anew
        pq.write_table(dataset.read(), whole, compression="none")
    options = {"types_mapper": _NULLABLE.get}
    return gpd.read_parquet(whole if parts else path, to_pandas_kwargs=options)


def _read_geojson(text: str, path: Path, layer: str | None) -> pd.DataFrame:
    check_size(path, text.count('"Feature"'), "rows")
    frame = _read_layer(text.encode(), path, layer, True)
    has_shape = list(frame.geometry.notna()) if isinstance(frame, gpd.GeoDataFrame) else []
    if sum(has_shape) == len(frame) == text.count('"geometry"'):
        return frame
    # GDAL passes over a malformed feature or shape without a word.
    whole = json.loads(text, strict=False)
    features = whole.get("features") if isinstance(whole, dict) else None
    for at, feature in enumerate(features if isinstance(features, list) else []):
        if not isinstance(feature, dict) or feature.get("type") != "Feature":
            raise GeoSOMError(f'{path}: feature {at + 1} needs "type": "Feature". Correct it.')
        shape = feature.get("geometry")
        is_drawn = isinstance(shape, dict) and shape.get("coordinates")
        if is_drawn and at < len(has_shape) and not has_shape[at]:
            raise GeoSOMError(
                f"{path}: feature {at + 1} has a malformed geometry, {json.dumps(shape):.80}. "
                "Give it a GeoJSON type, and coordinates that are numbers without quotes."
            )
    return frame


def _read_shapefile(
    path: Path, layer: str | None, encoding: str | None, notices: list[str]
) -> pd.DataFrame:
    parts = {
        suffix: part
        for suffix in (".shp", ".shx", ".dbf", ".cpg")
        for part in (path.with_suffix(suffix.upper()), path.with_suffix(suffix))
        if part.exists()
    }
    if ".shp" in parts and ".shx" not in parts:
        raise GeoSOMError(f"{path} needs its .shx file beside it. Copy all of its parts.")
    if ".dbf" not in parts:
        notices.append(f"{path} has no .dbf file beside it, and so no columns.")
    for suffix in parts.keys() & {".shp", ".dbf"}:
        _check_whole(parts[suffix])
    source = check_path(path)
    if encoding or ".cpg" in parts:
        return _read_layer(source, path, layer, False, encoding=encoding)
    declared = pyogrio.read_info(source)["encoding"]
    if declared == "UTF-8":  # GDAL converts from the code page in the .dbf
        return _read_layer(source, path, layer, False)
    return _decoded(_read_layer(source, path, layer, False, encoding=_BYTE_FOR_BYTE), path, notices)


def _check_whole(part: Path) -> None:
    """Refuse a .shp or .dbf file that was cut short: GDAL would quietly give fewer areas."""
    with part.open("rb") as file:
        head = file.read(28).ljust(28, b"\xff")
    rows, start, width = struct.unpack_from("<IHH", head, 4)
    is_table = part.suffix.lower() == ".dbf"
    declared = start + rows * width if is_table else 2 * int.from_bytes(head[24:], "big")
    if part.stat().st_size < declared:
        raise GeoSOMError(f"{part} is shorter than its header says. Copy or download it again.")


def _decoded(frame: pd.DataFrame, path: Path, notices: list[str]) -> pd.DataFrame:
    """Decode the text of a shapefile that does not name its encoding."""
    texts = [name for name, column in frame.items() if is_text(column)]
    words = [*frame.columns, *(word for name in texts for word in frame[name].dropna().unique())]
    foreign = [word for word in words if not word.isascii() and "\n" not in word]
    if not foreign:
        return frame
    text, said = decode("\n".join(foreign).encode(_BYTE_FOR_BYTE), path)
    meant = dict(zip(foreign, text.split("\n"), strict=True))
    for name in texts:
        frame[name] = frame[name].map(meant).fillna(frame[name]).astype(frame[name].dtype)
    notices += said
    return frame.rename(columns=meant)


def _read_layer(
    source: Path | bytes, path: Path, layer: str | None, spatial: bool, **options: Any
) -> pd.DataFrame:
    # A file of one layer is not opened to ask for its name: for GeoJSON, that is a whole pass.
    if layer is not None or path.suffix.lower() not in (".shp", ".dbf", *_JSON):
        layer = _choose(dict(pyogrio.list_layers(source).tolist()), path, layer, spatial)
    key = "fid"
    if isinstance(source, bytes):
        options |= {"fid_as_index": True, "DATE_AS_STRING": "YES"}
    else:
        info = pyogrio.read_info(source, layer)
        check_size(path, info["features"], "rows")
        options["fid_as_index"], key = info["driver"] == "GPKG", info["fid_column"]
    # GDAL's own Arrow reader of FlatGeobuf corrupts memory where a feature has no shape.
    if path.suffix.lower() == ".fgb":
        pyogrio.set_gdal_config_options({"OGR_FLATGEOBUF_STREAM_BASE_IMPL": True})
    options |= {"use_arrow": True, "arrow_to_pandas_kwargs": {"types_mapper": _NULLABLE.get}}
    read = partial(pyogrio.read_dataframe, source, layer=layer, on_invalid="fix", **options)
    if (frame := read()).index.dtype == object:  # a property such as "id" is the key as well
        frame = read(fid_as_index=False)
    frame.attrs = {"layer": layer} if path.suffix.lower() == ".gpkg" else {}
    return _with_key(frame, key) if frame.index.name == "fid" else frame


def _with_key(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Keep the features' keys, unless they only number the rows under GDAL's own name."""
    frame.index = keys = frame.index.astype("int64")
    if not re.fullmatch(r"fid(_\d+)?", name):
        return frame.reset_index(names=name)
    is_numbered = any(keys.equals(pd.RangeIndex(first, first + len(keys))) for first in (0, 1))
    return frame.reset_index(drop=True) if is_numbered else frame


def _choose(kinds: dict[str, str | None], path: Path, layer: str | None, spatial: bool) -> str:
    if layer in kinds:
        return layer
    likely = [name for name, kind in kinds.items() if (kind is not None) == spatial] or list(kinds)
    if not likely:
        raise GeoSOMError(f"{path} has no layers. Check the file.")
    if layer is not None or len(likely) > 1:
        option = "layer= (--layer)" if spatial else "sheet= (--sheet)"
        raise GeoSOMError(f"{path} has the layers {listing(likely, 20)}. Choose one with {option}.")
    return likely[0]
