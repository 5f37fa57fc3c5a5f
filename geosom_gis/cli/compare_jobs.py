"""What `geosom-gis compare` does."""

import json
from pathlib import Path
from typing import Any

import geosom_gis as gg
from geosom_gis.cli.outputs import check_picture, write_picture
from geosom_gis.cli.parsing import items, library_options
from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.reading import read_areas
from geosom_gis.model.attributes import find_column
from geosom_gis.studies.baselines import METHODS


def run(
    source: Path,
    layer: str | None,
    labels: str | None,
    baselines: int | None,
    plot: Path | None,
    overwrite: bool,
    as_json: bool,
    **given: Any,
) -> str:
    """Compare, and give the text to print."""
    if not labels and baselines is None:
        raise GeoSOMError("There is nothing to compare. Give --labels A,B or --baselines N.")
    check_picture("--plot", plot, overwrite)
    frame = read_areas(source, layer)
    options = library_options(given, frame)
    named = {name: find_column(frame, name) for name in items([labels] if labels else [])}
    if baselines is not None:
        if clashes := [name for name in named if name in METHODS]:
            raise GeoSOMError(f"A baseline is also named {listing(clashes)}. Rename the column.")
        named |= gg.baselines(frame, n=baselines, **options)
    found = gg.compare(frame, labellings=named, **options)
    wrote = write_picture(found.plot, plot)
    if as_json:
        report = {
            name: json.loads(getattr(found, name).to_json(orient="index", double_precision=15))
            for name in ("table", "agreement")
        }
        return json.dumps(report | {"files": [str(plot)] if plot else []}, indent=2)
    text = f"{found}\n\nAdjusted Rand index\n{found.agreement.round(3).to_string()}"
    return text + wrote
