from itertools import islice

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import geosom_gis as gg
from geosom_gis import sompak
from geosom_gis.sompak.maps import draws

ROWS = [[1, 3], [2, 1], [4, 4], [7, 1], [11, 5], [16, 9]]


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(40, 3)) * [5, 2, 0.5]


def test_the_generator():
    assert list(islice(draws(1), 5)) == [23, 529, 12167, 17705, 14011]


def test_the_test_vector():
    som = sompak.random_init(ROWS, shape=(2, 2), seed=123)
    start = [[2.29501, 8.88574], [11.0827, 4.68481], [10.5595, 7.302], [5.01733, 3.31641]]
    assert_allclose(som.codebook_, start, rtol=5e-6)
    som = sompak.train(som, ROWS, steps=30, alpha=0.5, radius=2, neighborhood="gaussian", seed=1)
    end = [[5.11212, 3.06215], [6.77918, 3.79838], [6.77921, 3.79971], [8.83722, 4.72593]]
    assert_allclose(som.codebook_, end, rtol=3e-6)


@pytest.mark.parametrize("topology", ["hexagonal", "rectangular"])
def test_inverse_rates_weights_fixed_points_and_masks(rows, topology):
    rows[3, 1] = rows[7] = np.nan
    fixed = np.where(np.arange(40)[:, None] % 9 == 0, [3, 1], -1)
    data = sompak.Data(rows, [()] * 40, np.arange(40) % 4 * 0.9, fixed)
    start = sompak.random_init(data, (3, 4), topology=topology)
    options = {"alpha_type": "inverse_t", "use_weights": True, "use_fixed": True}
    som = sompak.train(start, data, steps=100, alpha=0.4, radius=3, **options)

    codebook, places = start.codebook_.copy(), start.lattice_.positions
    for step, row in enumerate(np.resize(np.delete(np.arange(40), 7), 100)):
        gaps = np.nan_to_num(rows[row] - codebook)
        winner = 7 if row % 9 == 0 else (gaps**2).sum(axis=1).argmin()
        rate = 1 - (1 - 0.4 / (1 + step)) ** (int(data.weights[row]) or 1)
        near = cdist(places, places)[winner] <= 1 + 2 * (100 - step) / 100 + 1e-6
        codebook[near] += rate * gaps[near]
    assert_allclose(som.codebook_, codebook, atol=1e-4)


def test_the_linear_start_spans_the_main_axis(rows):
    grid = sompak.linear_init(rows, (3, 5)).codebook_.reshape(3, 5, 3)
    axis = np.linalg.svd(rows - rows.mean(axis=0))[2][0]
    assert_allclose(grid[1, 2], rows.mean(axis=0), atol=1e-12)
    assert abs((grid[1, 4] - grid[1, 2]) @ axis) == pytest.approx(2 * (rows @ axis).std(), rel=0.02)


def test_vfind_keeps_the_seed_that_is_best_on_the_test_data(rows):
    phases = {"steps": (50, 100), "alpha": (0.3, 0.05), "radius": (3, 1)}
    found = sompak.vfind(rows[:30], (3, 3), trials=5, test_data=rows[30:], **phases)
    assert found.errors.index.tolist() == [5, 4, 3, 2, 1]
    assert found.seed == found.errors.idxmin()
    som = sompak.random_init(rows[:30], (3, 3), seed=found.seed)
    for steps, alpha, radius in zip(*phases.values(), strict=True):
        som = sompak.train(som, rows[:30], steps=steps, alpha=alpha, radius=radius)
    assert_allclose(found.som.codebook_, som.codebook_, atol=1e-4)
    assert found.errors.min() == pytest.approx(som.quantization_error(rows[30:]), abs=1e-4)


def test_among_equal_counts_the_label_that_got_there_first_leads():
    som = gg.SOM.from_codebook([[0], [9], [50]], (1, 3))
    labelled = sompak.calibrate(som, [[0]] * 5 + [[9]], labels=list("abbacd"), max_labels=0)
    assert labelled.neuron_labels_ == [("b", "a", "c"), ("d",), ()]
    assert som.neuron_labels_ == [()] * 3


def test_the_rectangular_u_matrix():
    som = gg.SOM.from_codebook([[0], [1], [4], [9]], (2, 2), topology="rectangular")
    heights = np.array([[2.5, 1, 4.5], [4, 6 / 2**0.5, 8], [4.5, 5, 6.5]])
    assert_allclose(sompak.u_matrix(som), 1 - (heights - 1) / 7)


def test_snapshots_are_numbered_and_never_replace_files(rows, tmp_path):
    som, options = sompak.random_init(rows, (2, 2)), {"steps": 30, "alpha": 0.1, "radius": 1}
    options |= {"snapshot_path": tmp_path / "map.cod"}
    plain = sompak.train(som, rows, **options)
    assert_array_equal(
        sompak.train(som, rows, snapshot_every=10, **options).codebook_, plain.codebook_
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["map_00010.cod", "map_00020.cod"]
    with pytest.raises(gg.GeoSOMError, match="exists"):
        sompak.train(som, rows, snapshot_every=10, **options)


def test_tables_are_matched_by_name(rows):
    table, options = (
        pd.DataFrame(rows, columns=list("abc")),
        {"steps": 50, "alpha": 0.1, "radius": 2},
    )
    start = sompak.random_init(table, (2, 3))
    one, other = (sompak.train(start, data, **options) for data in (table, table[list("cab")]))
    pd.testing.assert_frame_equal(one.prototypes(), other.prototypes())
    assert list(one.prototypes()) == list("abc")
