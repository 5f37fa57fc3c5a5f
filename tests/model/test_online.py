import numpy as np
import pytest
from maps import distances, lattice_distances, nearest, online
from numpy.testing import assert_allclose, assert_array_equal

import geosom_gis as gg

DONE = np.linspace(0, 1, 120)
FALLS = {
    "linear": lambda first, last: first + (last - first) * DONE,
    "exponential": lambda first, last: first * (last / first) ** DONE,
    "inverse": lambda first, last: 1 / (1 / first + (1 / last - 1 / first) * DONE),
}


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(60, 4))


def in_order(shape, start, **options):
    options = {"epochs": 2, "radius": (3, 0.6), "learning_rate": (0.6, 0.05)} | options
    return gg.SOM(shape, training="online", init=start, shuffle=False, **options)


@pytest.mark.parametrize("decay", FALLS)
@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble"])
@pytest.mark.parametrize(
    "lattice",
    [
        ((3, 5), "hexagonal", False),
        ((4, 19), "hexagonal", True),
        ((7, 8), "rectangular", True),
        ((1, 33), "rectangular", False),
        ((16, 1), "hexagonal", False),
    ],
)
def test_training_is_the_textbook_rule(rows, lattice, neighborhood, decay):
    gaps, (shape, topology, toroidal) = lattice_distances(*lattice), lattice
    start = np.random.default_rng(1).normal(size=(len(gaps), 4))
    rows[::7, 2] = np.nan
    options = {"topology": topology, "toroidal": toroidal, "neighborhood": neighborhood}
    som = in_order(shape, start, radius_decay=decay, rate_decay=decay, **options).fit(rows)
    schedule = FALLS[decay](3, 0.6), FALLS[decay](0.6, 0.05)
    assert_allclose(
        som.codebook_, online(rows, start, nearest, gaps, *schedule, neighborhood), atol=1e-5
    )


@pytest.mark.parametrize(("factor", "offset"), [(1, 5e8), (1e-40, 0), (1e40, 0)])
def test_the_values_size_and_offset_make_no_difference(rows, factor, offset):
    plain = in_order((3, 3), rows[:9]).fit(rows)
    moved = rows * factor + offset
    codebook = in_order((3, 3), moved[:9]).fit(moved).codebook_
    assert_allclose((codebook - offset) / factor, plain.codebook_, atol=1e-5)


def test_weights_change_the_rates(rows):
    weights = np.arange(60) % 3 * 50
    som = in_order((3, 3), rows[:9], epochs=1, radius=(1, 1), learning_rate=(0.2, 0.2))
    rates = 1 - 0.8 ** (weights / 75)
    expected = online(rows, rows[:9], nearest, lattice_distances((3, 3)), np.ones(60), rates)
    assert_allclose(som.fit(rows, sample_weight=weights).codebook_, expected, atol=1e-5)


@pytest.mark.parametrize("training", ["batch", "online"])
@pytest.mark.parametrize("ends", [(0, 4), (4, 0)])
def test_fixed_winners_orient_the_map(training, ends):
    rows = np.linspace(0, 1, 50)[:, None]
    fixed = np.repeat([ends[0], -1, ends[1]], [15, 20, 15])
    som = gg.SOM((1, 5), training=training, init="random").fit(rows, fixed=fixed)
    assert tuple(som.labels_[[0, -1]]) == ends


def test_masked_values_are_blanks(rows):
    mask = rows > 1.2
    blank = gg.SOM((3, 3)).fit(np.where(mask, np.nan, rows))
    assert_array_equal(gg.SOM((3, 3)).fit(np.ma.array(rows, mask=mask)).codebook_, blank.codebook_)


def test_phases_run_in_turn_and_the_callback_sees_each_epoch(rows):
    phases = [{"training": "batch", "epochs": 3}, {"radius": 1, "neighborhood": "bubble"}]
    seen = {}
    som = in_order((3, 3), rows[:9], phases=phases, callback=seen.__setitem__).fit(rows)
    first = gg.SOM((3, 3), init=rows[:9], epochs=3, radius=(3, 0.6)).fit(rows).codebook_
    assert list(seen) == som.curve_.index.tolist() == [1, 2, 3, 4, 5]
    assert_array_equal(seen[3], first)
    assert_array_equal(som.codebook_, in_order((3, 3), first, **phases[1]).fit(rows).codebook_)


def test_partial_fits_add_up_to_a_fit(rows):
    som = gg.SOM((3, 4), epochs=3)
    for _ in range(3):
        som.partial_fit(rows)
    assert_array_equal(
        som.codebook_, gg.SOM((3, 4), epochs=3, training="online").fit(rows).codebook_
    )
    before = som.quantization_error(rows + 1)
    assert som.partial_fit(rows + 1).quantization_error(rows + 1) < before


def test_partial_fit_keeps_a_geosoms_scale(georgia):
    som = gg.GeoSOM(["PctPov", "PctEld"], shape=(3, 3), epochs=2).partial_fit(georgia[::2])
    centre = som.encoding_.scaling.centre.copy()
    assert som.partial_fit(georgia[1::2]).hits().sum() == 79
    assert_array_equal(som.encoding_.scaling.centre, centre)


@pytest.mark.parametrize("training", ["batch", "online"])
def test_the_best_of_several_seeds_is_kept(rows, training):
    options = {"training": training, "init": "random", "epochs": 3}
    errors = [gg.SOM((3, 3), random_state=n, **options).fit(rows).score(rows) for n in range(5, 9)]
    assert gg.SOM((3, 3), random_state=5, n_init=4, **options).fit(rows).score(rows) == max(errors)


@pytest.mark.parametrize("options", [{}, {"training": "online", "learning_rate": (0, 0)}])
def test_the_curve_is_each_layers_error_before_the_epoch(rows, options):
    rows[::5, 1] = np.nan
    start, layers = np.nan_to_num(rows[:6]), {"a": [0, 1, 2], "b": [3]}
    som = gg.SOM((2, 3), columns=layers, init=start, epochs=1, **options).fit(rows)
    winners = distances(rows, start).argmin(axis=1)
    squares = np.nansum((rows - start[winners]) ** 2, axis=0) / 60
    assert_allclose(som.curve_.loc[1, ["a", "b"]], np.sqrt([squares[:3].sum(), squares[3]]), 1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learning_rate": 2}, "from 0 to 1"),
        ({"radius": lambda done: -1}, "Each value of radius"),
        ({"rate_decay": "slow"}, "'exponential'"),
        ({"phases": [{"shape": (2, 2)}]}, "A phase can set"),
        ({"shape": (3, 4), "toroidal": True}, "even number of rows"),
    ],
)
def test_bad_options_are_named(rows, options, message):
    with pytest.raises(gg.GeoSOMError, match=message):
        gg.SOM(training="online", **options).fit(rows)


@pytest.mark.parametrize("training", ["batch", "online"])
def test_wholly_blank_rows_make_no_difference(rows, training):
    padded = np.vstack([rows, np.full((99, 4), np.nan)])
    one, other = (gg.SOM(training=training).fit(values) for values in (rows, padded))
    assert_allclose(one.curve_, other.curve_, rtol=1e-5)


def test_an_imported_map_goes_on_from_the_end_of_the_schedule(rows):
    som = gg.SOM((4, 4)).fit(rows)
    imported = gg.SOM.from_codebook(som.codebook_, (4, 4))
    assert imported.partial_fit(rows).score(rows) == pytest.approx(som.score(rows), rel=0.02)
