"""The subcommands that check data and label it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import geosom_gis as gg
from geosom_gis.cli import options as o
from geosom_gis.cli.running import subcommand
from geosom_gis.errors import GeoSOMError

if TYPE_CHECKING:
    from geosom_gis.cli.job import Job


@subcommand(o.Scoring, o.Regions, example="tracts.zip --table income.csv -c income,age")
def check(job: "Job") -> str:
    """Tell what a run would find in the data, and do about it. It fails if a run would."""
    found = gg.check(job.frame, **job.options | {"columns": job.options["columns"] or None})
    text = job.finish(repr(found), {"ok": found.ok, "findings": found.table}, found.table)
    if found.ok:
        return text
    typer.echo(text)
    raise typer.Exit(1)


@subcommand(
    o.Scoring,
    o.Regions,
    o.Training,
    o.Dividing,
    o.Keeping,
    example="tracts.gpkg -c income,age -n 8 -o out.gpkg --report out.html",
    makes_result=True,
)
def regionalize(job: "Job") -> str:
    """Divide areas into connected regions; with no columns, by shape and size alone."""
    return job.run(gg.regionalize)


@subcommand(
    o.Scoring,
    o.Clusters,
    o.Training,
    o.Dividing,
    o.Keeping,
    example="tracts.gpkg -c income,age -n 5 --plot out.png",
    makes_result=True,
)
def cluster(job: "Job") -> str:
    """Group areas into clusters, which may be scattered."""
    job.needs_columns()
    return job.run(gg.cluster)


@subcommand(
    o.Scoring, o.Keeping, example="tracts.gpkg -c income,age --labels district", makes_result=True
)
def evaluate(job: "Job", labels: o.Labels = None) -> str:
    """Score the labels in a column with the same diagnostics, or export a saved result."""
    return job.finish_result(job.labelled(labels))


@subcommand(o.Dividing, example="2030.gpkg --model run.geosom -o labelled.gpkg")
def predict(
    job: "Job", model: Annotated[Path, o.reading("A file from --save or save().", "FILE")]
) -> str:
    """Label new areas or new values by a saved result or map. Without -o, it prints CSV."""
    job.also_reads(model)
    saved = gg.load(model)
    if job.is_partitioned:
        return job.predict_partitions(saved)
    frame = job.frame
    if isinstance(saved, gg.Partition):
        labels = saved.predict(frame)
    elif isinstance(saved, gg.GeoSOM):
        neurons = frame.assign(neuron=saved.predict(frame))["neuron"].astype("Int64")
        labels = neurons.where(neurons >= 0)
    else:
        raise GeoSOMError(f"{model} holds a plain SOM, which takes no areas. Use it from Python.")
    return job.finish_by_area(labels.to_frame(), {"notices": labels.attrs.get("notices", [])})
