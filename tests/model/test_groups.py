import numpy as np
import pytest
from layouts import CENSUS
from maps import lattice_distances
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from sklearn import metrics
from sklearn.datasets import make_blobs

import geosom_gis as gg

METHODS = ["kmeans", "ward", "basins"]


@pytest.fixture(scope="module")
def blobs():
    rows, truth = make_blobs(600, centers=np.eye(4) * 12, random_state=0)
    return gg.SOM((10, 10)).fit(rows), rows, truth


@pytest.mark.parametrize("method", METHODS)
def test_groups_of_neurons_recover_planted_groups(blobs, method):
    som, _, truth = blobs
    assert metrics.adjusted_rand_score(truth, som.group(4, method)[som.labels_]) > 0.99


def test_ward_is_scipys(blobs):
    theirs = hierarchy.fcluster(hierarchy.ward(blobs[0].codebook_), 9, "maxclust")
    assert metrics.adjusted_rand_score(theirs, blobs[0].group(9, "ward")) == 1


def test_basins_are_connected_and_their_number_is_limited(blobs):
    groups = blobs[0].group(4, "basins")
    assert (
        connected_components(
            np.isclose(lattice_distances((10, 10)), 1) & (groups[:, None] == groups)
        )[0]
        == 4
    )
    with pytest.raises(gg.GeoSOMError, match="basins with rows"):
        blobs[0].group(50, "basins")


def test_scores_are_scikit_learns(blobs):
    som, rows, _ = blobs
    groups = som.group(3)
    scores, labels = som.scores(rows, groups), groups[som.labels_]
    assert scores["silhouette"] == pytest.approx(metrics.silhouette_score(rows, labels))
    within = sum(rows[labels == one].var(axis=0).sum() * (labels == one).sum() for one in range(3))
    assert scores["within_ss"] == pytest.approx(within)
    assert scores["quantization_error"] == pytest.approx(som.quantization_error(rows))


@pytest.mark.parametrize("method", METHODS)
def test_tiers_nest(georgia, method):
    result = gg.cluster(
        georgia, CENSUS, n_clusters=(5, 2), grouping=method, som=gg.GeoSOM(shape=(9, 9))
    )
    assert result.tiers.nunique().to_dict() == {2: 2, 5: 5}
    assert (result.tiers.groupby(5)[2].nunique() == 1).all()
    assert result.tiers.sort_values(5)[2].is_monotonic_increasing
    assert (
        result.to_frame()[["cluster_2", "cluster"]].to_numpy().tolist()
        == result.tiers.to_numpy().tolist()
    )


@pytest.mark.parametrize("method", METHODS)
def test_auto_finds_planted_clusters(method):
    gdf = gg.datasets.planted(900, 4, noise=0.15)
    labels = gg.cluster(gdf, ["x0", "x1", "x2"], spatial_weight=0, grouping=method).labels
    assert metrics.adjusted_rand_score(gdf["planted"], labels) > 0.95
