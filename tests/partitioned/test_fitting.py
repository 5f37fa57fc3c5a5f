import dask
import dask.array as da
import dask.dataframe as dd
import dask_geopandas
import numpy as np
import pandas as pd
import pytest
from layouts import in_parts, scattered
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import geosom_gis as gg
from geosom_gis.compiled.parts import Parts
from geosom_gis.model.moments import moments_of, quartiles_of

LAYERS = {"x": gg.Layer(["a", "b"], 2, "manhattan"), "y": ["kind"]}
OPTIONS = {
    "plain": {"columns": ["a", "b"]},
    "robust": {"columns": ["a", "n"], "scaling": "robust", "log": ["n"], "spatial_weight": 3},
    "minmax": {"columns": ["a", "b", "one"], "scaling": "minmax", "rates": {"a": "n"}},
    "layers": {"columns": LAYERS, "spatial_weight": 0},
    "tolerance": {"columns": ["a"], "geo_tolerance": 1},
    "location": {},
}


@pytest.mark.parametrize("crs", [32631, 4326])
@pytest.mark.parametrize("name", OPTIONS)
def test_a_partitioned_fit_is_the_one_in_memory(name, crs):
    gdf, seed = scattered(3000).to_crs(crs), len(name) + crs
    whole = gg.GeoSOM(epochs=8, **OPTIONS[name]).fit(gdf)
    data = in_parts(gdf.sample(frac=1, random_state=seed), seed)
    som = gg.GeoSOM(epochs=8, **OPTIONS[name]).fit(data)
    assert som.encoding_.surface == whole.encoding_.surface
    assert_frame_equal(som.prototypes(), whole.prototypes(), rtol=1e-6)
    assert_frame_equal(som.curve_, whole.curve_, rtol=1e-6)
    assert_array_equal(som.predict(data).compute().sort_index(), whole.labels_)
    assert_array_equal(som.hits(), whole.hits())
    assert_array_equal(som.hits(data), whole.hits())


@pytest.mark.parametrize("chunks", [(700, 2), ((0, 1, 1999, 0), 5)])
def test_a_dask_array_gives_the_same_map(chunks):
    rows = np.random.default_rng(0).normal(size=(2000, 5))
    rows[5:50, 1], rows[7] = np.nan, np.nan
    whole, data = gg.SOM(epochs=5).fit(rows), da.from_array(rows, chunks)
    som = gg.SOM(epochs=5).fit(data)
    assert_allclose(som.codebook_, whole.codebook_, atol=1e-9)
    assert_array_equal(som.predict(data).compute(), whole.labels_)


@pytest.mark.parametrize("columns", [None, {"x": ["a"], "y": ["kind"]}])
def test_a_dask_table_gives_the_same_map(columns):
    table = pd.DataFrame(scattered(500)[["a", "kind"] if columns else ["a", "b"]])
    som = gg.SOM((3, 4), columns=columns).fit(dd.from_pandas(table, npartitions=3))
    assert_frame_equal(som.prototypes(), gg.SOM((3, 4), columns=columns).fit(table).prototypes())


@pytest.mark.parametrize("seed", range(20))
def test_moments_and_quartiles_over_parts_equal_numpys(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 6000))
    values = np.column_stack([rng.lognormal(0, 3, n), rng.integers(0, 3, n), np.arange(n) + 1e9])
    values[1:][rng.random((n - 1, 3)) < 0.2] = np.nan
    parts = Parts(np.split(values, np.sort(rng.integers(0, n, seed))))
    found = moments_of(parts)
    assert_allclose(found.variance, np.nanvar(values, axis=0), rtol=1e-7)
    expected = np.nanquantile(values, [0.25, 0.5, 0.75], axis=0)
    assert_allclose(quartiles_of(parts, found.n), expected, rtol=1e-14)


def test_predicting_computes_nothing_until_asked():
    gdf = scattered(200)
    som, data = gg.GeoSOM(["a"]).fit(gdf), dask_geopandas.from_geopandas(gdf, npartitions=2)
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it was computed")):
        lazy = som.predict(data)
    expected = som.labels_
    som.set_params(shape=(2, 2)).fit(gdf)
    assert_array_equal(lazy.compute(), expected)


def test_a_map_of_partitions_is_saved_and_drawn(tmp_path):
    som = gg.GeoSOM(["a"], shape=(3, 3)).fit(in_parts(scattered(300), 0))
    back = gg.load(som.save(tmp_path / "map.geosom"))
    assert back.hits().sum() == 299
    assert_array_equal(back.group(3), som.group(3))
    assert gg.plots.hits(back).get_title("left")


@pytest.mark.parametrize(
    "call",
    [
        lambda data: gg.GeoSOM(["a"], training="online").fit(data),
        lambda data: gg.GeoSOM(["a"], init="random").fit(data),
        lambda data: gg.GeoSOM(["a"], n_init=2).fit(data),
        lambda data: gg.GeoSOM(LAYERS, hierarchical=True).fit(data),
        lambda data: gg.GeoSOM(["a"]).fit(data, sample_weight=np.ones(99)),
        lambda data: gg.GeoSOM(["a"]).partial_fit(data),
        lambda data: gg.GeoSOM(["a"]).fit(data).transform(data),
        lambda data: gg.SOM((2, 2)).fit(np.eye(3)).errors(da.ones((9, 3))),
        lambda data: gg.evaluate(data, ["a"], "zone"),
        lambda data: gg.regionalize(data, ["a"], within="zone", balance={"n": 0.1}),
    ],
)
def test_nothing_gathers_the_rows_unasked(call):
    with pytest.raises(gg.GeoSOMError, match="needs all rows in memory"):
        call(in_parts(scattered(99), 0))
