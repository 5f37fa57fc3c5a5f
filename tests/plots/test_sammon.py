import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import geosom_gis as gg
from geosom_gis.som.sammon import project


def stress(points, places):
    wanted = pdist(points)
    return ((wanted - pdist(places)) ** 2 / wanted).sum() / wanted.sum()


def test_the_stress_is_sammons_and_well_below_that_of_pca():
    points = scale(load_wine().data)
    flat = project(points)
    assert flat.stress == pytest.approx(stress(points, flat.neurons))
    assert flat.stress < 0.6 * stress(points, PCA(2).fit_transform(points))


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("dimensions", [1, 2])
def test_a_flat_configuration_is_recovered(unit, dimensions):
    plane = np.random.default_rng(0).random((60, dimensions)) * unit
    points = plane @ ortho_group.rvs(5, random_state=0)[:dimensions] + 3 * unit
    flat = project(points[:20], points[20:])
    assert_allclose(pdist(np.vstack([flat.neurons, flat.rows])), pdist(plane), atol=1e-4 * unit)


def test_duplicates_share_a_place_and_near_ones_do_not_stall_the_descent():
    points = scale(load_wine().data)
    flat = project(np.vstack([points, points[:9], points[:9] + 1e-13]))
    assert_array_equal(flat.neurons[178:187], flat.neurons[:9])
    assert stress(points, flat.neurons[:178]) < 1.1 * project(points).stress
    assert_array_equal(project(np.ones((4, 3))).neurons, np.zeros((4, 2)))


def test_blanks_come_from_the_nearest_neuron():
    neurons = np.array([[0.0, 0], [10, 5], [0, 20]])
    flat = project(neurons, np.array([[np.nan, np.nan], [9, np.nan]]))
    assert flat.sample.tolist() == [1]
    expected = pdist(np.vstack([neurons, [9, 5]]))
    assert_allclose(pdist(np.vstack([flat.neurons, flat.rows])), expected, atol=1e-3)


def test_many_rows_are_sampled_by_seed():
    rows = np.random.default_rng(0).random((200_000, 2))
    first, again, other = (project(rows[:4], rows, seed) for seed in (1, 1, 2))
    assert_array_equal(first.rows, again.rows)
    assert len(set(first.sample)) == 1000
    assert set(first.sample) != set(other.sample)
    assert_allclose(pdist(first.rows), pdist(rows[first.sample]), atol=1e-4)


def test_a_huge_map_is_refused():
    with pytest.raises(gg.GeoSOMError, match="at most 5,000 neurons; the map has 6,000"):
        project(np.zeros((6000, 2)))
