import numpy as np
import pandas as pd
import pytest
from maps import distances, lattice_distances
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import geosom_gis as gg


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(700, 5)) * [1, 2, 3, 4, 5]


@pytest.mark.parametrize("blanks", [0, 0.2])
@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble"])
@pytest.mark.parametrize("topology", ["hexagonal", "rectangular"])
def test_training_is_the_textbook_batch_rule(rows, topology, neighborhood, blanks):
    rng = np.random.default_rng(1)
    codebook, weights = rows[:35].copy(), rng.random(len(rows))
    rows[:, 1:][rng.random((700, 4)) < blanks] = np.nan
    som = gg.SOM(
        (5, 7), epochs=3, radius=(4, 1), topology=topology, neighborhood=neighborhood, init=codebook
    )
    som.fit(rows, sample_weight=weights)

    steps = lattice_distances((5, 7), topology)
    for radius in (4, 2, 1):
        near = (
            np.exp(-(steps**2) / (2 * radius**2))
            if neighborhood == "gaussian"
            else steps < radius + 1e-6
        )
        pull = near[:, distances(rows, codebook).argmin(axis=1)] * weights
        codebook = (pull @ np.nan_to_num(rows)) / (pull @ ~np.isnan(rows))
    assert_allclose(som.codebook_, codebook, atol=1e-10)


@pytest.mark.parametrize(
    "distort",
    [
        lambda x: x,
        lambda x: x + 5e6,
        lambda x: x * [1, 1e7, 1, 1e-5, 1],
        lambda x: x * 1e-60,
        lambda x: x * 1e60,
        lambda x: x + 1e6 * (x[:, :1] > 0),
        lambda x: np.vstack([x, np.full(5, 1e30)]),
        lambda x: np.where(x > 4, np.nan, x),
    ],
    ids=["plain", "far", "mixed units", "tiny", "huge", "two far groups", "outlier", "blanks"],
)
def test_winners_are_those_of_a_float64_search(rows, distort):
    rows = distort(rows)
    som = gg.SOM((7, 9), epochs=4).fit(rows)
    squared = distances(rows, som.codebook_)
    assert_allclose(
        squared[np.arange(len(rows)), som.predict(rows)], squared.min(axis=1), rtol=1e-13
    )
    assert_allclose(som.transform(rows), np.sqrt(squared))
    assert som.quantization_error(rows) == pytest.approx(np.sqrt(squared.min(axis=1)).mean())


def test_a_tie_goes_to_the_lowest_neuron():
    som = gg.SOM((1, 3), epochs=0, init=np.array([[2.0], [0], [0]])).fit([[0], [1]])
    assert som.labels_.tolist() == [1, 0]


@pytest.mark.parametrize("shape", [(1, 1), (2, 2)])
def test_a_wholly_blank_row_has_no_neuron(rows, shape):
    rows[3] = np.nan
    som = gg.SOM(shape).fit(rows)
    assert som.labels_[3] == -1
    assert som.hits().sum() == len(rows) - 1
    assert np.isnan(som.transform(rows)[3]).all()


@pytest.mark.parametrize("topology", ["hexagonal", "rectangular"])
@pytest.mark.parametrize("shape", [(11, 7), (7, 11), (1, 5), (5, 1), (3, 2)])
def test_u_matrix_hits_and_topographic_error_by_brute_force(rows, shape, topology):
    som = gg.SOM(shape, topology=topology, epochs=5).fit(rows)
    adjacent = np.isclose(lattice_distances(shape, topology), 1)
    first, second = distances(rows, som.codebook_).argsort(axis=1).T[:2]
    gaps = cdist(som.codebook_, som.codebook_)
    assert som.topographic_error(rows) == pytest.approx(1 - adjacent[first, second].mean())
    assert_allclose(som.u_matrix().ravel(), (gaps * adjacent).sum(axis=1) / adjacent.sum(axis=1))
    assert_array_equal(som.hits().ravel(), np.bincount(first, minlength=len(gaps)))
    assert som.hits().shape == som.u_matrix().shape == shape


