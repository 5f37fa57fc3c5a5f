import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from layouts import CENSUS
from typer.testing import CliRunner

import geosom_gis as gg
from geosom_gis.cli.commands import app

GEORGIA = Path(__file__).parents[2] / "data" / "georgia.gpkg"
COLUMNS = ["--columns", ",".join(CENSUS)]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def test_regionalize_writes_what_the_library_gives(georgia_regions):
    run = command(
        "regionalize", GEORGIA, *COLUMNS, "--regions", 6, "-o", "out.gpkg", "--plot", "out.png"
    )
    assert run.exit_code == 0
    assert run.stdout.startswith(repr(georgia_regions))
    assert (
        gpd.read_file("out.gpkg", layer="areas").region.tolist() == georgia_regions.labels.tolist()
    )
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_options_reach_the_library(georgia):
    words = "--clusters 4 --spatial-weight 0.5 --scaling robust --neighbors queen"
    words += " --shape 4x5 --epochs 7 --seed 3"
    report = json.loads(command("cluster", GEORGIA, *COLUMNS, *words.split(), "--json").stdout)
    options = {"spatial_weight": 0.5, "scaling": "robust", "neighbors": "queen", "random_state": 3}
    expected = gg.cluster(
        georgia, CENSUS, n_clusters=4, som=gg.GeoSOM(shape=(4, 5), epochs=7), **options
    )
    assert report["scores"] == pytest.approx(expected.scores.to_dict())
    assert report["n_clusters"] == 4


def test_evaluate_reads_our_own_output(georgia_regions):
    georgia_regions.to_file("out.gpkg")
    assert "Choose one with" in command("evaluate", "out.gpkg", "--labels", "region").stderr
    run = command(
        "evaluate", "out.gpkg", "--layer", "areas", "--labels", "region", *COLUMNS, "--json"
    )
    assert json.loads(run.stdout)["scores"]["r2"] == pytest.approx(georgia_regions.scores.r2)


def test_undefined_statistics_are_null_in_json():
    run = command("regionalize", GEORGIA, *COLUMNS, "--regions", 1, "--json", "--progress")
    assert json.loads(run.stdout, parse_constant=pytest.fail)["scores"]["silhouette"] is None
    assert "Drawing regions" in run.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([GEORGIA, "--columns", "PctPoor"], "Did you mean 'PctPov'"),
        ([GEORGIA, "--regions", 500], "more than the 159 areas"),
        ([GEORGIA, "--regions", "many"], "whole number"),
        ([GEORGIA, "--plot", "out.txt"], "--plot must end in"),
        (["missing.shp"], "no file missing.shp"),
        (["junk.gpkg"], "Cannot read junk.gpkg"),
        (["junk.parquet"], "Cannot read junk.parquet"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(tmp_path, words, message):
    for name in ("junk.gpkg", "junk.parquet"):
        Path(name).write_text("not a map")
    run = command("regionalize", "-o", "out.gpkg", "--plot", "out.png", *words)
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert message in run.stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_the_input_is_never_the_output(georgia):
    georgia.to_file("in.shp")
    assert (
        "replace the input"
        in command("regionalize", "in.shp", "-o", "./in.shp", "--overwrite").stderr
    )


def test_help_loads_no_heavy_library():
    code = "import sys, geosom_gis.cli.commands; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_within_a_second(tmp_path):
    words = [
        "regionalize",
        GEORGIA,
        *COLUMNS,
        "--epochs",
        "9999999",
        "--progress",
        "-o",
        "out.gpkg",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "geosom_gis", *words], stderr=subprocess.PIPE
    ) as run:
        run.stderr.read(10)
        start = time.perf_counter()
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1]
    assert time.perf_counter() - start < 1
    assert run.returncode != 0
    assert list(tmp_path.iterdir()) == []


def test_repeated_column_options_add_up():
    run = command("regionalize", GEORGIA, "-c", "PctPov", "-c", "PctBach,PctEld", "-n", 3, "--json")
    assert list(json.loads(run.stdout)["moran"]) == ["PctPov", "PctBach", "PctEld"]


def test_rules_reach_the_library(georgia):
    georgia["half"] = np.where(georgia.centroid.x < georgia.centroid.x.median(), 1, 2)
    georgia["account"] = pd.Series("x", georgia.index[georgia.half == 1][10:12])
    georgia.to_file("in.gpkg")
    words = "-n 5 --effort quick --id AreaKey --within half --together account --min-areas 9"
    words += " --min-total TotPop90=4e5,PctPov=50 --max-total TotPop90=3000000 --fixed 13001=4"
    words += " --exclude 13003,13005 --links 13001,13321 --weight-by TotPop90 -o out.gpkg"
    assert command("regionalize", "in.gpkg", *COLUMNS, *words.split()).exit_code == 0
    expected = gg.regionalize(
        georgia.set_index("AreaKey"),
        CENSUS,
        n_regions=5,
        effort="quick",
        within="half",
        together="account",
        min_areas=9,
        min_total={"TotPop90": 400_000, "PctPov": 50},
        max_total={"TotPop90": 3_000_000},
        fixed={13001: 4},
        exclude=[13003, 13005],
        links=[(13001, 13321)],
        weight_by="TotPop90",
    )
    written = gpd.read_file("out.gpkg", layer="areas").set_index("AreaKey")
    assert written.region.fillna(-1).to_dict() == expected.labels.fillna(-1).to_dict()
    regions = gpd.read_file("out.gpkg", layer="regions")
    assert regions.TotPop90.tolist() == expected.regions.TotPop90.tolist()


