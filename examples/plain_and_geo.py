"""What geography adds: a plain SOM beside a GeoSOM, on Squareville, Four Corners and Portugal.

    python examples/plain_and_geo.py [PORTUGAL]

PORTUGAL has the 278 mainland municipalities with the indicators of the 2011 census that the R
package geosom carries as `project3`. Without it, only the two made-up places are run.
"""

import sys

import geopandas as gpd
import matplotlib.pyplot as plt

import geosom_gis as gg

studies = {
    "Squareville": (gg.datasets.squareville(), ["S"], (4, 5), 3),
    "Four Corners": (gg.datasets.four_corners(), ["L"], (4, 5), 12),
}
if sys.argv[1:]:
    portugal = gpd.read_file(sys.argv[1])
    indicators = portugal.loc[:, "Abanesc":"tcrmiltot"].columns
    studies["Portugal"] = (portugal, indicators, (10, 6), 12)

figure, axes = plt.subplots(2, len(studies), figsize=(4 * len(studies), 8), layout="constrained")
results = {}
for column, (name, (areas, columns, shape, count)) in enumerate(studies.items()):
    for row, (kind, weight) in enumerate({"SOM": 0, "GeoSOM": 1}.items()):
        result = results[name, kind] = gg.cluster(
            areas, columns, n_clusters=count, spatial_weight=weight, som=gg.GeoSOM(shape=shape)
        )
        scores = result.scores
        print(f"{name}, {kind}: R2 {scores['r2']:.2f}, {scores['n_pieces']:.0f} pieces")
        ax = axes[row, column]
        result.to_frame().plot("cluster", cmap="Paired", markersize=8e3 / len(areas) + 4, ax=ax)
        ax.set_title(f"{name}: {kind}")
        ax.set_axis_off()
figure.savefig("plain_and_geo.png", dpi=110)
