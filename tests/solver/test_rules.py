import numpy as np
import pandas as pd
import pytest
from layouts import CENSUS, count_pieces, frame, grid, squares
from numpy.testing import assert_allclose
from pandas.testing import assert_series_equal
from zonings import assert_obeys

import geosom_gis as gg

PEOPLE = "TotPop90"


def solve(gdf, columns=("a", "b"), **rules):
    result = gg.regionalize(gdf, columns, effort="quick", **rules)
    assert_obeys(gdf, result.labels, result.neighbors, rules)
    return result


@pytest.fixture
def halves(georgia):
    x = georgia.centroid.x
    return georgia.assign(half=np.where(x < x.median(), "west", "east"))


def test_a_minimum_and_a_maximum_on_a_column_that_is_not_an_attribute():
    result = solve(grid(6, 6, n=1), n_regions=4, min_total={"n": 8}, max_total={"n": 10})
    assert list(result.residuals.columns) == ["a", "b"]
    assert result.regions["n"].tolist() == result.regions["n_areas"].tolist()


def test_a_total_that_equals_its_bound_but_for_rounding_holds():
    result = gg.regionalize(grid(4, 5, share=0.1), n_regions=2, min_total={"share": 1})
    assert result.regions["n_areas"].tolist() == [10, 10]


def test_blank_totals_count_as_zero():
    gdf = grid(4, 4, n=pd.array([None, -666666666, *[1] * 14]))
    result = gg.regionalize(gdf, ["a"], n_regions=2, min_total={"n": 7})
    assert result.regions["n"].tolist() == [7, 7]
    assert "Column 'n' is blank, and counts as 0, for 2 areas (0, 1)." in result.notices


@pytest.mark.parametrize("columns", [CENSUS, None])
def test_balance(georgia, columns):
    assert len(solve(georgia, columns, n_regions=5, balance={PEOPLE: 0.02}).regions) == 5


def test_no_columns_give_the_roundest_equal_zones():
    result = gg.regionalize(grid(8, 8, n=1), n_regions=4, balance={"n": 0})
    assert_allclose(result.regions["ipq"], np.pi / 4)


def test_max_tiles_a_large_grid_almost_fully():
    assert 580 <= solve(grid(60, 60), n_regions="max", min_areas=6).labels.nunique() <= 600


def test_every_count_up_to_the_most_is_found(georgia):
    rules = {"min_total": {PEOPLE: 150_000}}
    most = solve(georgia, CENSUS, n_regions="max", **rules).labels.nunique()
    assert solve(georgia, CENSUS, n_regions=most, **rules).labels.nunique() == most


@pytest.mark.parametrize("rules", [{"min_areas": 60}, {"max_total": {PEOPLE: 700_000}}])
def test_auto_chooses_a_count_that_the_rules_allow(georgia, rules):
    assert "Chose" in solve(georgia, CENSUS, **rules).notices[0]


def test_within_gives_regions_to_the_group_that_needs_them():
    gdf = grid(10, 8, state=np.repeat(["flat", "striped"], 40))
    gdf["a"] = np.r_[np.zeros(40), np.repeat([9, 1, 7, 3, 5], 8)]
    result = solve(gdf, ["a"], n_regions=6, within="state")
    assert result.regions["state"].value_counts().to_dict() == {"striped": 5, "flat": 1}


def test_within_meets_a_maximum_that_leaves_no_spare_region():
    gdf = grid(20, 6, n=1, state=np.repeat([0, 1, 2], [24, 36, 60]))
    result = solve(gdf, n_regions=10, within="state", max_total={"n": 12})
    assert result.regions["state"].value_counts(sort=False).sort_index().tolist() == [2, 3, 5]


def test_a_group_in_pieces_follows_the_islands_option():
    gdf = grid(1, 7, state=list("aabbbaa"))
    assert sorted(solve(gdf, n_regions=2, within="state").links.iloc[0]) == [1, 5]
    assert solve(gdf, n_regions=3, within="state", islands="separate").links.empty
    with pytest.raises(gg.GeoSOMError, match="outside the largest of their group: 2 areas"):
        solve(gdf, n_regions=3, within="state", islands="raise")


@pytest.fixture
def counties():
    sizes = [8, 2, 2, 8, 2, 8]
    return grid(15, 2, n=1, county=np.repeat(list("ABCDEF"), sizes))


def test_undersized_groups_are_refused_by_default(counties):
    with pytest.raises(gg.GeoSOMError, match=r"3 groups; 'B' with 2 areas \(8, 9\) has 2"):
        gg.regionalize(counties, n_regions="max", within="county", min_total={"n": 4})


def test_undersized_groups_are_flagged(counties):
    rules = {"within": "county", "min_total": {"n": 4}, "undersized": "flag"}
    regions = gg.regionalize(counties, n_regions="max", **rules).regions
    assert sorted(regions.loc[regions["undersized"], "county"]) == ["B", "C", "E"]
    assert regions.loc[~regions["undersized"], "n"].tolist() == [4] * 6


