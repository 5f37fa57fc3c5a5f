"""`geosom-gis compare`."""

from typing import Annotated

from geosom_gis.cli import options as o
from geosom_gis.cli.running import reported


def compare(
    source: o.Input,
    columns: o.Columns,
    labels: Annotated[str | None, o.option("Data", "Columns of labels.", metavar="A,B")] = None,
    baselines: Annotated[
        int | None, o.option("Method", "Add the usual methods, with N groups.", metavar="N")
    ] = None,
    layer_weight: o.LayerWeight = None,
    layer: o.Layer = None,
    exclude: o.Exclude = None,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    crs: o.Crs = "auto",
    random_state: o.Seed = 0,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
) -> None:
    """Score several labellings, and the usual methods, side by side."""
    reported("compare_jobs", "run", **locals())
