"""What `profile` and `lisa` do."""

from pathlib import Path
from typing import Any

import geosom_gis as gg
from geosom_gis.cli.outputs import check_picture, write_picture
from geosom_gis.cli.parsing import library_options
from geosom_gis.errors import GeoSOMError
from geosom_gis.files.reading import read_areas


def run(
    source: Path,
    layer: str | None,
    raw: bool | None,
    plot: Path | None,
    overwrite: bool,
    as_json: bool,
    **given: Any,
) -> str:
    """Give the table to print: the profile if `raw` is None, or else local Moran's I."""
    check_picture("--plot", plot, overwrite)
    frame = read_areas(source, layer)
    result = gg.evaluate(frame, **library_options(given, frame))
    names = result._diagnostics.names
    if raw is not None and len(names) != 1:
        raise GeoSOMError(f"lisa tests one column that varies; got {len(names)}. Name one in -c.")
    table = result.profile() if raw is None else result.lisa(names[0], residuals=not raw)

    def draw() -> Any:
        ax = gg.plots.profile_heatmap(result) if raw is None else gg.plots.lisa_map(result, table)
        return ax.figure

    write_picture(draw, plot)
    table = table.reset_index(allow_duplicates=True)
    if as_json:
        return str(table.to_json(orient="records", indent=2, double_precision=15))
    return str(table.map(_inert).rename(columns=_inert).to_csv(index=False)).rstrip("\n")


def _inert(cell: Any) -> Any:
    """Keep a spreadsheet from reading text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