def test_weights_count_as_repeats(rows):
    repeats = np.random.default_rng(2).integers(0, 4, len(rows))
    weighted = gg.SOM((4, 4)).fit(rows, sample_weight=repeats)
    assert_allclose(weighted.codebook_, gg.SOM((4, 4)).fit(rows.repeat(repeats, axis=0)).codebook_)


def test_threads_make_no_difference():
    rows = np.random.default_rng(3).normal(size=(30_000, 4))
    one, three = (gg.SOM((6, 6), epochs=4, n_jobs=n).fit(rows).codebook_ for n in (1, 3))
    assert_array_equal(one, three)


def test_the_start_on_a_square_grid_runs_along_its_sides():
    rows = np.reshape(np.meshgrid(*[np.arange(9) * 0.1] * 2), (2, -1)).T
    start = gg.SOM((3, 3), topology="rectangular", epochs=0).fit(rows).codebook_.reshape(3, 3, 2)
    assert not np.ptp(start[..., 0], axis=0).any()
    assert not np.ptp(start[..., 1], axis=1).any()


def test_the_start_finds_a_second_axis_that_the_first_dwarfs():
    rows = np.random.default_rng(0).normal(size=(500, 3)) * [1, 3, 1]
    rows[0] = 1e9
    start = gg.SOM((2, 2), topology="rectangular", epochs=0).fit(rows).codebook_
    second = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)[2][1]
    across = start[2] - start[0]
    assert abs(across @ second) == pytest.approx(np.linalg.norm(across), rel=1e-6)
    assert 1 < np.linalg.norm(across) < 20


def test_the_linear_start_lies_on_the_principal_plane(rows):
    start = gg.SOM((4, 6), epochs=0).fit(rows).codebook_ - rows.mean(axis=0)
    minor_axes = np.linalg.svd(rows - rows.mean(axis=0))[2][2:]
    assert_allclose(start @ minor_axes.T, 0, atol=1e-9)
    assert np.linalg.matrix_rank(start, tol=1e-6) == 2


def test_the_random_start_is_seeded_rows(rows):
    starts = [gg.SOM((3, 3), epochs=0, init="random", random_state=n).fit(rows) for n in (1, 1, 2)]
    assert_array_equal(starts[0].codebook_, starts[1].codebook_)
    assert not np.array_equal(starts[0].codebook_, starts[2].codebook_)
    assert cdist(starts[0].codebook_, rows).min(axis=1).max() == 0


def test_a_frame_with_nullable_columns_equals_its_array(rows):
    rows[0, 0] = np.nan
    table = pd.DataFrame(rows, columns=list("abcde")).astype("Float64")
    som = gg.SOM((3, 3)).fit(table)
    assert_array_equal(som.codebook_, clone(som).fit(rows).codebook_)
    with pytest.raises(gg.GeoSOMError, match="feature names"):
        som.predict(table[list("edcba")])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": (0, 3)}, "shape"),
        ({"shape": 5}, "shape"),
        ({"shape": (9999, 9999)}, "at most"),
        ({"topology": "hex"}, "'hexagonal'"),
        ({"radius": -1}, "radius"),
        ({"epochs": 2.5}, "epochs"),
        ({"init": np.zeros((2, 2))}, "init"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_options_are_named(rows, options, message):
    with pytest.raises(gg.GeoSOMError, match=message):
        gg.SOM(**options).fit(rows)


def test_bad_rows_are_refused(rows):
    with pytest.raises(NotFittedError):
        gg.SOM().predict(rows)
    with pytest.raises(gg.GeoSOMError, match="4 features"):
        gg.SOM((2, 2)).fit(rows).predict(rows[:, :4])
    rows[7, 2] = np.inf
    with pytest.raises(gg.GeoSOMError, match="Column 2 holds inf in row 7"):
        gg.SOM().fit(rows)


@pytest.mark.parametrize("n_kinds", [5, 12])
def test_equally_common_categories_are_not_left_on_a_few_neurons(n_kinds):
    som = gg.SOM((8, 8)).fit(np.eye(n_kinds)[np.arange(600) % n_kinds])
    assert np.count_nonzero(som.hits()) >= 0.75 * n_kinds  # two may start on one neuron
