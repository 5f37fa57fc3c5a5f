import geopandas as gpd
import numpy as np
import pytest
import shapely
from layouts import frame, squares
from matplotlib.colors import to_rgba
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import geosom_gis as gg
from geosom_gis import plots
from geosom_gis.plots.palette import place_colors
from geosom_gis.plots.style import RULE
from geosom_gis.som.lattice import Lattice


@pytest.fixture(params=["polygons", "points", "polygons in degrees", "points in degrees"])
def fitted(request):
    random = np.random.default_rng(0)
    shapes = gpd.GeoSeries(squares(6, 6, 1000, (5e5, 5e6)), crs=32632)
    shapes = shapes.centroid if "points" in request.param else shapes
    gdf = gpd.GeoDataFrame({"a": random.normal(50, 9, 36)}, geometry=shapes)
    gdf = gdf.to_crs(4326 if "degrees" in request.param else 32632).sample(frac=1, random_state=0)
    gdf.loc[3, "a"], gdf.loc[8, "geometry"] = np.nan, None
    return gg.GeoSOM(["a"], shape=(3, 3)).fit(gdf), gdf


def projected(som, shapes):
    return shapes.to_crs(som.encoding_.surface.plane).centroid.get_coordinates().to_numpy()


def colors_at(ax, points):
    ax.figure.canvas.draw()
    x, y = ax.transData.transform(points).astype(int).T
    return np.asarray(ax.figure.canvas.buffer_rgba())[::-1][y, x] / 255


def test_areas_have_the_colour_of_their_neuron_in_the_key(fitted):
    som, gdf = fitted
    ground, key = plots.lattice_colors(som, gdf)
    located = gdf.drop(8)
    on_key = colors_at(key, som.lattice_.positions[som.predict(located)])
    assert_allclose(colors_at(ground, projected(som, located)), on_key, atol=0.005)


def test_the_plane_and_the_areas_share_one_scale(fitted):
    som, gdf = fitted
    plane, ground = plots.plane_on_map(som, gdf, "a")
    cells, known = plane.collections[0], gdf.drop([3, 8])
    assert_allclose(cells.get_array(), som.prototypes()["a"])
    assert_allclose(colors_at(ground, projected(som, known)), cells.to_rgba(known.a), atol=0.005)
    assert_allclose(colors_at(ground, projected(som, gdf.loc[[3]])), [to_rgba(RULE)], atol=0.005)


def test_neurons_are_at_their_places_whatever_the_frames_crs(fitted):
    som, gdf = fitted
    ax = plots.lattice_on_map(som, gdf.to_crs(3857))
    drawn, xy = {one.get_gid(): one for one in ax.collections}, projected(som, som.locations())
    assert_allclose(drawn["neurons"].get_offsets(), xy)
    assert_allclose(drawn["links"].get_segments(), xy[som.lattice_.pairs])
    assert shapely.contains_xy(shapely.box(*ax.viewLim.extents), *projected(som, gdf).T).all()


def test_links_do_not_cut_across_a_world_map():
    world = frame(squares(6, 12, 30, (-180, -90)), 4326)
    ax = plots.lattice_on_map(gg.GeoSOM(shape=(4, 6)).fit(world), world)
    links = next(one for one in ax.collections if one.get_gid() == "links").get_segments()
    assert shapely.length(shapely.linestrings(links)).max() < np.ptp(ax.get_xlim()) / 10


@pytest.mark.parametrize("toroidal", [False, True])
@pytest.mark.parametrize("shape", [(12, 16), (1, 30), (30, 1)])
def test_neighbouring_neurons_have_like_colours_and_no_two_the_same(shape, toroidal):
    lattice = Lattice(*shape, "hexagonal", toroidal)
    colors = place_colors(lattice)
    steps = np.linalg.norm(np.subtract(*colors[lattice.pairs.T]), axis=1)
    assert steps.max() < np.median(pdist(colors)) / 2
    assert pdist(colors).min() > 0.01
