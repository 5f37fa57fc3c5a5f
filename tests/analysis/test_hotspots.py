import numpy as np
import pytest
from layouts import grid
from pandas.testing import assert_frame_equal

import geosom_gis as gg


@pytest.mark.parametrize("residuals", [True, False])
def test_about_one_p_value_in_twenty_is_small_on_noise(residuals):
    table = gg.evaluate(grid(30, 30), ["a"], np.arange(900) // 180).lisa("a", residuals=residuals)
    assert 0.025 < (table["p"] <= 0.05).mean() < 0.08
    assert set(table["kind"]) == {"not significant"}


def test_a_planted_hot_spot_is_found_in_any_row_order():
    gdf, (row, col) = grid(20, 20), np.divmod(np.arange(400), 20)
    gdf["a"] += 6 * ((abs(row - 5) < 3) & (abs(col - 9) < 3))
    gdf.loc[0, "geometry"], gdf.loc[399, "a"] = None, np.nan

    def lisa(areas):
        return gg.evaluate(areas, ["a"], gdf.index.to_series() // 200).lisa("a")

    table = lisa(gdf)
    assert set(table["kind"][(abs(row - 5) < 2) & (abs(col - 9) < 2)]) == {"hot spot"}
    assert table.loc[[0, 399]].isna().all(axis=None)
    assert_frame_equal(lisa(gdf.sample(frac=1, random_state=0)).sort_index(), table)