def test_undersized_groups_merge_across_the_fewest_borders(counties):
    rules = {"within": "county", "min_total": {"n": 4}, "undersized": "merge"}
    result = gg.regionalize(counties, n_regions="max", **rules)
    crossing = sorted(name for name in result.regions["county"] if "+" in name)
    assert crossing in (["B + C", "D + E"], ["B + C", "E + F"])
    assert result.regions["n"].min() >= 4
    assert any(all(name in notice for name in crossing) for notice in result.notices)


def test_merging_goes_further_when_few_regions_are_asked_for(counties):
    rules = {"within": "county", "min_areas": 4, "undersized": "merge"}
    labels = gg.regionalize(counties, n_regions=3, **rules).labels
    assert sorted(labels[[0, 12, 29]]) == [0, 1, 2]


@pytest.mark.parametrize(
    "form",
    [
        lambda gdf: "lake",
        lambda gdf: gdf["lake"].iloc[::-1],
        lambda gdf: gdf["lake"].to_numpy(),
        lambda gdf: gdf["lake"].astype(int).tolist(),
        lambda gdf: gdf.index[gdf["lake"]],
        lambda gdf: {7, 8},
    ],
)
def test_excluded_areas_might_as_well_be_absent(form):
    gdf = grid(5, 5, lake=np.isin(np.arange(25), [7, 8]))
    gdf.loc[gdf["lake"], "a"] = 1e6
    result = gg.regionalize(gdf, ["a"], n_regions=3, exclude=form(gdf))
    absent = gg.regionalize(gdf[~gdf["lake"]], ["a"], n_regions=3)
    assert result.labels.isna().tolist() == gdf["lake"].tolist()
    assert result.labels.dropna().tolist() == absent.labels.tolist()
    assert_series_equal(result.scores, absent.scores)


def test_areas_far_apart_share_a_connected_region():
    gdf = grid(
        9, 9, account=pd.Series({0: "x", 80: "x", 7: "y", 26: "y", 40: " ", 72: " "}, range(81))
    )
    result = gg.regionalize(gdf, ["a"], n_regions=6, together="account")
    assert result.labels[0] == result.labels[80]
    assert result.labels[7] == result.labels[26]
    assert count_pieces(result.neighbors, result.labels) == 6


@pytest.mark.parametrize(
    ("fixed", "labels"),
    [({0: 2, 1: 0, 30: 2}, [0, 1, 2]), ({0: "west", 1: "east"}, ["0", "east", "west"])],
)
def test_fixed_areas_get_their_labels(fixed, labels):
    assert solve(grid(6, 6), n_regions=3, fixed=fixed).regions.index.tolist() == labels


def test_a_bridge_replaces_the_automatic_link():
    gdf = frame(np.r_[squares(2, 2), squares(2, 2, origin=(501_000, 5_000_000))])
    gdf.index = list("abcdefgh")
    result = solve(gdf, n_regions=1, links=[("a", "h")], islands="raise")
    assert "h" in result.neighbors["a"]
    assert result.links.empty


def test_weight_by_gives_a_weighted_r2_and_fits_it_better(georgia):
    plain = gg.regionalize(georgia, CENSUS, n_regions=6)
    result = gg.regionalize(georgia, CENSUS, n_regions=6, weight_by=PEOPLE)
    scaled, weights = georgia[CENSUS] / georgia[CENSUS].std(), georgia[PEOPLE]

    def squares_about(labels):
        sums = scaled.mul(weights, axis=0).groupby(labels).transform("sum")
        means = sums.div(weights.groupby(labels).transform("sum"), axis=0)
        return ((scaled - means) ** 2).sum(axis=1) @ weights

    r2 = 1 - squares_about(result.labels) / squares_about(0 * result.labels)
    assert result.scores["r2"] == pytest.approx(r2)
    assert r2 > gg.evaluate(georgia, CENSUS, plain.labels, weight_by=PEOPLE).scores["r2"]
    by_hand = gg.GeoSOM(CENSUS).fit(georgia, sample_weight=weights)
    assert_allclose(result.som.codebook_, by_hand.codebook_, atol=1e-9)


@pytest.mark.parametrize("function", [gg.regionalize, gg.cluster])
def test_areas_without_weight_get_a_label_and_have_no_say(function):
    gdf = grid(4, 6, n=[0, *[1] * 23]).assign(a=[500, *[0] * 11, *[1] * 12])
    count = {"n_regions" if function is gg.regionalize else "n_clusters": 2}
    result = function(gdf, ["a"], weight_by="n", scaling=None, spatial_weight=0, **count)
    assert result.labels.notna().all()
    assert result.scores["r2"] == pytest.approx(1)


def test_start_keeps_the_names_and_lists_the_moves(halves):
    result = solve(halves, CENSUS, start="half")
    changed = halves["half"] != result.labels
    assert result.regions.index.tolist() == ["east", "west"]
    assert 0 < changed.mean() < 0.5
    assert result.moved.index.tolist() == halves.index[changed].tolist()
    assert (result.moved["start"] == halves["half"][changed]).all()
    assert result.scores["r2"] > gg.evaluate(halves, CENSUS, "half").scores["r2"]


