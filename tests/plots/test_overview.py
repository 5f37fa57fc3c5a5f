import numpy as np
import pytest
import shapely
from layouts import frame, grid, squares
from matplotlib.colors import to_hex

import geosom_gis as gg
from geosom_gis.plots.palette import oklab


class Picture:
    def __init__(self, result):
        figure = result.plot()
        figure.set_dpi(200)
        figure.canvas.draw()
        self.pixels = np.asarray(figure.canvas.buffer_rgba())[::-1] / 255
        self.axes = {ax.get_title("left"): ax for ax in figure.axes}

    def colors(self, title, points):
        x, y = self.axes[title].transData.transform(points).astype(int).T
        return np.array([to_hex(pixel) for pixel in self.pixels[y, x]])


@pytest.mark.parametrize("count", [5, 200])
def test_neighbouring_regions_never_look_alike(count):
    gdf = gg.datasets.planted(1600, count)
    result = gg.evaluate(gdf, ["x0"], "planted")
    picture = Picture(result)
    colors = picture.colors(f"{count} regions of 1,600 areas", gdf.centroid.get_coordinates())
    color = gdf.assign(color=colors).groupby("planted").color.agg(lambda some: some.mode()[0])
    one, other = gdf.planted.to_numpy()[np.array(result.neighbors.sparse.nonzero())]
    lab = oklab(color)
    assert np.linalg.norm(lab[one] - lab[other], axis=1)[one != other].min() > 0.1
    assert "U-matrix" not in picture.axes


def test_neurons_have_the_colours_of_their_areas():
    town = gg.datasets.squareville()
    result = gg.cluster(town, ["S"], n_clusters=3)
    picture = Picture(result)
    on_map = picture.colors("3 clusters of 100 areas", town.get_coordinates())
    on_lattice = picture.colors("U-matrix", result.som.lattice_.positions[result.som.labels_])
    assert on_map.tolist() == on_lattice.tolist()
    assert len(set(on_map)) == 3


def test_far_islands_move_into_an_inset():
    gdf = frame([*squares(10, 10), *squares(2, 2, origin=(490_000, 5e6))])
    ax = Picture(gg.regionalize(gdf, ["a"], n_regions=3)).axes["3 regions of 104 areas"]
    assert np.ptp(ax.get_xlim()) < 1100


def test_users_text_is_not_a_formula():
    gdf = grid(3, 3, **{r"$\oops$": range(9)})
    picture = Picture(gg.evaluate(gdf, [r"$\oops$"], [r"$\no$"] * 4 + ["_b"] * 5))
    assert len(picture.axes["2 regions of 9 areas"].get_legend().get_texts()) == 2


@pytest.mark.parametrize("shapes", [squares(1, 1), shapely.points([[0, 0], [0, 9], [0, 20]])])
def test_degenerate_layers_still_draw(shapes):
    assert "Compactness" in Picture(gg.regionalize(frame(shapes), n_regions=1)).axes


@pytest.mark.parametrize("west", [-180, 0])
def test_a_world_map_is_not_smeared(west):
    world = frame(squares(6, 12, 30, (west, -90)), 4326)
    picture = Picture(gg.evaluate(world, ["a"], np.arange(72) % 12 // 4))
    equator = np.column_stack([np.arange(-11, 12, 2) * 1.43e6, np.full(12, 1.5e6)])
    colors = picture.colors("3 regions of 72 areas", equator).reshape(3, 4)
    assert [len(set(row)) for row in colors] == [1, 1, 1]
    assert len(set(colors.ravel())) == 3