def test_start_reports_the_moves(georgia):
    georgia["half"] = np.where(georgia.centroid.x < georgia.centroid.x.median(), "west", "east")
    georgia.to_file("in.gpkg")
    words = "--start half --balance TotPop90=1% --exclude PctRural=100 --json"
    report = json.loads(command("regionalize", "in.gpkg", *words.split()).stdout)
    east, west = (region["TotPop90"] for region in report["regions"])
    assert abs(east - west) <= 0.01 * (east + west)
    assert report["moved"]
    assert all(
        georgia.half[one["area"]] == one["start"] != one["region"] for one in report["moved"]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--min-total 20000", "takes COLUMN=NUMBER"),
        ("--min-total TotPop90=20,000", "needs a plain number"),
        ("--min-total TotPop90=1 --min-total TotPop90=2", "twice"),
        ("--min-total TotPop90=4e6", "need 8,000,000; the total is 6,478,216"),
        ("--exclude lake", "not among the columns or the ids"),
        ("--fixed 999=0", "not in the index"),
        ("--links 3", "pairs"),
    ],
)
def test_bad_rules_get_one_line(words, message):
    run = command("regionalize", GEORGIA, "-n", 2, *words.split())
    assert (run.exit_code, run.stderr.count("\n")) == (1, 1)
    assert message in run.stderr


def test_layers_tiers_and_the_maps_options_reach_the_library(georgia):
    words = "-c class=PctPov,PctBach -c age=PctEld --layer-weight class=3 --distance age=manhattan"
    words += " -n 3,7 --grouping ward --geo-tolerance 2 --training online --radius 3,1 -o out.gpkg"
    assert command("cluster", GEORGIA, *words.split()).exit_code == 0
    expected = gg.cluster(
        georgia,
        {"class": gg.Layer(["PctPov", "PctBach"], 3), "age": gg.Layer("PctEld", 1, "manhattan")},
        n_clusters=(3, 7),
        grouping="ward",
        som=gg.GeoSOM(geo_tolerance=2, training="online", radius=(3, 1)),
    )
    written = gpd.read_file("out.gpkg", layer="areas")
    assert np.array_equal(written[["cluster_3", "cluster"]], expected.tiers)


def test_check_fails_only_where_a_run_would():
    assert "id-like" in command("check", GEORGIA).stdout
    run = command("check", GEORGIA, "-c", "PctPoor", "--json")
    assert (run.exit_code, json.loads(run.stdout)["findings"][0]["level"]) == (1, "error")


def test_a_table_is_joined_and_saved_work_labels_next_years(georgia):
    georgia[["AreaKey", "geometry"]].to_file("shapes.gpkg")
    table = pd.DataFrame(georgia[["AreaKey", "PctPov", "TotPop90"]]).rename(
        columns={"AreaKey": "id"}
    )
    table[::-1].to_csv("now.csv", sep=";", decimal=",", index=False)
    joined = ["shapes.gpkg", "--table", "now.csv", "--on", "AreaKey=id"]
    words = "-c PctPov,TotPop90 --log TotPop90 -n 4 --save run.geosom"
    assert command("cluster", *joined, *words.split()).exit_code == 0
    assert command("predict", *joined, "--model", "run.geosom", "-o", "next.csv").exit_code == 0
    expected = gg.cluster(georgia, ["PctPov", "TotPop90"], log="TotPop90", n_clusters=4)
    assert pd.read_csv("next.csv")["cluster"].tolist() == expected.labels.tolist()
    assert "Leave out --columns" in command("evaluate", "run.geosom", "-c", "PctPov").stderr


def test_a_saved_result_keeps_the_codes_for_no_data():
    areas = gg.datasets.planted(144, 3)
    areas.loc[::9, "x0"] = -999
    areas.to_parquet("in.parquet")
    words = "in.parquet", "-c", "x0,x1", "--na-values", -999
    assert command("cluster", *words, "-n", 3, "--save", "run.geosom").exit_code == 0
    result = gg.load("run.geosom")
    assert result.predict(areas).tolist() == result.labels.tolist()
    for more in "check", "sweep -n 2-3", "compare --labels region --baselines 3":
        areas.assign(region=result.labels).to_parquet("in.parquet")
        assert command(*more.split(), *words).exit_code == 0
