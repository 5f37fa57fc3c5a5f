import datetime
import json
import os
import signal
from pathlib import Path

import dask_geopandas
import geopandas as gpd
import numpy as np
import pytest
from distributed import Client, LocalCluster
from layouts import count_pieces, in_parts, scattered
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

import geosom_gis as gg
from geosom_gis.cli.commands import app

X = ["x0", "x1", "x2"]


@pytest.fixture
def zoned():
    gdf = gg.datasets.planted(400, 6)
    return gdf.assign(zone=np.repeat(["a", "b", "c"], [200, 120, 80]), n=1 + gdf.index % 3)


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    # Even without a dashboard, the scheduler would answer HTTP on port 8787 of every interface.
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as started:
        yield started


def command(words):
    return CliRunner().invoke(app, words.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 5},
        {"n_clusters": (2, 6), "grouping": "ward", "weight_by": "n", "exclude": "lake"},
        {"grouping": "basins", "spatial_weight": 0.2},
    ],
)
def test_clusters_of_partitions_are_those_in_memory(options):
    gdf = scattered(2000)
    whole, found = (gg.cluster(data, ["a", "b"], **options) for data in (gdf, in_parts(gdf, 1)))
    assert_frame_equal(found.to_frame().compute(), whole.to_frame(), check_dtype=False)
    assert found.labels.compute().equals(whole.labels)
    assert found.sizes.tolist() == whole.regions["n_areas"].tolist()
    assert found.scores.to_dict() == pytest.approx(whole.scores[found.scores.index].to_dict())


def test_regions_are_connected_inside_their_groups_and_scored_on_one_scale(zoned):
    options = {"n_regions": 10, "within": "zone", "min_total": {"n": 30}, "weight_by": "n"}
    found = gg.regionalize(in_parts(zoned, 2), X, effort="quick", **options)
    labels = found.labels.compute().sort_index()
    scored = gg.evaluate(zoned, X, labels, weight_by="n")
    assert count_pieces(scored.neighbors, labels) == 10
    assert labels.groupby(zoned["zone"]).nunique().tolist() == [5, 3, 2]
    assert zoned["n"].groupby(labels).sum().min() >= 30
    assert found.sizes.tolist() == scored.regions["n_areas"].tolist()
    assert found.scores.to_dict() == pytest.approx(scored.scores[found.scores.index].to_dict())
    again = gg.regionalize(in_parts(zoned[::-1], 5), X, effort="quick", **options)
    assert again.labels.compute().sort_index().equals(labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "need within="),
        ({"within": "zone", "n_regions": 2}, "from 3 to 400"),
        ({"within": "zone", "n_regions": "max", "min_areas": 100}, "In group 'c'"),
    ],
)
def test_impossible_regions_name_their_cause(zoned, options, message):
    with pytest.raises(gg.GeoSOMError, match=message):
        gg.regionalize(in_parts(zoned, 0), X, effort="quick", **options)