def test_districts_that_cannot_be_improved_stay():
    gdf = grid(6, 6, district=np.repeat([30, 10, 20], 12))
    result = solve(gdf.assign(a=gdf["district"]), ["a"], start="district")
    assert result.labels.tolist() == gdf["district"].tolist()
    assert result.moved.empty


def test_start_with_strays_blanks_and_rules(halves):
    halves.loc[[3, 50], "half"] = None
    halves.loc[halves.centroid.x.idxmin(), "half"] = "east"
    result = solve(halves, CENSUS, start="half", balance={PEOPLE: 0.01})
    assert {3, 50} <= set(result.moved.index)
    assert (result.labels == halves["half"]).mean() > 0.5


def test_fixing_an_area_to_another_district_does_not_swap_their_names():
    gdf = grid(8, 8, district=np.repeat(["south", "north"], 32))
    result = solve(gdf.assign(a=np.repeat([0, 1], 32)), ["a"], start="district", fixed={8: "north"})
    assert len(result.moved) <= 4


def test_rules_give_the_same_labels_in_any_row_order(halves):
    rules = {"within": "half", "min_total": {PEOPLE: 400_000}, "fixed": {5: 3}, "n_regions": 7}
    shuffled = halves.sample(frac=1, random_state=1)
    labels = solve(shuffled, CENSUS, **rules).labels
    assert_series_equal(labels.sort_index(), solve(halves, CENSUS, **rules).labels)


def test_rules_give_the_same_labels_on_any_number_of_threads():
    gdf = grid(32, 32, n=np.arange(1024) % 7)
    one, two = (solve(gdf, n_regions="max", min_total={"n": 90}, n_jobs=n) for n in (1, 2))
    assert_series_equal(one.labels, two.labels)


def test_more_effort_fits_better():
    gdf = grid(15, 15)
    efforts = "quick", "normal", "thorough"
    r2 = [
        gg.regionalize(gdf, ["a", "b"], n_regions=9, spatial_weight=0, effort=one).scores["r2"]
        for one in efforts
    ]
    assert r2[0] < r2[1] <= r2[2]


@pytest.mark.parametrize("a", [[0, 0, 1], [0, 1, 1]])
def test_merging_respects_a_maximum(a):
    gdf = grid(1, 3, n=[100, 5, 50], county=list("ABC")).assign(a=a)
    rules = {"min_total": {"n": 40}, "max_total": {"n": 100}, "undersized": "merge"}
    result = gg.regionalize(gdf, ["a"], n_regions=2, within="county", **rules)
    assert sorted(result.regions["county"]) == ["A", "B + C"]


@pytest.mark.parametrize("n_regions", [3, "max"])
def test_merging_leaves_room_for_the_regions(n_regions):
    gdf = grid(1, 4, n=[40, 35, 10, 100], county=list("AABC")).assign(a=[0, 0, 1, 1])
    rules = {"min_total": {"n": 40}, "within": "county", "undersized": "merge"}
    assert len(gg.regionalize(gdf, ["a"], n_regions=n_regions, **rules).regions) == 3


@pytest.mark.parametrize("fixed", [{0: 0, 2: 0}, {0: 0, 12: 0}, {0: 0, 12: 1}, {0: 0, 2: 1}])
def test_merging_respects_fixed_areas(fixed):
    row, col = np.divmod(np.arange(36), 6)
    rules = {"within": row // 2 * 3 + col // 2, "min_areas": 7, "undersized": "merge"}
    labels = gg.regionalize(grid(6, 6), ["a"], n_regions="max", fixed=fixed, **rules).labels
    assert (labels[list(fixed)].to_dict(), labels.nunique()) == (fixed, 4)


def test_every_district_keeps_some_of_its_areas():
    row, col = np.divmod(np.arange(400), 20)
    gdf = grid(20, 20, district=row // 4 * 5 + col // 4)
    labels = solve(gdf, start="district", spatial_weight=0).labels
    assert labels[labels == gdf["district"]].nunique() == 25


def test_holding_districts_never_makes_a_request_impossible():
    gdf = grid(6, 6, district=np.repeat(list("ABC"), 12), half=np.arange(36) % 6 < 3)
    solve(gdf, start="district", within="half", fixed={17: "A"})
    result = solve(gdf, start="district", n_regions=2, fixed={12: "A", 30: "A"})
    assert any("no area stayed in" in notice for notice in result.notices)


@pytest.mark.parametrize("side", [(3, 4), (6, 6)])
def test_auto_finds_the_only_count_that_works(side):
    result = solve(grid(*side, n=10), min_total={"n": 21}, max_total={"n": 30})
    assert set(result.regions["n"]) == {30}


def test_labels_that_mix_numbers_and_text_become_text():
    labels = gg.regionalize(grid(4, 4), n_regions=3, fixed={0: 1, 1: "1", 15: "b"}).labels
    assert (labels[[0, 1, 15]].tolist(), labels.nunique()) == (["1", "1", "b"], 3)
