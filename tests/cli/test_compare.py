import json

import typer
from typer.testing import CliRunner

import geosom_gis as gg
from geosom_gis.cli.compare import compare


def test_a_row_for_each_column_and_baseline(tmp_path):
    counties, app = gg.datasets.georgia(), typer.Typer()
    counties.assign(poor=counties["PctPov"] > 20).to_file(path := tmp_path / "in.gpkg")
    app.command()(compare)
    options = ["-c", "PctPov,PctBach", "--labels", "poor", "--baselines", "3", "--json"]
    run = CliRunner().invoke(app, [str(path), *options], catch_exceptions=False)
    table = json.loads(run.stdout)["table"]
    assert (len(table), table["poor"]["n_groups"], table["ward"]["n_groups"]) == (8, 2, 3)
