import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import robust_scale

import geosom_gis as gg

COLUMNS = ["PctPov", "PctBach"]


def test_scores_agreement_and_changes_with_a_blank_and_a_missing_shape():
    counties = gg.datasets.georgia()
    counties.loc[counties.index[0], "geometry"] = None
    counties.loc[counties.index[1], "PctPov"] = np.nan
    labels = gg.baselines(counties, COLUMNS, 3)
    found = gg.compare(counties, COLUMNS, labels | {"renamed": 9 - labels["ward"]})
    a, b = labels["ward"].dropna(), labels["kmeans"].dropna()
    assert len(a) == len(counties) - 1
    assert found.agreement.loc["ward", "kmeans"] == pytest.approx(adjusted_rand_score(a, b))
    assert (found.crosstab("ward", "kmeans").to_numpy() == pd.crosstab(a, b).to_numpy()).all()
    assert not found.changed("ward", "renamed").any()
    assert found.table.loc["ward", "r2"] == gg.evaluate(counties, COLUMNS, labels["ward"]).scores.r2


@pytest.mark.parametrize(
    ("method", "index", "quotients"),
    [
        ("ward", 260.895779, [0.019498, 0.020271, 0.027901, 0.042670, 0.060804]),
        ("ward_contiguous", 31.032053, [0.087802, 0.092131, 0.193330, 0.320167, 0.430195]),
        ("ward_knn", 46.003501, [0.113951, 0.157503, 0.292960, 0.398854, 0.430195]),
    ],
)
def test_cincinnati_gives_the_published_figures(reference, method, index, quotients):
    given = gpd.read_file(reference / "studies/cincinnati.shp"), ["BURGLARY", "ASSAULT", "THEFT"]
    blocks, crimes = given
    blocks[crimes] = robust_scale(blocks[crimes])
    options = {"scaling": None, "neighbors": "queen"}
    found = gg.compare(*given, gg.baselines(*given, 5, methods=[method], **options), **options)
    assert found.table.loc[method, "calinski_harabasz"] == pytest.approx(index, abs=1e-3)
    assert sorted(found.results[method].regions["ipq"]) == pytest.approx(quotients, rel=0.01)
