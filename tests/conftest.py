import os
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest
from layouts import CENSUS

import geosom_gis as gg

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture
def georgia():
    return gg.datasets.georgia()


@pytest.fixture(scope="session")
def georgia_regions():
    return gg.regionalize(gg.datasets.georgia(), CENSUS, n_regions=6)


@pytest.fixture(scope="session")
def reference():
    if "GEOSOM_REFERENCE_DATA" not in os.environ:
        pytest.skip("GEOSOM_REFERENCE_DATA does not name the folder of reference data")
    return Path(os.environ["GEOSOM_REFERENCE_DATA"])
