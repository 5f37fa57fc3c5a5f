from importlib.metadata import distribution
from itertools import combinations

import geopandas as gpd
import numpy as np
import pytest
import shapely
from layouts import as_one, frame, grid, neighbor_pairs, pairs_of, squares
from libpysal.graph import Graph
from libpysal.weights import W
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import ConvexHull

import geosom_gis as gg


def libpysal_pairs(gdf, rule):
    return pairs_of(Graph.build_contiguity(gdf, rook=rule == "rook"))


def bricks(size=1.0, gap=0.0):
    corners = [(col * 2 + row % 2, row) for row in range(6) for col in range(5)]
    return [
        shapely.box(x * size, y * size, (x + 2) * size - gap, (y + 1) * size - gap)
        for x, y in corners
    ]


@pytest.mark.parametrize("rule", ["rook", "queen"])
def test_clean_counties_have_libpysals_neighbours(georgia, rule):
    assert neighbor_pairs(georgia.assign(a=georgia.PctPov), rule) == libpysal_pairs(georgia, rule)


@pytest.mark.parametrize("rule", ["rook", "queen"])
@pytest.mark.parametrize("name", ["guerry.shp", "natregimes.shp"])
def test_clean_reference_files_have_libpysals_neighbours(reference, name, rule):
    gdf = frame((read := gpd.read_file(reference / "real" / name)).geometry, read.crs)
    assert neighbor_pairs(gdf, rule) == libpysal_pairs(gdf, rule)


@pytest.mark.parametrize("rule", ["rook", "queen"])
@pytest.mark.parametrize("grow", [-0.05, -1e-6, 1e-6, 0.05, 2.0])
def test_hairline_gaps_and_overlaps_change_nothing(grow, rule):
    assert neighbor_pairs(frame(squares(5, 6, grow=grow)), rule) == libpysal_pairs(grid(5, 6), rule)


@pytest.mark.parametrize(("size", "gap"), [(1, 0), (1, 0.001), (500, 0.001)])
def test_bricks_meet_across_t_junctions(size, gap):
    wall = np.array(bricks())
    touching = np.nonzero(np.triu(shapely.length(shapely.intersection(np.c_[wall], wall)) > 0, 1))
    assert neighbor_pairs(frame(bricks(size, gap))) == set(zip(*touching, strict=True))


def test_a_street_is_not_a_hairline():
    assert neighbor_pairs(frame(squares(3, 3, grow=-5)), "queen") == set()


def test_a_corner_on_an_edge_is_queen_only():
    gdf = frame([shapely.box(0, 0, 100, 100), shapely.Polygon([(50, 100), (90, 150), (10, 150)])])
    assert (neighbor_pairs(gdf), neighbor_pairs(gdf, "queen")) == (set(), {(0, 1)})


def test_duplicate_and_nested_areas_are_neighbours():
    cells = squares(3, 3)
    found = neighbor_pairs(frame([*cells, cells[4], cells[0].buffer(-30)]))
    assert found - libpysal_pairs(grid(3, 3), "rook") == {
        (1, 9),
        (3, 9),
        (4, 9),
        (5, 9),
        (7, 9),
        (0, 10),
    }


def test_an_area_within_another_meets_those_across_its_border():
    west, south, east, north = squares(1, 2)[0].bounds
    inner = shapely.box(west + 60, south + 20, east, north - 20)
    assert neighbor_pairs(frame([*squares(1, 2), inner])) == {(0, 1), (0, 2), (1, 2)}


def test_tokyo_is_one_piece_without_slivers():
    tokyo = gpd.read_file(
        str(distribution("libpysal").locate_file("libpysal/examples/tokyo/tokyomet262.shp"))
    )
    result = as_one(frame(tokyo.geometry, tokyo.crs), islands="raise", crs="planar")
    assert result.regions.is_valid.all()
    assert result.regions.ipq.item() == pytest.approx(0.096, abs=0.002)


@pytest.mark.parametrize("rule", ["rook", "queen"])
def test_a_grid_of_points_has_the_neighbours_of_its_cells(rule):
    assert neighbor_pairs(frame(shapely.centroid(squares(5, 7))), rule) == libpysal_pairs(
        grid(5, 7), rule
    )


def test_scattered_points_are_neighbours_where_their_cells_meet():
    points = shapely.points(np.random.default_rng(1).random((80, 2)) * 1000)
    box = shapely.multipoints(points).envelope
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points), ordered=True))
    inside = libpysal_pairs(frame(shapely.intersection(cells, box)), "rook")
    assert inside <= neighbor_pairs(frame(points)) <= libpysal_pairs(frame(cells), "rook")


def test_collinear_and_coincident_points():
    gdf = frame(shapely.points([[0, 0], [10, 10], [10, 10], [20, 20], [35, 35]]))
    assert neighbor_pairs(gdf) == {(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4)}


def test_a_crowd_in_one_place_takes_linear_space():
    result = as_one(frame(shapely.points(np.zeros((3000, 2)))), islands="raise")
    assert len(pairs_of(result.neighbors)) < 10 * 3000


