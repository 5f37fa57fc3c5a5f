"""Folders of GeoParquet partitions, through Dask."""

import json
import re
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyproj import CRS

from geosom_gis.compiled.parts import dask_module
from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.staging import check_free, staged

PARQUET = ".parquet", ".geoparquet"
_PART = re.compile(r"part[.-]\d|data_\d{1,3}\.|[0-9a-f]{32}-\d")  # Dask, Spark, DuckDB, Arrow
_SUMMARY = "_geosom_gis.json"  # Parquet readers pass over names that start with an underscore


def partitions_in(path: Path) -> list[Path]:
    """List, in their order, a folder's files if they are the parts of one Parquet table.

    Only the names tell parts from separate layers: the folder's, or those that writers give.
    """
    files = _files(path)
    if path.suffix.lower() in PARQUET:
        return files
    is_part = (_PART.match(x.name) or "=" in str(x.parent.relative_to(path)) for x in files)
    return files if all(is_part) and all(x.suffix == ".parquet" for x in files) else []


def _files(path: Path) -> list[Path]:
    found = path.rglob("*") if path.is_dir() else []
    files = [
        x
        for x in found
        if x.is_file() and not re.search(r"(^|/)[._]", x.relative_to(path).as_posix())
    ]
    return sorted(files, key=lambda x: re.sub(r"\d+", lambda number: number[0].zfill(20), str(x)))


def layout_of(path: Path, files: list[Path]) -> dict[str, Any]:
    """Give Arrow's options for a folder's parts, or it would take all to be like the first."""
    schemas = [pq.read_schema(file) for file in files]
    for file, schema in zip(files, schemas, strict=True):
        if odd := set(_names(schema)) ^ set(_names(schemas[0])):
            raise GeoSOMError(
                f"Only one of {files[0]} and {file} has {listing(sorted(odd))}. "
                "Give all parts the same columns."
            )
        if _crs_of(schema) != _crs_of(schemas[0]):
            raise GeoSOMError(
                f"{files[0]} and {file} differ in their CRS. Give all parts one, with to_crs."
            )
    common = pa.unify_schemas(schemas, promote_options="permissive")
    folders = (name for file in files for name in file.parent.relative_to(path).parts)
    keys = dict.fromkeys(name.split("=")[0] for name in folders if "=" in name)
    # As text, so that state=01 keeps its zero.
    keys = pa.schema([(key, pa.string()) for key in keys if key not in common.names])
    return {
        "schema": pa.unify_schemas([common, keys]),
        "partitioning": ds.partitioning(keys, flavor="hive"),
    }


def _names(schema: pa.Schema) -> list[str]:
    return [name for name in schema.names if not name.startswith("__")]  # pandas' own


def _crs_of(schema: pa.Schema) -> list[Any]:
    columns = json.loads((schema.metadata or {}).get(b"geo", "{}")).get("columns", {})
    given = (columns[name].get("crs", "OGC:CRS84") for name in sorted(columns))
    return [crs and _crs(json.dumps(crs)) for crs in given]


@lru_cache(8)
def _crs(text: str) -> CRS:
    return CRS(json.loads(text))


def read_partitions(path: Path) -> Any:
    """Open a GeoParquet folder or file lazily."""
    try:
        keys = {}
        if files := _files(path):
            keys["dataset"] = {"partitioning": layout_of(path, files)["partitioning"]}
        return dask_module("dask_geopandas").read_parquet(path.resolve(), **keys)
    except GeoSOMError:
        raise
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        raise GeoSOMError(f"Cannot read {path} as a folder of GeoParquet: {error}.") from error


def check_folder(path: Path, overwrite: bool) -> None:
    """Refuse to replace anything but a folder that `write_partitions` made, or that unasked."""
    if not path.exists():
        check_free([path], overwrite)
    elif not (path / _SUMMARY).exists() or not _is_ours(path):
        raise GeoSOMError(f"{path} exists, and is no earlier export. Name a new folder.")
    elif not overwrite:
        raise GeoSOMError(
            f"{path} exists. Choose another name, or pass overwrite=True (--overwrite)."
        )


def _is_ours(path: Path) -> bool:
    """Tell whether a folder holds only what an export puts there."""
    return all(file.name == _SUMMARY or file.match("part.*.parquet") for file in path.iterdir())


def write_partitions(
    frame: Any, path: str | PathLike[str], overwrite: bool, summary: dict[str, Any]
) -> Path:
    """Write every partition, or none. Every worker must see the folder at the same path."""
    path = Path(path).expanduser()
    check_folder(path, overwrite)
    with staged(path.resolve()) as folder:
        _write_alike(frame.to_delayed(), folder)
        (folder / _SUMMARY).write_text(json.dumps(summary, indent=2), "utf-8")
    return path


def _write_alike(parts: list[Any], folder: Path) -> None:
    """Write a file for each part, all with one type for each column.

    Dask's own writer guesses types before it sees a value, and so fails on dates and lists.
    """
    dask = dask_module("dask")
    folder.mkdir(exist_ok=True)
    files = [folder / f"part.{number}.parquet" for number in range(len(parts))]
    schemas = dask.compute(*map(dask.delayed(_write), parts, files))
    try:
        common = pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise GeoSOMError(f"Give each column one type in all partitions: {error}.") from error
    unlike = [file for file, schema in zip(files, schemas, strict=True) if schema != common]
    dask.compute(*(dask.delayed(_retype)(file, common) for file in unlike))


def _write(part: Any, file: Path) -> pa.Schema:
    part.to_parquet(file, index=True)
    return pq.read_schema(file)


def _retype(file: Path, schema: pa.Schema) -> None:
    table = pq.read_table(file, partitioning=None)
    pq.write_table(table.cast(schema.with_metadata(table.schema.metadata)), file)
