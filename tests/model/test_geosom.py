import numpy as np
import pytest
from layouts import CENSUS, grid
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
