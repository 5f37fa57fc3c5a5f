import pickle

import numpy as np
import pytest
from layouts import CENSUS
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import geosom_gis as gg


@parametrize_with_checks([gg.SOM(), gg.SOM((3, 4))])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline(georgia):
    search = GridSearchCV(
        make_pipeline(StandardScaler(), gg.SOM()), {"som__shape": [(1, 2), (5, 5)]}
    )
    assert search.fit(georgia[CENSUS]).best_params_ == {"som__shape": (5, 5)}


def test_a_geosom_in_a_grid_search_and_a_pipeline(georgia):
    search = GridSearchCV(gg.GeoSOM(CENSUS, shape=(4, 4)), {"geo_tolerance": [0, 3]}, cv=3)
    assert search.fit(georgia).best_params_ == {"geo_tolerance": 3}
    pipeline = make_pipeline(gg.GeoSOM(CENSUS, shape=(4, 4)), Ridge()).set_output(
        transform="pandas"
    )
    assert pipeline.fit(georgia, georgia.PctPov).score(georgia, georgia.PctPov) > 0.7


@pytest.mark.parametrize("kind", [gg.SOM, gg.GeoSOM])
def test_clones_and_pickles_give_the_same_neurons(georgia, kind):
    som = kind(columns={"a": gg.Layer(CENSUS[:2], 2), "b": CENSUS[2:]}, training="online").fit(
        georgia
    )
    assert_array_equal(clone(som).fit_predict(georgia), som.labels_)
    assert np.array_equal(pickle.loads(pickle.dumps(som)).predict(georgia), som.labels_)
