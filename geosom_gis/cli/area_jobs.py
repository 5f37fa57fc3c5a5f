"""What the subcommands on areas do: check the outputs, read, call the library, write."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import geosom_gis as gg
from geosom_gis.analysis import summary
from geosom_gis.cli.outputs import check_not_input, check_picture, interruptible, picture
from geosom_gis.cli.parsing import indexed, library_options
from geosom_gis.files.reading import read_areas
from geosom_gis.files.staging import staged
from geosom_gis.files.writing import check_output
from geosom_gis.geo.crs import parse_crs
from geosom_gis.progress import bar


def run(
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
    """Run one of the library's functions on the command's options, and give the text to print."""
    check_export(output, source, overwrite)
    check_picture("--plot", plot, overwrite)
    frame = load_areas(source, layer, input_crs, id_column)
    result = getattr(gg, function)(frame, **library_options(given, frame))
    with bar("Scoring and drawing", 2, given["progress"]) as steps:
        report = summary.as_data(result) if as_json else summary.as_text(result)
        steps.update()
        drawn = picture(result.plot, plot) if plot else b""

    with interruptible(), ExitStack() as pending:  # the picture moves in only once the data has
        if plot:
            pending.enter_context(staged(plot)).write_bytes(drawn)
        files = result.to_file(output, overwrite=overwrite) if output else []
    written = [str(file) for file in [*files, plot] if file]
    if isinstance(report, dict):
        return json.dumps(report | {"files": written}, indent=2)
    return report + (f"\n\nWrote {', '.join(written)}" if written else "")


def check_export(output: Path | None, source: Path, overwrite: bool) -> None:
    """Refuse an --output that would replace the input or, unasked, another file."""
    if output:
        check_not_input(check_output(output, overwrite=True), source)
        check_output(output, overwrite)


def load_areas(
    source: Path, layer: str | None, input_crs: str | None, id_column: str | None
) -> Any:
    """Read a file as the options --layer, --input-crs and --id describe it."""
    frame = read_areas(source, layer)
    if input_crs is not None:
        frame = frame.set_crs(parse_crs("--input-crs", input_crs), allow_override=True)
    return indexed(frame, id_column)
