"""What every subcommand does: check the outputs, read, call the library, write, print."""

import json
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

import typer

import geosom_gis as gg
from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.progress import bar

_PICTURES = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps")


def run(function: str, **given: Any) -> None:
    """Run one of the library's functions on the command's options."""
    if isinstance(sys.stdout, TextIOWrapper):  # users' names may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        try:
            typer.echo(_run(function, **given))
        except GeoSOMError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from error


def _run(
    function: str,
    source: Path,
    layer: str | None,
    input_crs: str | None,
    id_column: str | None,
    output: Path | None,
    plot: Path | None,
    overwrite: bool,
    as_json: bool,
    **given: Any,
) -> str:
    from geosom_gis.analysis import summary
    from geosom_gis.cli.parsing import indexed, library_options
    from geosom_gis.files.reading import read_areas
    from geosom_gis.files.staging import staged
    from geosom_gis.geo.crs import parse_crs

    _check_outputs(source, output, plot, overwrite)
    frame = read_areas(source, layer)
    if input_crs is not None:
        frame = frame.set_crs(parse_crs("--input-crs", input_crs), allow_override=True)
    frame = indexed(frame, id_column)
    options = library_options(given, frame)
    result = getattr(gg, function)(frame, **options)
    with bar("Scoring and drawing", 2, options["progress"]) as steps:
        report = summary.as_data(result) if as_json else summary.as_text(result)
        steps.update()
        picture = _picture(result, plot) if plot else b""

    with _interruptible(), ExitStack() as pending:  # the picture moves in only once the data has
        if plot:
            pending.enter_context(staged(plot)).write_bytes(picture)
        files = result.to_file(output, overwrite=overwrite) if output else []
    written = [str(file) for file in [*files, plot] if file]
    if isinstance(report, dict):
        return json.dumps(report | {"files": written}, indent=2)
    return report + (f"\n\nWrote {', '.join(written)}" if written else "")


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make Ctrl-C an exception, so that a write can clean up after itself."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _check_outputs(source: Path, output: Path | None, plot: Path | None, overwrite: bool) -> None:
    from geosom_gis.files.staging import check_free
    from geosom_gis.files.writing import check_output

    for file in check_output(output, overwrite=True) if output else []:
        if file.exists() and source.exists() and file.samefile(source):
            raise GeoSOMError(f"The output would replace the input, {source}. Choose another name.")
    if output:
        check_output(output, overwrite)
    if plot:
        if plot.suffix.lower() not in _PICTURES:
            raise GeoSOMError(f"--plot must end in one of {listing(_PICTURES)}; got {plot.name}.")
        check_free([plot], overwrite)


def _picture(result: "gg.Partition", path: Path) -> bytes:
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    figure, picture = result.plot(), BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=200)
    plt.close(figure)
    return picture.getvalue()
