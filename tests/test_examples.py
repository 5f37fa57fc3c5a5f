import runpy
import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
from layouts import count_pieces, grid

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / f"{name}.py"))

    monkeypatch.chdir(tmp_path)
    return run


def test_health_zones_fill_each_county(run):
    county = np.repeat(["001", "003", "005"], [24, 9, 3])
    grid(12, 3, state="13", county=county, population=5000).to_file("tracts.gpkg")
    zones = run("health_zones", "tracts.gpkg", "13")["zones"]
    assert zones.regions["population"].tolist() == [20_000] * 9
    assert len(gpd.read_file("zones.gpkg", layer="regions")) == 9


def test_health_zones_of_a_real_state(run, reference):
    zones = run("health_zones", reference / "real" / "us_tracts_2000.parquet", "13")["zones"]
    tracts = zones.to_frame()
    assert tracts.groupby("region")["population"].sum().min() >= 20_000
    assert count_pieces(zones.neighbors, zones.labels) == len(zones.regions)
    is_large = tracts.groupby("county")["population"].transform("sum") >= 20_000
    assert tracts[is_large].groupby("region")["county"].nunique().max() == 1
