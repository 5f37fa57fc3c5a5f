"""What `sweep`, `stability`, `reassign` and `cover` do. Each gives the text to print."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

import geosom_gis as gg
from geosom_gis.cli.area_jobs import check_export, load_areas
from geosom_gis.cli.outputs import check_picture, interruptible, write_picture
from geosom_gis.cli.parsing import items, library_options, numbers, read_moves
from geosom_gis.errors import GeoSOMError
from geosom_gis.files.reading import read_areas


def sweep(
    regions: str | None,
    clusters: str | None,
    weights: str,
    as_json: bool,
    plot: Path | None,
    overwrite: bool,
    **given: Any,
) -> str:
    """Sweep counts and weights."""
    if regions and clusters:
        raise GeoSOMError("Give --regions or --clusters, not both.")
    frame, options = _load(plot, overwrite, **given)
    # `cluster` takes no rules, not even unset ones.
    options = {name: x for name, x in options.items() if x is not None or name == "scaling"}
    if counts := clusters or regions:
        options["n_clusters" if clusters else "n_regions"] = _counts(counts)
    found = gg.sweep(frame, spatial_weight=numbers("--spatial-weight", weights), **options)
    wrote = write_picture(lambda: found.plot()[0].figure, plot)
    if not as_json:
        return repr(found) + wrote
    table = json.loads(found.table.to_json(orient="records"))
    return json.dumps(
        {"table": table, "is_clear": found.is_clear, "notices": found.notices}, indent=2
    )


def stability(n_runs: int, as_json: bool, plot: Path | None, overwrite: bool, **given: Any) -> str:
    """Regionalize, and tell how firm each region is."""
    frame, options = _load(plot, overwrite, **given)
    result = gg.regionalize(frame, **options)
    shares = result.stability(n_runs=n_runs)
    table = shares.groupby(result.labels).agg(["size", "mean", "min"]).rename_axis("region")
    wrote = write_picture(lambda: gg.plots.stability(result, shares).figure, plot)
    if not as_json:
        return table.round(2).to_string() + wrote
    parts = {"regions": table, "areas": shares.to_frame().assign(region=result.labels.array)}
    data = {
        name: json.loads(part.reset_index().to_json(orient="records"))
        for name, part in parts.items()
    }
    return json.dumps(data, indent=2)


def reassign(
    labels: str, moves: list[str], output: Path | None, overwrite: bool, **given: Any
) -> str:
    """Correct the labels in a column."""
    check_export(output, given["source"], overwrite)
    frame, options = _load(None, overwrite, **given)
    result = gg.evaluate(frame, labels=labels, **options)
    result = result.reassign(read_moves("--move", frame, moves, labels))
    with interruptible():
        files = result.to_file(output, overwrite=overwrite) if output else []
    return repr(result) + (f"\n\nWrote {', '.join(map(str, files))}" if files else "")


def cover(
    source: Path,
    sites: Path,
    layer: str | None,
    n_sites: str,
    plot: Path | None,
    overwrite: bool,
    as_json: bool,
    **given: Any,
) -> str:
    """Choose sites."""
    check_picture("--plot", plot, overwrite)
    count: Any = int(n_sites) if n_sites.isdecimal() else n_sites
    found = gg.max_coverage(read_areas(source, layer), read_areas(sites), n_sites=count, **given)
    wrote, chosen = write_picture(lambda: found.plot().figure, plot), found.sites.index.tolist()
    if not as_json:
        return f"{found}\nSites: {', '.join(map(str, chosen))}{wrote}"
    assigned = json.loads(found.assigned.to_json(orient="values"))
    report = {"share": found.share, "gap": found.gap, "sites": chosen, "assigned": assigned}
    return json.dumps(report | {"notices": found.notices}, indent=2, default=str)


def _load(
    plot: Path | None,
    overwrite: bool,
    source: Path,
    layer: str | None,
    input_crs: str | None,
    id_column: str | None,
    **given: Any,
) -> tuple[Any, dict[str, Any]]:
    check_picture("--plot", plot, overwrite)
    frame = load_areas(source, layer, input_crs, id_column)
    return frame, library_options(given, frame)


def _counts(text: str) -> list[int]:
    counts: list[int] = []
    for item in items([text]):
        if not (ends := re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", item)):
            raise GeoSOMError(f"Counts are like 2-20 or 4,8,12; got {text!r}.")
        counts += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return np.unique(counts).tolist()
