"""Folders of GeoParquet as other programs write them."""

from pathlib import Path

import dask_geopandas
import geopandas as gpd
import numpy as np
import pytest
from typer.testing import CliRunner

import geosom_gis as gg
from geosom_gis.cli.commands import app

AREAS = gg.datasets.planted(144, 3).assign(row=np.arange(144))
CLUSTER = "cluster in -c x0,x1 -n 3"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(parts):
    for name, part in parts.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        part.to_parquet(Path("in", f"{name}.parquet"))


def command(words):
    return CliRunner().invoke(app, words.split(), catch_exceptions=False)


@pytest.mark.parametrize("n_parts", [1, 12])
def test_parts_are_read_whole_in_their_order_or_labelled_as_parts(n_parts):
    dask_geopandas.from_geopandas(AREAS, npartitions=n_parts).to_parquet("in")
    assert gg.read("in")["row"].tolist() == list(range(144))
    assert command(f"{CLUSTER} -o out").exit_code == 0
    assert len(list(Path("out").glob("*.parquet"))) == n_parts


@pytest.mark.parametrize("more", ["-o out.parquet", "-o out.GPKG", "--save out.geosom"])
def test_one_file_is_asked_for_and_one_file_is_written(more):
    write({"part.0": AREAS[:70], "part.1": AREAS[70:]})
    assert command(f"{CLUSTER} {more}").exit_code == 0
    assert Path(more.split()[1]).is_file()


def test_separate_layers_are_not_stacked():
    write({"tracts2010": AREAS, "tracts2020": AREAS})
    assert "Choose one" in command(CLUSTER).stderr
    assert len(gg.read(Path("in").rename("in.parquet"))) == 288


@pytest.mark.parametrize("output", ["out", "out.gpkg"])
@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda x: x.to_crs(4326), "differ in their CRS"), (lambda x: x.assign(late=1), "has 'late'")],
)
def test_parts_that_disagree_are_refused(change, message, output):
    write({"part.0": AREAS[:70], "part.1": change(AREAS[70:])})
    assert message in command(f"{CLUSTER} -o {output}").stderr


def test_a_dask_frame_in_two_crss_is_refused():
    write({"part.0": AREAS[:70], "part.1": AREAS[70:].to_crs(4326)})
    with pytest.raises(gg.GeoSOMError, match="differ in their CRS"):
        gg.GeoSOM(["x0"]).fit(dask_geopandas.read_parquet("in"))


def test_a_type_may_widen_in_later_parts():
    write({"part.0": AREAS[:70].assign(a=1, b=None), "part.1": AREAS[70:].assign(a=1.5, b="x")})
    assert gg.read("in")[["a", "b"]].iloc[-1].tolist() == [1.5, "x"]


@pytest.mark.parametrize("is_kept", [False, True])
def test_keys_in_the_folders_names_keep_their_zeros(is_kept):
    parts = {"01": AREAS[:70], "13": AREAS[70:]}
    write({f"state={k}/a": x.assign(state=k) if is_kept else x for k, x in parts.items()})
    assert command(f"{CLUSTER} -o out").exit_code == 0
    for found in gg.read("in"), gpd.read_parquet("out"):
        assert found["state"].tolist() == ["01"] * 70 + ["13"] * 74


def test_no_output_replaces_a_part():
    write({"part.0": AREAS[:70], "part.1": AREAS[70:]})
    assert "replace the input" in command(f"{CLUSTER} -o in/part.0.parquet --overwrite").stderr
    with pytest.raises(gg.GeoSOMError, match="replace the input"):
        gg.cluster(gg.read("in"), ["x0"], n_clusters=2).to_file("in/part.0.parquet", overwrite=True)
