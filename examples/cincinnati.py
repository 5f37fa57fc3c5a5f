"""Crime in 457 Cincinnati blocks: the usual clusterings, and our regions beside them.

Usage: python cincinnati.py cincinnati.shp

The data is the Cincinnati crime sample among the GeoDa Center's sample data sets.
"""

import sys

import geopandas as gpd
import matplotlib.pyplot as plt
from sklearn.preprocessing import robust_scale

import geosom_gis as gg

if len(sys.argv) != 2:
    sys.exit(__doc__)
blocks, crimes = gpd.read_file(sys.argv[1]), ["BURGLARY", "ASSAULT", "THEFT"]
# Where the quartiles coincide, scikit-learn divides by 1 and scaling="robust" by the standard
# deviation. The published figures come from scikit-learn.
blocks[crimes] = robust_scale(blocks[crimes])
options = {"scaling": None, "neighbors": "queen"}

ours = gg.regionalize(blocks, crimes, n_regions=5, **options)
others = gg.baselines(blocks, crimes, 5, **options)
comparison = gg.compare(blocks, crimes, {"ours": ours, **others}, **options)
print(comparison)
comparison.plot().savefig("cincinnati.png")

by_count = {
    n: gg.baselines(blocks, crimes, n, methods=["kmeans"], **options)["kmeans"]
    for n in range(2, 11)
}
curves = gg.compare(blocks, crimes, by_count, **options).table
figure, (elbow, silhouette) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
elbow.plot(1 - curves["r2"], "o-")
elbow.set(title="Elbow", xlabel="k-means clusters", ylabel="Share of variance within clusters")
silhouette.plot(curves["silhouette"], "o-")
silhouette.set(title="Silhouette", xlabel="k-means clusters")
figure.savefig("cincinnati_curves.png")
plt.close("all")
