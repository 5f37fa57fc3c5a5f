"""Folders of GeoParquet partitions, through Dask."""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from geosom_gis.compiled.parts import dask_module
from geosom_gis.errors import GeoSOMError
from geosom_gis.files.staging import check_free, staged

ONE_FILE = (".gpkg", ".shp", ".geojson", ".json", ".csv", ".xlsx")
_PART = re.compile(r"part[.-]\d")
_SUMMARY = "_geosom_gis.json"  # Parquet readers pass over names that start with an underscore


def is_partitions(path: Path) -> bool:
    """Tell a folder that holds several Parquet files and nothing else to read."""
    files = _files(path)
    return len(files) > 1 and all(file.suffix == ".parquet" for file in files)


def is_one_table(path: Path) -> bool:
    """Tell partitions from separate layers, by the names that their writers give them."""
    return is_partitions(path) and all(
        _PART.match(file.name) or "=" in str(file.parent.relative_to(path)) for file in _files(path)
    )


def _files(path: Path) -> list[Path]:
    return [file for file in path.rglob("[!._]*") if file.is_file()] if path.is_dir() else []


def read_partitions(path: Path) -> Any:
    """Open a GeoParquet folder or file lazily."""
    try:
        return dask_module("dask_geopandas").read_parquet(path.resolve())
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
