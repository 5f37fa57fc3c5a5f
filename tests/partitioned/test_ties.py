"""Data on which the last digit of a sum would pick the axes, or the winners."""

import dask.array as da
import geopandas as gpd
import numpy as np
import pytest
import shapely
from layouts import in_parts
from numpy.testing import assert_array_equal

import geosom_gis as gg

LATTICES = [{}, {"shape": (6, 7), "neighborhood": "bubble"}]
OPTIONS = {
    "location": {},
    "checkerboard": {"columns": ["black"]},
    "stripes": {"columns": ["stripe"], "spatial_weight": 0},
    "category": {"columns": {"kind": ["kind"]}, "spatial_weight": 0},
    "tolerance": {"columns": ["grade"], "geo_tolerance": 2},
}


def board(side=21):
    rng, (row, col) = np.random.default_rng(0), np.divmod(np.arange(side**2), side)
    columns = {
        "black": (row + col) % 2,
        "stripe": row % 3 * 0.1,
        "kind": rng.choice(list("abc"), side**2),
        "grade": rng.integers(1, 6, side**2),
        "people": (1 + col % 2) * 0.7,
    }
    return gpd.GeoDataFrame(columns, geometry=shapely.box(col, row, col + 1, row + 1), crs=32631)


def with_outlier(value):
    rows = np.random.default_rng(0).normal(size=(1001, 17))
    rows[0] = value
    return rows


ARRAYS = {
    "outlier": with_outlier(1e6),
    "far outlier": with_outlier(1e9),
    "factorial": np.reshape(np.meshgrid(*[np.arange(5) * 0.1] * 4), (4, -1)).T,
    "line": np.outer(np.arange(501) * 0.1, [1, 2, 3]),
}


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("name", OPTIONS)
def test_a_grid_in_partitions_gives_the_very_same_map(name, lattice):
    gdf, options = board(), OPTIONS[name] | lattice
    som = gg.GeoSOM(**options).fit(in_parts(gdf.sample(frac=1, random_state=0), 0))
    assert_array_equal(som.codebook_, gg.GeoSOM(**options).fit(gdf).codebook_)


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("name", ARRAYS)
def test_rows_in_chunks_or_backwards_get_the_same_neurons(name, lattice):
    rows = ARRAYS[name]
    expected = gg.SOM(**lattice).fit(rows).labels_
    for other in rows[::-1], da.from_array(rows, (197, -1)):
        assert_array_equal(gg.SOM(**lattice).fit(other).predict(rows), expected)


@pytest.mark.parametrize("weight_by", [None, "people"])
@pytest.mark.parametrize("grouping", ["kmeans", "ward"])
def test_a_checkerboard_in_partitions_gives_the_same_clusters(grouping, weight_by):
    gdf, options = board(12), {"n_clusters": 4, "grouping": grouping, "weight_by": weight_by}
    found = gg.cluster(in_parts(gdf, 1), ["black"], **options).labels.compute()
    assert_array_equal(found, gg.cluster(gdf, ["black"], **options).labels)
