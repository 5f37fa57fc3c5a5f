import esda
import numpy as np
import pytest
import shapely
from layouts import CENSUS, frame, grid, squares
from libpysal.graph import Graph
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import shortest_path
from sklearn import metrics, preprocessing

import geosom_gis as gg


def esda_moran(values, graph):
    return esda.Moran(np.asarray(values), graph, permutations=0).I


def test_fit_scores_equal_scikit_learns(georgia, georgia_regions):
    scaled, labels = georgia[CENSUS].apply(preprocessing.scale), georgia_regions.labels
    means = scaled.groupby(labels).transform("mean")
    xy = georgia.centroid.get_coordinates()
    expected = {
        "r2": metrics.r2_score(scaled, means),
        "r2_location": metrics.r2_score(
            xy, xy.groupby(labels).transform("mean"), multioutput="variance_weighted"
        ),
        "calinski_harabasz": metrics.calinski_harabasz_score(scaled, labels),
        "silhouette": metrics.silhouette_score(scaled, labels),
    }
    assert georgia_regions.scores[list(expected)].to_dict() == pytest.approx(expected)
    assert_allclose(georgia_regions.residuals, scaled - means, atol=1e-12)


def test_the_sampled_silhouette_is_near_the_whole():
    gdf = gg.datasets.planted(9000, 6)
    whole = metrics.silhouette_score(preprocessing.scale(gdf[["x0", "x1"]]), gdf.planted)
    assert gg.evaluate(gdf, ["x0", "x1"], "planted").scores["silhouette"] == pytest.approx(
        whole, abs=0.01
    )


def test_morans_i_equals_esdas(georgia, georgia_regions):
    graph, moran = Graph.build_contiguity(georgia), georgia_regions.moran
    assert_allclose(moran.I_raw, [esda_moran(georgia[name], graph) for name in CENSUS])
    assert_allclose(
        moran.I_residual, [esda_moran(georgia_regions.residuals[name], graph) for name in CENSUS]
    )


def test_blanks_and_islands_are_left_out_of_morans_i():
    gdf = frame([*squares(4, 4), *squares(1, 1, origin=(509_000, 5e6))])
    gdf.loc[16, "a"], gdf.loc[5, "a"] = 1e3, np.nan
    result = gg.evaluate(gdf, ["a", "b"], [0] * 17, islands="separate")
    for name, rest in [("a", gdf.drop([5, 16])), ("b", gdf.drop(16))]:
        assert result.moran.I_raw[name] == pytest.approx(
            esda_moran(rest[name], Graph.build_contiguity(rest))
        )
    assert any("leaves out up to 1 area" in notice for notice in result.notices)


@pytest.mark.parametrize("side", [2, 6])
def test_on_noise_one_p_value_in_twenty_is_under_five_percent(side):
    noise = np.random.default_rng(side).normal(size=(1000, 144))
    gdf = grid(12, 12, **{f"n{at}": column for at, column in enumerate(noise)})
    row, col = np.divmod(np.arange(144), 12)
    p = gg.evaluate(
        gdf, list(gdf.filter(regex=r"n\d")), row // side * 12 + col // side
    ).moran.p_residual
    assert 0.03 < (p < 0.05).mean() < 0.07
    assert p.mean() == pytest.approx(0.5, abs=0.03)


def test_the_p_value_is_the_upper_tail():
    row, col = np.divmod(np.arange(64), 8)
    moran = gg.evaluate(
        grid(8, 8, slope=row, chess=(row + col) % 2), ["slope", "chess"], col // 4
    ).moran
    assert moran.p_residual.tolist() == [0.001, 1.0]


def test_no_residuals_is_undefined_with_a_reason():
    result = gg.evaluate(grid(4, 4, step=[0.1] * 8 + [0.7] * 8), ["step"], "step")
    assert result.moran.loc["step"].isna().tolist() == [False, True, True]
    assert np.isnan(result.scores["calinski_harabasz"])
    assert "Moran's I of 'step' is undefined: it leaves no residuals." in result.notices


def test_without_neighbours_everything_is_undefined():
    result = gg.evaluate(
        frame(shapely.buffer(squares(3, 3), -20)), ["a"], [0] * 9, islands="separate"
    )
    assert result.moran.isna().all(axis=None)
    assert "undefined" in repr(result)


def test_contiguity_by_hand():
    result = gg.evaluate(grid(3, 3), ["a"], list("xxyxyyyxx"))
    assert result.regions.n_pieces.tolist() == [2, 2]
    assert result.regions.main_share.tolist() == [3 / 5, 3 / 4]
    assert result.regions.join_ratio.tolist() == [6 / 13, 4 / 11]
    assert result.regions.diameter.isna().all()
    assert result.scores[["cut_edges", "n_pieces"]].tolist() == [7, 4]


@pytest.mark.parametrize("count", [1, 3, 20])
def test_diameters_equal_all_shortest_paths(georgia, count):
    result = gg.regionalize(georgia, CENSUS, n_regions=count, spatial_weight=0)
    graph = result.neighbors.sparse.toarray()
    members = [np.flatnonzero(result.labels == label) for label in range(count)]
    assert result.regions.diameter.tolist() == [
        shortest_path(graph[some][:, some].copy()).max() for some in members
    ]