def test_the_command_writes_labelled_partitions(zoned, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dask_geopandas.from_geopandas(zoned, npartitions=3).to_parquet("in")
    words = f"in -c x0,x1,x2 -n 4 -o out --scheduler {cluster.scheduler_address}"
    report = json.loads(command(f"cluster {words} --json").stdout)
    expected = gg.cluster(zoned, X, n_clusters=4)
    assert gpd.read_parquet("out")["cluster"].tolist() == expected.labels.tolist()
    assert report["scores"]["r2"] == pytest.approx(expected.scores["r2"])
    assert "--overwrite" in command(f"cluster {words}").stderr
    assert command(f"regionalize {words} --within zone --effort quick --overwrite").exit_code == 0
    assert gpd.read_parquet("out").groupby("region")["zone"].nunique().tolist() == [1] * 4
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out"]


def test_the_command_puts_partitions_on_a_saved_map(zoned, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    areas = zoned.set_geometry(zoned.geometry.mask(zoned.index == 3))
    dask_geopandas.from_geopandas(areas, npartitions=3).to_parquet("in")
    result = gg.cluster(areas, X, n_clusters=4)
    result.save("result.geosom")
    result.som.save("map.geosom")
    for more in "", f"--overwrite --scheduler {cluster.scheduler_address}":
        assert command(f"predict in --model map.geosom -o out {more}").exit_code == 0
        assert_array_equal(gpd.read_parquet("out")["neuron"].fillna(-1), result.som.labels_)
        assert len(list(Path("out").glob("*.parquet"))) == 3
    assert "saved GeoSOM" in command("predict in --model result.geosom -o other").stderr
    assert command("predict in --model result.geosom -o one.parquet").exit_code == 0
    assert Path("one.parquet").is_file()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o in --overwrite", "the input"),
        ("-o in/out", "the input"),
        ("-o mine --overwrite", "no earlier export"),
        ("--layer a", "cannot take --layer"),
    ],
)
def test_the_command_keeps_what_is_there(zoned, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    for folder in "in", "mine":
        dask_geopandas.from_geopandas(zoned, npartitions=2).to_parquet(folder)
    assert message in command(f"cluster in -c x0 {words}").stderr
    assert len(list(tmp_path.rglob("*"))) == 6


@pytest.mark.skipif(os.name != "posix", reason="kills a process")
def test_a_worker_killed_in_mid_fit_changes_nothing(cluster):
    data, killed = in_parts(scattered(5000), 3), []

    def kill_one(epoch, _):
        if epoch == 3:
            holder = max(client.has_what().items(), key=lambda x: len(x[1]))[0]
            killed.append(client.run(os.getpid, workers=[holder])[holder])
            os.kill(killed[0], signal.SIGKILL)

    with Client(cluster) as client:
        calm = gg.GeoSOM(["a", "b"], epochs=6).fit(data)
        struck = gg.GeoSOM(["a", "b"], epochs=6, callback=kill_one).fit(data)
    assert killed
    assert_array_equal(struck.codebook_, calm.codebook_)


def test_an_export_keeps_dates_lists_and_text_that_is_blank_in_the_first_file(tmp_path):
    areas = gg.datasets.planted(144, 3).assign(day=datetime.date(2020, 1, 1))
    areas["codes"] = [[row, 1] for row in range(144)]
    areas["remark"] = np.array([None] * 72 + ["seen"] * 72, dtype=object)
    areas.to_parquet(tmp_path / "in.parquet", row_group_size=72, index=True)
    data = dask_geopandas.read_parquet(tmp_path / "in.parquet").repartition(npartitions=2)
    folder = gg.cluster(data, X, n_clusters=3).to_file(tmp_path / "out")
    for back in gpd.read_parquet(folder), dask_geopandas.read_parquet(folder).compute():
        assert back.index.tolist() == areas.index.tolist()
        assert back["day"].tolist() == areas["day"].tolist()
        assert [list(codes) for codes in back["codes"]] == areas["codes"].tolist()
        assert back["remark"].fillna("").tolist() == [""] * 72 + ["seen"] * 72
        assert back.crs == areas.crs


def test_an_export_keeps_an_index_that_is_also_a_column(tmp_path):
    areas = gg.datasets.planted(144, 3).assign(key=[f"{row:03}" for row in range(144)])
    data = dask_geopandas.from_geopandas(areas.set_index("key", drop=False), npartitions=3)
    back = gpd.read_parquet(gg.cluster(data, X, n_clusters=3).to_file(tmp_path / "out"))
    assert back.index.tolist() == back["key"].tolist() == areas["key"].tolist()


def test_regions_of_a_folder_keep_its_dates(tmp_path):
    areas = gg.datasets.planted(144, 3).assign(day=datetime.date(2020, 1, 1))
    areas["half"] = ["a"] * 72 + ["b"] * 72
    for name, part in areas.groupby("half"):
        part.to_parquet(tmp_path / f"{name}.parquet", index=True)
    data = dask_geopandas.read_parquet(tmp_path)
    found = gg.regionalize(data, X, n_regions=4, within="half", effort="quick")
    back = gpd.read_parquet(found.to_file(tmp_path / "out")).sort_index()
    assert_frame_equal(back[["day", "x0"]], areas[["day", "x0"]])
    assert back.groupby("region")["half"].nunique().tolist() == [1] * 4


def test_scores_and_clusters_do_not_change_with_a_large_offset(zoned):
    far = zoned.assign(**{name: zoned[name] + 1e8 for name in X})
    options = {"scaling": None, "spatial_weight": 0}
    assert_array_equal(gg.cluster(far, X, **options).labels, gg.cluster(zoned, X, **options).labels)
    for found in (
        gg.cluster(in_parts(far, 0), X, n_clusters=4, **options),
        gg.regionalize(in_parts(far, 0), X, n_regions=6, within="zone", effort="quick", **options),
    ):
        expected = gg.evaluate(zoned, X, found.labels.compute(), scaling=None).scores
        assert_allclose(found.scores, expected[found.scores.index], rtol=1e-6)


def test_regions_of_partitions_tell_of_flags_and_links(zoned):
    zoned.loc[:4, "zone"], zoned.loc[399, "zone"] = "tiny", "a"
    options = {"within": "zone", "min_areas": 20, "undersized": "flag", "effort": "quick"}
    found = gg.regionalize(in_parts(zoned, 0), X, n_regions=6, **options)
    assert f"whole group or piece is: 1 region ({found.sizes.idxmin()})" in repr(found)
    assert "In group 'a': " in repr(found)


def test_too_few_neurons_with_areas_are_named_as_the_cause(zoned):
    with pytest.raises(gg.GeoSOMError, match="neurons that won"):
        gg.cluster(in_parts(zoned, 0), ["n"], n_clusters=4, spatial_weight=0)
