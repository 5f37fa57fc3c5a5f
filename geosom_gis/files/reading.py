"""Areas from a file."""

from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError
from shapely.errors import ShapelyError

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.gdal import check_path

_FAILURES = (OSError, ValueError, DataSourceError, DataLayerError, ShapelyError, pa.ArrowException)
# Otherwise one null turns a column of ids into floats.
_NULLABLE = {
    pa.bool_(): pd.BooleanDtype(),
    pa.int16(): pd.Int16Dtype(),
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
}


def read_areas(path: Path, layer: str | None = None) -> gpd.GeoDataFrame:
    """Read GeoParquet, or any vector format that GDAL knows."""
    if not path.exists():
        raise GeoSOMError(f"There is no file {path}. Check the name and the folder.")
    try:
        if path.suffix.lower() in (".parquet", ".geoparquet"):
            return gpd.read_parquet(path, to_pandas_kwargs={"types_mapper": _NULLABLE.get})
        return _read_with_gdal(check_path(path), layer)
    except GeoSOMError:
        raise
    except _FAILURES as error:
        cause = str(error).strip().partition("\n")[0].partition("; It might help")[0].rstrip(".")
        raise GeoSOMError(
            f"Cannot read {path}: {cause}. Give a whole GeoPackage, shapefile, GeoJSON or "
            "GeoParquet file."
        ) from error


def _read_with_gdal(path: Path, layer: str | None) -> gpd.GeoDataFrame:
    spatial = [name for name, kind in pyogrio.list_layers(path) if kind is not None]
    if not spatial:
        raise GeoSOMError(f"{path} has no geometry. Give a file of polygons or points.")
    if layer not in spatial and (layer is not None or len(spatial) > 1):
        raise GeoSOMError(f"{path} has the layers {listing(spatial, 20)}. Choose one with --layer.")
    layer = layer or spatial[0]
    info = pyogrio.read_info(path, layer)
    options: dict[str, dict[str, object]] = {
        "GeoJSON": {"fid_as_index": True, "DATE_AS_STRING": "YES"},
        "GPKG": {"fid_as_index": True},
        "ESRI Shapefile": {"encoding": None if info["encoding"] == "UTF-8" else info["encoding"]},
    }
    frame = pyogrio.read_dataframe(
        path,
        layer=layer,
        use_arrow=True,
        arrow_to_pandas_kwargs={"types_mapper": _NULLABLE.get},
        on_invalid="fix",
        **options.get(info["driver"], {}),
    )
    # The features' keys are the user's data, unless they only number the rows.
    keys = frame.index.astype("int64")
    is_numbered = any(keys.equals(pd.RangeIndex(first, first + len(keys))) for first in (0, 1))
    return frame.reset_index(drop=True) if is_numbered and frame.index.name == "fid" else frame
