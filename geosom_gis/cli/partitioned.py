"""Subcommands on a folder of GeoParquet partitions."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import geosom_gis as gg
from geosom_gis.cli.outputs import interruptible
from geosom_gis.cli.parsing import flags, items, library_options
from geosom_gis.compiled.parts import dask_module
from geosom_gis.errors import GeoSOMError
from geosom_gis.files.folders import (
    PARQUET,
    check_folder,
    partitions_in,
    read_partitions,
    write_partitions,
)
from geosom_gis.files.writing import is_file_name
from geosom_gis.version import __version__

_USED = "source", "na_values", "output", "overwrite", "as_json", "level"
_PATIENCE = 10  # seconds to wait for the scheduler


def is_wanted(options: dict[str, Any], makes_result: bool) -> bool:
    """Tell whether to keep INPUT in partitions. Without a scheduler, a folder may be read whole."""
    if "scheduler" not in options or options["scheduler"]:
        return bool(options.get("scheduler"))
    if any(options.get(name) for name in ("plot", "report", "save", "table")):
        return False
    if "within" in options and not options["within"]:  # regions over one graph
        return False
    gives_folder = not is_file_name(options["output"]) if options["output"] else makes_result
    return gives_folder and bool(partitions_in(options["source"]))


def run(
    function: Callable[..., Any],
    files: dict[str, Any],
    given: dict[str, Any],
    scheduler: str | None,
) -> str:
    """Label the partitions of INPUT, write them if asked, and give the text to print."""
    output = files["output"]
    with _opened(files, scheduler) as data:
        excluded = given.pop("exclude") or [None]
        if len(excluded) > 1:
            raise GeoSOMError("For partitioned input, --exclude takes one column of flags.")
        options = library_options(given, data._meta)
        result = function(data, **options, exclude=excluded[0], na_values=items(files["na_values"]))
        with interruptible():
            written = [str(result.to_file(output, overwrite=files["overwrite"]))] if output else []
    if files["as_json"]:
        return json.dumps(result.summary() | {"files": written}, indent=2)
    return "\n\nWrote ".join([repr(result), *written])


def predict(som: Any, files: dict[str, Any], scheduler: str | None) -> str:
    """Write the partitions of INPUT with each area's neuron, and give the text to print."""
    from geosom_gis.analysis.partitioned import with_neurons  # slow to import

    if not isinstance(som, gg.GeoSOM):
        raise GeoSOMError(
            "Partitioned input takes a saved GeoSOM as --model. With a saved result, leave out "
            "--scheduler and write one file, as in -o labelled.parquet."
        )
    if not files["output"] or files["na_values"]:
        raise GeoSOMError(
            "For partitioned input, name a folder with --output, and leave out --na-values: "
            "the map has its own."
        )
    with _opened(files, scheduler) as data, interruptible():
        record = {"options": {"version": __version__, "function": "predict"}}
        frame = with_neurons(data, som)
        written = str(write_partitions(frame, files["output"], files["overwrite"], record))
    return json.dumps({"files": [written]}, indent=2) if files["as_json"] else f"Wrote {written}"


@contextmanager
def _opened(files: dict[str, Any], scheduler: str | None) -> Iterator[Any]:
    """Check the options and the output, join any cluster, and give INPUT's partitions."""
    source, output = files["source"], files["output"]
    unused = [name for name, value in files.items() if value and name not in _USED]
    if unused := unused + ["level"] * (files.get("level", "areas") != "areas"):
        raise GeoSOMError(f"Partitioned input cannot take {flags(unused)}. Leave that out.")
    if output:
        _check_apart(source, output)
        check_folder(output, files["overwrite"])
    with _client(scheduler):
        yield read_partitions(source)


def _check_apart(source: Path, output: Path) -> None:
    source, output = source.resolve(), output.resolve()
    if source.is_relative_to(output) or output.is_relative_to(source):
        raise GeoSOMError(f"The output would replace or change the input, {source}. Name another.")
    if is_file_name(output) and output.suffix.lower() not in PARQUET:
        raise GeoSOMError(f"Partitioned input gives a folder of GeoParquet, not {output.name}.")


@contextmanager
def _client(scheduler: str | None) -> Iterator[None]:
    """Connect to a cluster. Without one, Dask uses this machine's threads."""
    if scheduler is None:
        yield
        return
    try:
        client = dask_module("distributed").Client(scheduler, timeout=_PATIENCE)
    except GeoSOMError:
        raise
    except (OSError, ValueError) as error:
        raise GeoSOMError(
            f"Cannot reach a Dask scheduler at {scheduler}: {error}. Give its address, as in "
            "tcp://host:8786."
        ) from error
    with client:
        yield
