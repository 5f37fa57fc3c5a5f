"""The subcommands. Nothing heavy is imported until one runs, so that --help is quick."""

from typing import Annotated

import typer

from geosom_gis import __version__
from geosom_gis.cli import choose, compare, describe, som
from geosom_gis.cli import options as o
from geosom_gis.cli.running import reported

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(som.app, name="som")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"geosom-gis {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Regions, clusters and their diagnostics from polygons or points, with a GeoSOM."""


@app.command(epilog="Example: geosom-gis regionalize tracts.gpkg -c income,age -n 8 -o out.gpkg")
def regionalize(
    source: o.Input,
    columns: o.Columns = None,
    layer_weight: o.LayerWeight = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    exclude: o.Exclude = None,
    links: o.Links = None,
    weight_by: o.WeightBy = None,
    n_regions: o.Regions = "auto",
    effort: o.Effort = "normal",
    min_total: o.MinTotal = None,
    max_total: o.MaxTotal = None,
    min_areas: o.MinAreas = None,
    balance: o.Balance = None,
    within: o.Within = None,
    undersized: o.Undersized = "raise",
    together: o.Together = None,
    fixed: o.Fixed = None,
    start: o.Start = None,
    spatial_weight: o.SpatialWeight = 1.0,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    islands: o.Islands = "link",
    crs: o.Crs = "auto",
    random_state: o.Seed = 0,
    n_jobs: o.Jobs = None,
    shape: o.Shape = "auto",
    epochs: o.Epochs = 20,
    topology: o.Topology = "hexagonal",
    neighborhood: o.Neighborhood = "gaussian",
    init: o.Init = "linear",
    training: o.Training = "batch",
    radius: o.Radius = None,
    learning_rate: o.LearningRate = None,
    geo_tolerance: o.GeoTolerance = None,
    distance: o.Distance = None,
    hierarchical: o.Hierarchical = False,
    toroidal: o.Toroidal = False,
    output: o.Output = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
    progress: o.Progress = None,
) -> None:
    """Divide areas into connected regions; with no columns, by shape and size alone."""
    reported("area_jobs", "run", function="regionalize", **locals())


@app.command(epilog="Example: geosom-gis cluster tracts.gpkg -c income,age -n 5 --plot out.png")
def cluster(
    source: o.Input,
    columns: o.Columns,
    layer_weight: o.LayerWeight = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    exclude: o.Exclude = None,
    links: o.Links = None,
    weight_by: o.WeightBy = None,
    n_clusters: o.Clusters = "auto",
    grouping: o.Grouping = "kmeans",
    spatial_weight: o.SpatialWeight = 1.0,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    islands: o.Islands = "link",
    crs: o.Crs = "auto",
    random_state: o.Seed = 0,
    n_jobs: o.Jobs = None,
    shape: o.Shape = "auto",
    epochs: o.Epochs = 20,
    topology: o.Topology = "hexagonal",
    neighborhood: o.Neighborhood = "gaussian",
    init: o.Init = "linear",
    training: o.Training = "batch",
    radius: o.Radius = None,
    learning_rate: o.LearningRate = None,
    geo_tolerance: o.GeoTolerance = None,
    distance: o.Distance = None,
    hierarchical: o.Hierarchical = False,
    toroidal: o.Toroidal = False,
    output: o.Output = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
    progress: o.Progress = None,
) -> None:
    """Group areas into clusters, which may be scattered."""
    reported("area_jobs", "run", function="cluster", **locals())


@app.command(epilog="Example: geosom-gis evaluate tracts.gpkg -c income,age --labels district")
def evaluate(
    source: o.Input,
    labels: o.Labels,
    columns: o.Columns = None,
    layer_weight: o.LayerWeight = None,
    layer: o.Layer = None,
    input_crs: o.InputCrs = None,
    id_column: o.Id = None,
    exclude: o.Exclude = None,
    links: o.Links = None,
    weight_by: o.WeightBy = None,
    scaling: o.Scaling = "standard",
    neighbors: o.Neighbors = "rook",
    islands: o.Islands = "link",
    crs: o.Crs = "auto",
    random_state: o.Seed = 0,
    n_jobs: o.Jobs = None,
    output: o.Output = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
    progress: o.Progress = None,
) -> None:
    """Score the labels in a column with the same diagnostics."""
    reported("area_jobs", "run", function="evaluate", **locals())


for command in (
    choose.sweep,
    compare.compare,
    describe.profile,
    describe.lisa,
    choose.stability,
    choose.reassign,
    choose.cover,
):
    app.command()(command)
