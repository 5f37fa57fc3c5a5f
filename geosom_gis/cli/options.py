"""The command's options, each described once."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def option(panel: str, text: str, *names: str, **settings: Any) -> Any:
    """Describe an option under a heading of the help."""
    return Option(*names, help=text, rich_help_panel=panel, **settings)


Input = Annotated[
    Path, Argument(metavar="INPUT", help="A GeoPackage, shapefile, GeoJSON or GeoParquet file.")
]
Columns = Annotated[
    list[str] | None,
    option(
        "Data",
        "Numeric columns, with commas; or repeat it for layers, as NAME=A,B.",
        "--columns",
        "-c",
        metavar="A,B,C",
    ),
]
LayerWeight = Annotated[
    list[str] | None,
    option("Data", "How much a layer of columns counts. Repeatable.", metavar="NAME=N"),
]
Distance = Annotated[
    list[str] | None,
    option(
        "Map", "A layer's: sumofsquares, euclidean, manhattan or tanimoto.", metavar="NAME=KIND"
    ),
]
Labels = Annotated[str, option("Data", "The column that holds the labels.", metavar="COLUMN")]
Layer = Annotated[str | None, option("Data", "The layer, if there are several.", metavar="NAME")]
InputCrs = Annotated[
    str | None,
    option("Data", "The file's CRS, where it names none or a wrong one.", metavar="CRS"),
]

Regions = Annotated[
    str,
    option(
        "Method",
        "How many; auto to choose by fit; max for all that the minimums allow.",
        "--regions",
        "-n",
        metavar="N",
    ),
]
Clusters = Annotated[
    str,
    option(
        "Method",
        "How many; auto to choose by fit; or several, as 8,26, for nested tiers.",
        "--clusters",
        "-n",
        metavar="N",
    ),
]
SpatialWeight = Annotated[
    float, option("Method", "How much geography counts, from 0 up.", metavar="WEIGHT")
]
Scaling = Annotated[
    str, option("Method", "standard, robust, minmax, variance or none.", metavar="NAME")
]
Neighbors = Annotated[
    str, option("Method", "rook (a shared stretch of border) or queen (a point).", metavar="RULE")
]
Islands = Annotated[
    str,
    option(
        "Method", "Detached pieces: link (to the nearest area), separate or raise.", metavar="RULE"
    ),
]
Crs = Annotated[
    str,
    option("Method", "Where to measure: auto, planar or a projected CRS.", "--crs", metavar="CRS"),
]
Seed = Annotated[int, option("Method", "The random seed.", "--random-state", "--seed", metavar="N")]

Effort = Annotated[str, option("Method", "quick, normal or thorough.", metavar="LEVEL")]
WeightBy = Annotated[
    str | None, option("Data", "Count areas by this column, such as population.", metavar="COLUMN")
]
Id = Annotated[
    str | None,
    option(
        "Data",
        "The column that names areas; by default, row numbers from 0.",
        "--id",
        metavar="COLUMN",
    ),
]
Exclude = Annotated[
    list[str] | None,
    option(
        "Data",
        "Areas to leave out: a column of flags, COLUMN=VALUE, or ids with commas. Repeatable.",
        metavar="AREAS",
    ),
]
Links = Annotated[
    list[str] | None,
    option(
        "Data",
        "Two more neighbours, as across a bridge. Repeatable.",
        "--links",
        "--link",
        metavar="ID,ID",
    ),
]

MinTotal = Annotated[
    list[str] | None, option("Rules", "A region's least sum. Repeatable.", metavar="COLUMN=N")
]
MaxTotal = Annotated[
    list[str] | None, option("Rules", "A region's greatest sum. Repeatable.", metavar="COLUMN=N")
]
MinAreas = Annotated[int | None, option("Rules", "The fewest areas in a region.", metavar="N")]
Balance = Annotated[
    list[str] | None,
    option("Rules", "Equal sums, within a share such as 0.02. Repeatable.", metavar="COLUMN=SHARE"),
]
Within = Annotated[
    str | None, option("Rules", "Groups whose borders no region crosses.", metavar="COLUMN")
]
Undersized = Annotated[
    str, option("Rules", "A group below a minimum: raise, merge or flag.", metavar="RULE")
]
Together = Annotated[
    str | None, option("Rules", "Areas with the same value share a region.", metavar="COLUMN")
]
Fixed = Annotated[
    list[str] | None,
    option("Rules", "The region that an area is in. Repeatable.", metavar="ID=REGION"),
]
Start = Annotated[
    str | None, option("Rules", "Districts to improve; they keep their names.", metavar="COLUMN")
]

Shape = Annotated[str, option("Map", "Rows and columns of neurons, or auto.", metavar="ROWSxCOLS")]
Epochs = Annotated[int, option("Map", "Passes over the data.", metavar="N")]
Training = Annotated[str, option("Map", "batch or online.", metavar="NAME")]
GeoTolerance = Annotated[
    int | None,
    option(
        "Map",
        "Winners lie within this many steps of the neuron nearest on the ground.",
        metavar="STEPS",
    ),
]
Hierarchical = Annotated[
    bool, option("Map", "One map per layer, and a top map over them.", "--hierarchical")
]
Toroidal = Annotated[bool, option("Map", "Join the lattice's opposite edges.", "--toroidal")]
Radius = Annotated[str | None, option("Map", "The neighbourhood's radius.", metavar="FIRST,LAST")]
LearningRate = Annotated[str | None, option("Map", "For online training.", metavar="FIRST,LAST")]
Grouping = Annotated[
    str, option("Method", "Group neurons by kmeans, ward or basins.", metavar="NAME")
]
Topology = Annotated[str, option("Map", "hexagonal or rectangular.", metavar="NAME")]
Neighborhood = Annotated[str, option("Map", "gaussian or bubble.", metavar="NAME")]
Init = Annotated[str, option("Map", "The start: linear or random.", metavar="NAME")]

Output = Annotated[
    Path | None,
    option("Output", "A .gpkg, .shp, .geojson or .parquet file.", "--output", "-o", metavar="FILE"),
]
Plot = Annotated[Path | None, option("Output", "A .png, .pdf or .svg picture.", metavar="FILE")]
Overwrite = Annotated[
    bool, option("Output", "Replace files; in a GeoPackage, our three layers only.", "--overwrite")
]
Json = Annotated[bool, option("Output", "Print the summary as JSON.", "--json")]
Progress = Annotated[
    bool | None,
    option(
        "Output", "Bars show by default on long work in a terminal.", "--progress/--no-progress"
    ),
]
Jobs = Annotated[
    int | None,
    option("Method", "Threads; all cores by default.", "--n-jobs", "--jobs", metavar="N"),
]
