import json
from pathlib import Path

import geopandas as gpd
import pytest
from typer.testing import CliRunner

import geosom_gis as gg
from geosom_gis.cli.commands import app


@pytest.fixture(autouse=True)
def _planted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gg.datasets.planted(100, 3, noise=0.2).to_file("in.gpkg")


def command(words):
    return CliRunner().invoke(app, words.split(), catch_exceptions=False)


def test_sweep():
    report = json.loads(command("sweep in.gpkg -c x0,x1,x2 -n 2-6 --json --plot a.png").stdout)
    assert [row["count"] for row in report["table"] if row["chosen"]] == [3]
    assert Path("a.png").exists()


def test_stability():
    words = "stability in.gpkg -c x0,x1,x2 -n 3 --runs 3 --effort quick --json --plot a.png"
    report = json.loads(command(words).stdout)
    assert len(report["areas"]) == 100
    assert min(region["mean"] for region in report["regions"]) > 0.9


def test_reassign():
    labels = gpd.read_file("in.gpkg")["planted"]
    area = next(at for at in range(9) if labels[at] != labels[at + 1])
    assert (
        command(
            f"reassign in.gpkg --labels planted --move {area}={labels[area + 1]} -o a.gpkg"
        ).exit_code
        == 0
    )
    assert (gpd.read_file("a.gpkg", layer="areas")["region"] != labels).sum() == 1
