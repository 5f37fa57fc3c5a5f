import numpy as np
import pytest
from layouts import count_pieces, frame, grid, squares
from sklearn.metrics import adjusted_rand_score

import geosom_gis as gg

X = ["x0", "x1", "x2"]


@pytest.mark.parametrize("sample", [10_000, 150])
def test_plain_methods_find_planted_groups_also_from_a_sample(sample, monkeypatch, recwarn):
    monkeypatch.setattr("geosom_gis.studies.baselines._SAMPLE", sample)
    gdf = gg.datasets.planted(400, 3, noise=0.1)
    for labels in gg.baselines(gdf, X, 3, methods=["kmeans", "kmedoids", "ward", "som"]).values():
        assert adjusted_rand_score(gdf["planted"], labels) == 1
    assert sum("from a sample of 150" in str(one.message) for one in recwarn) == 2 * (sample < 400)


def test_islands_blanks_and_missing_shapes():
    gdf = frame([*squares(4, 4), *squares(2, 2, origin=(505_000, 5_000_000)), None])
    gdf.loc[3, "a"] = np.nan
    found = gg.baselines(gdf, ["a", "b"], 3)
    assert all(labels.isna().tolist() == [False] * 20 + [True] for labels in found.values())
    compared = gg.compare(gdf, ["a", "b"], found)
    assert compared.table.index.tolist() == list(found)
    result = compared.results["ward_contiguous"]
    assert count_pieces(result.neighbors, result.labels) == 3 + 1  # and the row without a shape


def test_more_groups_than_rows_are_refused():
    with pytest.raises(gg.GeoSOMError, match="4 distinct rows"):
        gg.baselines(grid(2, 2), ["a"], 5)
