"""The command's options, each described once."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _option(panel: str, text: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **settings)


Input = Annotated[
    Path, Argument(metavar="INPUT", help="A GeoPackage, shapefile, GeoJSON or GeoParquet file.")
]
Columns = Annotated[
    list[str] | None,
    _option("Data", "Numeric columns, separated by commas.", "--columns", "-c", metavar="A,B,C"),
]
Labels = Annotated[str, _option("Data", "The column that holds the labels.", metavar="COLUMN")]
Layer = Annotated[str | None, _option("Data", "The layer, if there are several.", metavar="NAME")]
InputCrs = Annotated[
    str | None,
    _option("Data", "The file's CRS, where it names none or a wrong one.", metavar="CRS"),
]

Regions = Annotated[
    str,
    _option(
        "Method",
        "How many; auto for the knee of the fit curve; max for all that the minimums allow.",
        "--regions",
        "-n",
        metavar="N",
    ),
]
Clusters = Annotated[
    str,
    _option(
        "Method",
        "How many, or auto for the knee of the fit curve.",
        "--clusters",
        "-n",
        metavar="N",
    ),
]
SpatialWeight = Annotated[
    float, _option("Method", "How much geography counts, from 0 up.", metavar="WEIGHT")
]
Scaling = Annotated[
    str, _option("Method", "standard, robust, minmax, variance or none.", metavar="NAME")
]
Neighbors = Annotated[
    str, _option("Method", "rook (a shared stretch of border) or queen (a point).", metavar="RULE")
]
Islands = Annotated[
    str,
    _option(
        "Method", "Detached pieces: link (to the nearest area), separate or raise.", metavar="RULE"
    ),
]
Crs = Annotated[
    str,
    _option("Method", "Where to measure: auto, planar or a projected CRS.", "--crs", metavar="CRS"),
]
Seed = Annotated[
    int, _option("Method", "The random seed.", "--random-state", "--seed", metavar="N")
]

Effort = Annotated[str, _option("Method", "quick, normal or thorough.", metavar="LEVEL")]
WeightBy = Annotated[
    str | None, _option("Data", "Count areas by this column, such as population.", metavar="COLUMN")
]
Id = Annotated[
    str | None,
    _option(
        "Data",
        "The column that names areas; by default, row numbers from 0.",
        "--id",
        metavar="COLUMN",
    ),
]
Exclude = Annotated[
    list[str] | None,
    _option(
        "Data",
        "Areas to leave out: a column of flags, COLUMN=VALUE, or ids with commas. Repeatable.",
        metavar="AREAS",
    ),
]
Links = Annotated[
    list[str] | None,
    _option(
        "Data",
        "Two more neighbours, as across a bridge. Repeatable.",
        "--links",
        "--link",
        metavar="ID,ID",
    ),
]

MinTotal = Annotated[
    list[str] | None, _option("Rules", "A region's least sum. Repeatable.", metavar="COLUMN=N")
]
MaxTotal = Annotated[
    list[str] | None, _option("Rules", "A region's greatest sum. Repeatable.", metavar="COLUMN=N")
]
MinAreas = Annotated[int | None, _option("Rules", "The fewest areas in a region.", metavar="N")]
Balance = Annotated[
    list[str] | None,
    _option(
        "Rules", "Equal sums, within a share such as 0.02. Repeatable.", metavar="COLUMN=SHARE"
    ),
]
Within = Annotated[
    str | None, _option("Rules", "Groups whose borders no region crosses.", metavar="COLUMN")
]
Undersized = Annotated[
    str, _option("Rules", "A group below a minimum: raise, merge or flag.", metavar="RULE")
]
Together = Annotated[
    str | None, _option("Rules", "Areas with the same value share a region.", metavar="COLUMN")
]
Fixed = Annotated[
    list[str] | None,
    _option("Rules", "The region that an area is in. Repeatable.", metavar="ID=REGION"),
]
Start = Annotated[
    str | None, _option("Rules", "Districts to improve; they keep their names.", metavar="COLUMN")
]

Shape = Annotated[str, _option("Map", "Rows and columns of neurons, or auto.", metavar="ROWSxCOLS")]
Epochs = Annotated[int, _option("Map", "Passes over the data.", metavar="N")]
Topology = Annotated[str, _option("Map", "hexagonal or rectangular.", metavar="NAME")]
Neighborhood = Annotated[str, _option("Map", "gaussian or bubble.", metavar="NAME")]
Init = Annotated[str, _option("Map", "The start: linear or random.", metavar="NAME")]

Output = Annotated[
    Path | None,
    _option(
        "Output", "A .gpkg, .shp, .geojson or .parquet file.", "--output", "-o", metavar="FILE"
    ),
]
Plot = Annotated[Path | None, _option("Output", "A .png, .pdf or .svg picture.", metavar="FILE")]
Overwrite = Annotated[
    bool, _option("Output", "Replace files; in a GeoPackage, our three layers only.", "--overwrite")
]
Json = Annotated[bool, _option("Output", "Print the summary as JSON.", "--json")]
Progress = Annotated[
    bool | None,
    _option(
        "Output", "Bars show by default on long work in a terminal.", "--progress/--no-progress"
    ),
]
Jobs = Annotated[
    int | None,
    _option("Method", "Threads; all cores by default.", "--n-jobs", "--jobs", metavar="N"),
]
