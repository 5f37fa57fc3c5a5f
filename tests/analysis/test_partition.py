import dataclasses

import numpy as np
import pandas as pd
import pytest
from geopandas.testing import assert_geodataframe_equal
from layouts import grid

import geosom_gis as gg


def test_the_frame_is_the_input_plus_two_columns():
    gdf = grid(3, 3, Region="mine", NEURON=5).to_crs(4326).rename_geometry("shape")
    frame = gg.regionalize(gdf, ["a"], n_regions=2).to_frame()
    assert list(frame)[-2:] == ["region_1", "neuron_1"]
    assert_geodataframe_equal(frame[list(gdf)], gdf)


def test_a_result_is_read_only():
    gdf = grid(3, 3)
    result = gg.cluster(gdf, ["a"], n_clusters=2)
    before = repr(result), result.to_frame(), result.regions
    for table in (
        gdf,
        result.labels,
        result.regions,
        result.moran,
        result.scores,
        result.residuals,
    ):
        table.iloc[0] = table.iloc[-1]
    result.notices.append("x")
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.labels = None
    assert repr(result) == before[0]
    assert result.to_frame().equals(before[1])
    assert result.regions.equals(before[2])


def test_evaluate_takes_a_name_a_series_or_an_array():
    gdf = grid(2, 3, zone=list("bbaacc")).set_axis(["10", "2", "1", "7", "5", "3"])
    for labels in (
        "zone",
        gdf.zone[::-1],
        gdf.zone.to_numpy(),
        gdf.zone.astype(pd.CategoricalDtype(list("abcd"))),
    ):
        result = gg.evaluate(gdf, ["a"], labels)
        assert result.labels.to_dict() == gdf.zone.to_dict()
        assert result.regions.index.tolist() == ["a", "b", "c"]
        assert result.som is None


def test_null_labels_are_left_out():
    gdf = grid(3, 3)
    result = gg.evaluate(gdf, ["a"], [7, 7, 7, -1, -1, -1, None, None, None], scaling=None)
    rest = gg.evaluate(gdf[:6], ["a"], [7, 7, 7, -1, -1, -1], scaling=None)
    assert result.scores.to_dict() == pytest.approx(rest.scores.to_dict())
    assert result.labels.isna().sum() == 3


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "one value per row"),
        ("zone", "no column"),
        (pd.Series(0, range(1, 5)), "lacks 0"),
        ([np.nan] * 4, "null"),
    ],
)
def test_labels_that_do_not_fit_are_refused(labels, message):
    with pytest.raises(gg.GeoSOMError, match=message):
        gg.evaluate(grid(2, 2), ["a"], labels)


def test_the_summary_shows_both_fits(georgia_regions):
    scores = georgia_regions.scores
    assert f"{scores.r2:.3f} | {scores.r2_location:.3f}" in repr(georgia_regions)


def test_the_card_keeps_users_text_as_text():
    gdf = grid(3, 3, **{"<script>": range(9), "<b>": 1})
    card = gg.regionalize(gdf, ["<script>", "<b>"], n_regions=2)._repr_html_()
    assert "<script>" not in card
    assert "<b>" not in card
    assert "&lt;script&gt;" in card
