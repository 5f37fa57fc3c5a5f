import geopandas as gpd
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2
from shapely import box

import geosom_gis as gg


@pytest.fixture
def frame():
    x, y = np.divmod(np.arange(64), 8)
    data = {"a": np.random.default_rng(0).normal(x), "n": y + 1, "pop": 50 + x, "zone": x // 3}
    return gpd.GeoDataFrame(data, geometry=box(x, y, x + 1, y + 1), crs=3857)


def test_profile_equals_a_groupby_and_is_exported(frame, tmp_path):
    frame.loc[3, "a"] = np.nan
    result, groups = gg.evaluate(frame, columns=["a"], labels="zone"), frame.groupby("zone")
    table = result.profile(totals="n", rates={"r": ("n", "pop")}, per=1)
    n, pop = groups["n"].sum(), groups["pop"].sum()
    assert_allclose(table["a"], groups["a"].mean())
    assert_allclose(table["n_total"], n)
    assert_allclose(table["r"], n / pop)
    assert_allclose(table["r_low"], chi2.ppf(0.025, 2 * n) / 2 / pop)
    assert_allclose(table["r_high"], chi2.ppf(0.975, 2 * n + 2) / 2 / pop)
    result.to_file(tmp_path / "o.gpkg", profile=table)
    assert gpd.read_file(tmp_path / "o.gpkg", layer="regions")["description"][0] == "low a"


@pytest.mark.parametrize("residuals", [True, False])
def test_lisa_equals_esda(frame, residuals):
    from esda import Moran_Local

    result = gg.evaluate(frame, columns=["a"], labels="zone")
    values = result.residuals["a"] if residuals else frame["a"]
    expected = Moran_Local(values, result.neighbors, permutations=0).Is
    assert_allclose(result.lisa("a", residuals=residuals)["I"], expected)
