import numpy as np
import pytest
from layouts import CENSUS, grid
from maps import batch, distances, lattice_distances, lattice_steps, nearest, online
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

import geosom_gis as gg


@pytest.mark.parametrize("weight", [0.25, 1, 9])
def test_the_weight_is_the_layers_ratio_of_variances(georgia, weight):
    values = preprocessing.scale(georgia[CENSUS])
    xy = georgia.centroid.get_coordinates().to_numpy()
    xy = (xy - xy.mean(axis=0)) * np.sqrt(weight * len(CENSUS) / xy.var(axis=0).sum())
    som = gg.GeoSOM(CENSUS, spatial_weight=weight, shape=(4, 5)).fit(georgia)
    assert_allclose(som.codebook_, gg.SOM((4, 5)).fit(np.hstack([values, xy])).codebook_, atol=1e-5)


@pytest.mark.parametrize(
    ("scaling", "scale"),
    [
        ("standard", preprocessing.scale),
        ("robust", preprocessing.robust_scale),
        ("minmax", preprocessing.minmax_scale),
        ("variance", lambda x: preprocessing.scale(x, with_mean=False)),
        (None, np.asarray),
    ],
)
def test_at_weight_zero_it_is_a_plain_map_of_the_scaled_columns(georgia, scaling, scale):
    som = gg.GeoSOM(CENSUS, spatial_weight=0, scaling=scaling, shape=(3, 4)).fit(georgia)
    plain = gg.SOM((3, 4)).fit(scale(georgia[CENSUS]))
    assert_allclose(som.codebook_[:, :6], plain.codebook_, atol=1e-9)
    assert_array_equal(som.predict(georgia), plain.labels_)
    assert_allclose(som.transform(georgia), plain.transform(scale(georgia[CENSUS])), atol=1e-9)
    assert som.quantization_error(georgia) == pytest.approx(
        plain.quantization_error(scale(georgia[CENSUS]))
    )


def test_robust_scaling_falls_back_where_the_quartiles_coincide():
    gdf = grid(3, 4, rare=[0.0] * 11 + [5.0])
    residuals = gg.evaluate(gdf, ["rare"], [0] * 12, scaling="robust").residuals
    assert residuals["rare"].std(ddof=0) == pytest.approx(1)


def test_new_areas_are_put_on_the_fitted_scale(georgia):
    som = gg.GeoSOM(CENSUS).fit(georgia)
    some = georgia.sample(20, random_state=0)
    assert_array_equal(som.predict(some.to_crs(4326)), som.labels_[some.index])
    assert_array_equal(som.predict(some[:1]), som.labels_[some.index[:1]])


def test_prototypes_are_in_the_original_units(georgia):
    som = gg.GeoSOM(CENSUS, shape=(1, 1)).fit(georgia, sample_weight=georgia.TotPop90)
    assert_allclose(som.prototypes().loc[0], np.average(georgia[CENSUS], 0, georgia.TotPop90))


def test_more_weight_trades_attribute_error_for_geographic_error(georgia):
    maps = [gg.GeoSOM(CENSUS, spatial_weight=weight).fit(georgia) for weight in (0, 1, 16)]
    assert np.all(np.diff([som.geographic_error(georgia) for som in maps]) < 0)
    assert np.all(np.diff([som.quantization_error(georgia) for som in maps]) > 0)


def two_stage(steps, tolerance):
    def winners(rows, codebook):
        home = nearest(rows[:, -2:], codebook[:, -2:])
        gaps = np.where(steps[home] <= tolerance, distances(rows[:, :-2], codebook[:, :-2]), np.inf)
        return np.where(np.isnan(rows[:, :-2]).all(axis=1), home, gaps.argmin(axis=1))

    return winners


@pytest.mark.parametrize("tolerance", [0, 1, 2])
@pytest.mark.parametrize(
    "lattice",
    [((4, 7), "hexagonal", False), ((4, 7), "rectangular", False), ((4, 7), "hexagonal", True)],
)
def test_the_two_stage_winner_by_brute_force(georgia, lattice, tolerance):
    georgia.loc[[3, 40], CENSUS] = np.nan
    options = dict(zip(["shape", "topology", "toroidal"], lattice, strict=True))
    som = gg.GeoSOM(CENSUS, geo_tolerance=tolerance, radius=(1, 1), shuffle=False, **options)
    rows = som.fit(georgia).embed(georgia)
    start, gaps = np.nan_to_num(rows[50:78]), lattice_distances(*lattice)
    winners = two_stage(lattice_steps(*lattice), tolerance)
    som.set_params(init=start, epochs=2).fit(georgia)
    assert_allclose(som.codebook_, batch(rows, start, winners, gaps, [1, 1]))
    assert_array_equal(som.predict(georgia), winners(rows, som.codebook_))
    som.set_params(epochs=1, training="online", learning_rate=(0.1, 0.1)).fit(georgia)
    assert_allclose(
        som.codebook_, online(rows, start, winners, gaps, [1] * 159, [0.1] * 159), atol=1e-5
    )


def test_tolerance_runs_from_geography_alone_to_attributes_alone(georgia):
    def labels(columns, **options):
        return gg.GeoSOM(columns, shape=(4, 5), **options).fit(georgia).labels_

    assert_array_equal(labels(CENSUS, geo_tolerance=0), labels(None))
    assert_array_equal(labels(CENSUS, geo_tolerance=6), labels(CENSUS, spatial_weight=0))
    assert_array_equal(
        labels(CENSUS, geo_tolerance=1), labels(CENSUS, geo_tolerance=1, spatial_weight=9)
    )


def test_tolerance_works_through_cluster_and_regionalize():
    town, som = gg.datasets.squareville(), gg.GeoSOM(geo_tolerance=1)
    for result in (
        gg.cluster(town, "S", n_clusters=3, som=som),
        gg.regionalize(town, "S", n_regions=3, som=som),
    ):
        assert result.regions["n_areas"].tolist() == [40, 30, 30]
        assert result.som.geo_tolerance == 1


def test_coordinate_weight_leaves_the_coordinates_unscaled(georgia):
    xy = georgia.centroid.get_coordinates().to_numpy()
    plain = gg.SOM((5, 3)).fit(np.hstack([preprocessing.scale(georgia[CENSUS]), xy * 3e-10**0.5]))
    som = gg.GeoSOM(CENSUS, coordinate_weight=3e-10, crs="planar", shape=(5, 3)).fit(georgia)
    assert_array_equal(som.labels_, plain.labels_)
    assert_allclose(som.locations().get_coordinates(), plain.codebook_[:, -2:] / 3e-10**0.5, atol=1)


def test_neurons_have_places_in_the_datas_crs(georgia):
    degrees = gg.GeoSOM(shape=(1, 1)).fit(georgia.to_crs(4326)).locations()
    assert_allclose(
        degrees.to_crs(georgia.crs).get_coordinates(),
        [georgia.centroid.get_coordinates().mean()],
        atol=200,
    )


def test_a_failed_refit_leaves_the_map_as_it_was(georgia):
    som = gg.GeoSOM(CENSUS[:2]).fit(georgia)
    with pytest.raises(gg.GeoSOMError, match="epochs"):
        som.set_params(columns=CENSUS[2:4], epochs=-1).fit(georgia)
    assert_array_equal(som.predict(georgia), som.labels_)
