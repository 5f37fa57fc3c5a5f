from pathlib import Path

import geopandas as gpd
import pytest
from geopandas.testing import assert_geodataframe_equal
from layouts import count_pieces
from libpysal.graph import Graph

import geosom_gis as gg


def test_georgia_lies_in_georgia_and_is_the_file_in_data(georgia):
    assert georgia.to_crs(4326).total_bounds == pytest.approx(
        [-85.6, 30.36, -80.85, 35.0], abs=0.05
    )
    assert georgia.TotPop90.sum() == 6_478_216
    assert_geodataframe_equal(
        gpd.read_file(Path(__file__).parents[2] / "data" / "georgia.gpkg"), georgia
    )


@pytest.mark.parametrize(
    "make", [gg.datasets.squareville, gg.datasets.four_corners, gg.datasets.planted]
)
def test_generators_are_seeded(make):
    assert make(random_state=1).equals(make(random_state=1))
    assert not make(random_state=1).equals(make(random_state=2))


@pytest.mark.parametrize(("n_areas", "n_regions"), [(1, 1), (7, 7), (50, 3), (1003, 60)])
def test_planted_regions_are_connected(n_areas, n_regions):
    gdf = gg.datasets.planted(n_areas, n_regions)
    assert len(gdf) == n_areas
    assert (
        count_pieces(Graph.build_contiguity(gdf), gdf.planted) == gdf.planted.nunique() == n_regions
    )


def test_the_four_corners_stand_out():
    points = gg.datasets.four_corners()
    corners = [points.cx[x : x + 5, y : y + 5].L for x in (0, 15) for y in (0, 10)]
    assert [int(corner.mean()) for corner in corners] == [90, 10, 10, 90]
    assert points.cx[5:15, :].L.std() > 25
