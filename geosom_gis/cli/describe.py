"""The subcommands that describe the labels in a column."""

from typing import Annotated

from geosom_gis.cli import options as o
from geosom_gis.cli.running import reported


def profile(
    source: o.Input,
    labels: o.Labels,
    columns: o.Columns,
    layer: o.Layer = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
) -> None:
    """Print each region's means and a short description, as CSV."""
    reported("describe_jobs", "run", raw=None, **locals())


def lisa(
    source: o.Input,
    labels: o.Labels,
    columns: o.Columns,
    raw: Annotated[bool, o.option("Data", "Test the values, not the residuals.", "--raw")] = False,
    layer: o.Layer = None,
    plot: o.Plot = None,
    overwrite: o.Overwrite = False,
    as_json: o.Json = False,
) -> None:
    """Print the hot spots and cold spots of one column, as CSV."""
    reported("describe_jobs", "run", **locals())
