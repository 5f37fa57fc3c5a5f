"""The subcommands `sweep`, `stability`, `reassign` and `cover`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from geosom_gis.cli import options as o
from geosom_gis.cli.running import reported


def sweep(
    source: o.Input,
    columns: o.Columns = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    regions: Annotated[
        str | None,
        o.option(
            "Method", "Counts of regions; 2-20 by default.", "--regions", "-n", metavar="2-20"
        ),
    ] = None,
    clusters: Annotated[
        str | None, o.option("Method", "Counts of clusters instead.", metavar="2-20")
    ] = None,
    weights: Annotated[
        str, o.option("Method", "Spatial weights.", "--spatial-weight", metavar="0,1,4")
    ] = "1",
    min_total: o.MinTotal = None,
    within: o.Within = None,
    weight_by: o.WeightBy = None,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
    progress: o.Progress = None,
) -> None:
    """Score many counts and spatial weights, and choose among them."""
    reported("choose_jobs", "sweep", **locals())


def stability(
    source: o.Input,
    columns: o.Columns = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    n_regions: o.Regions = "auto",
    n_runs: Annotated[
        int, o.option("Method", "Runs on resampled data.", "--runs", metavar="N")
    ] = 20,
    spatial_weight: o.SpatialWeight = 1.0,
    effort: o.Effort = "normal",
    min_total: o.MinTotal = None,
    within: o.Within = None,
    weight_by: o.WeightBy = None,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
    progress: o.Progress = None,
) -> None:
    """Regionalize, and show how often areas keep their region on resampled data."""
    reported("choose_jobs", "stability", **locals())


def reassign(
    source: o.Input,
    labels: o.Labels,
    moves: Annotated[
        list[str],
        o.option("Method", "An area's new label. Repeatable.", "--move", metavar="ID=LABEL"),
    ],
    columns: o.Columns = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    output: o.Output = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Move areas to other labels, unless that splits a region, and score the result."""
    reported("choose_jobs", "reassign", **locals())


def cover(
    source: o.Input,
    sites: Annotated[Path, Argument(metavar="SITES", help="A file of candidate sites.")],
    n_sites: Annotated[
        str, o.option("Method", "How many, or min to cover all.", "--sites", "-n", metavar="N")
    ],
    radius: Annotated[float, o.option("Method", "A site's reach.", metavar="METRES")],
    layer: o.Layer = None,
    weight_by: o.WeightBy = None,
    time_limit: Annotated[
        float | None, o.option("Method", "Stop early, and report the gap.", metavar="SECONDS")
    ] = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
) -> None:
    """Choose the sites that put the most of INPUT within reach."""
    reported("choose_jobs", "cover", **locals())