@pytest.mark.parametrize("seed", range(3))
def test_links_span_the_shortest_gaps(seed):
    rng = np.random.default_rng(seed)
    places = rng.choice(400, 25, replace=False)
    shapes = np.array([cell.buffer(-rng.uniform(5, 40)) for cell in squares(20, 20)[places]])
    gaps = shapely.distance(np.c_[shapes], shapes)
    links = pairs_of(as_one(frame(shapes)).neighbors)
    assert len(links) == 24
    assert sum(gaps[link] for link in links) == pytest.approx(
        minimum_spanning_tree(gaps).sum(), rel=0.002
    )


def test_a_link_goes_to_the_nearest_outline_not_the_nearest_centroid():
    shapes = [
        shapely.box(0, 0, 5000, 100),
        shapely.box(0, 100, 50, 400),
        shapely.box(400, 150, 450, 200),
    ]
    assert pairs_of(as_one(frame(shapes)).neighbors) == {(0, 1), (0, 2)}


class TestACitySplitByWater:
    city = frame([*squares(4, 4), *squares(2, 2, origin=(501_000, 5_000_000))])

    def test_link(self):
        result = gg.regionalize(self.city, ["a"], n_regions=1)
        assert result.labels.tolist() == [0] * 20
        assert result.scores["linked_islands"] == 1
        assert any("Linked 1 detached piece" in notice for notice in result.notices)

    def test_separate(self):
        labels = gg.regionalize(self.city, ["a"], n_regions=3, islands="separate").labels
        assert labels.nunique() == 3
        assert not set(labels[:16]) & set(labels[16:])
        with pytest.raises(gg.GeoSOMError, match="2 detached pieces"):
            gg.regionalize(self.city, ["a"], n_regions=1, islands="separate")

    def test_raise(self):
        with pytest.raises(gg.GeoSOMError, match=r"4 areas \(16, 17, 18, 19\)"):
            gg.regionalize(self.city, ["a"], n_regions=2, islands="raise")


@pytest.mark.parametrize("as_w", [False, True])
def test_a_users_graph_is_matched_by_index(as_w):
    gdf = grid(4, 4).set_axis([f"id{n}" for n in range(16)])
    graph = Graph.build_contiguity(gdf.sample(frac=1, random_state=0), rook=False)
    used = as_one(gdf, neighbors=graph.to_W() if as_w else graph).neighbors
    assert pairs_of(used) == libpysal_pairs(gdf, "queen")
    assert used.unique_ids.tolist() == gdf.index.tolist()
    with pytest.raises(gg.GeoSOMError, match="not in the index: 'id15'"):
        as_one(gdf[:15], neighbors=graph)


def test_a_users_unsorted_weights_keep_their_island_and_their_values():
    gdf = grid(1, 4).set_axis(["10", "2", "1", "7"])
    given = W({"2": ["10", "1"], "7": [], "1": ["2"], "10": ["2"]}, silence_warnings=True)
    for weights in (given, Graph.from_W(given)):
        result = as_one(gdf, neighbors=weights, islands="separate")
        assert pairs_of(result.neighbors) == {(0, 1), (1, 2)}
        assert result.neighbors.isolates.tolist() == ["7"]
    assert (given.transform, given.weights["2"]) == ("O", [1, 1])


@pytest.mark.parametrize("n_points", [2, 400])
def test_points_on_the_globe_are_neighbours_on_their_hull(n_points):
    vectors = np.random.default_rng(0).normal(size=(n_points, 3))
    vectors = (
        vectors / np.linalg.norm(vectors, axis=1)[:, None]
        if n_points > 2
        else np.eye(3)[[0, 0]] * [[1], [-1]]
    )
    x, y, z = vectors.T
    found = neighbor_pairs(
        frame(shapely.points(np.degrees([np.arctan2(y, x), np.arcsin(z)]).T), 4326)
    )
    facets = np.sort(ConvexHull(vectors).simplices).tolist() if n_points > 2 else [[0, 1]]
    hull = {pair for facet in facets for pair in combinations(facet, 2)}
    assert found <= hull
    assert len(found) > 0.98 * len(hull)


def test_a_polygon_among_points_counts_as_a_point():
    points = shapely.centroid(cells := squares(4, 4))
    assert neighbor_pairs(frame([cells[0], *points[1:]])) == neighbor_pairs(frame(points))


def test_queen_links_areas_that_meet_where_two_holes_touch():
    inner = [shapely.box(1, 1, 2, 2), shapely.box(2, 2, 3, 3)]
    around = shapely.Polygon(shapely.box(0, 0, 4, 4).exterior, [one.exterior for one in inner])
    for turn in range(4):  # whichever vertex the rings start at
        rings = [np.roll(shapely.get_coordinates(one)[:4], turn, axis=0) for one in inner]
        gdf = gpd.GeoDataFrame({"a": [1, 2, 3]}, geometry=[around, *shapely.polygons(rings)])
        found = gg.evaluate(gdf, ["a"], [0, 1, 1], neighbors="queen", crs="planar").neighbors
        assert pairs_of(found) == libpysal_pairs(gdf, "queen")
