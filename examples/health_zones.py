"""Merge one state's tracts into as many zones of 20,000 people as possible, inside counties.

    python examples/health_zones.py TRACTS STATE

TRACTS has the columns `state`, `county` and `population`, and STATE is a value of the first. The US
Census Bureau publishes both the tracts' boundaries (TIGER/Line) and their populations.
"""

import sys
from pathlib import Path

import geopandas as gpd

import geosom_gis as gg

path, state = Path(sys.argv[1]), sys.argv[2]
tracts = gpd.read_parquet(path) if path.suffix == ".parquet" else gpd.read_file(path)

# No columns: zones must not be drawn on the outcome that will be reported for them.
zones = gg.regionalize(
    tracts[tracts["state"] == state],
    n_regions="max",
    min_total={"population": 20_000},
    within="county",
    undersized="merge",
)
print(zones)
zones.to_file("zones.gpkg", overwrite=True)
zones.plot().savefig("zones.png", dpi=150)
