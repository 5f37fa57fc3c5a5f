"""The World Happiness Report of 2015 on a 3 by 3 map, and what each training option does.

    python examples/happiness.py TABLE COUNTRIES

TABLE is the report's CSV file (worldhappiness.report). COUNTRIES has borders with a column `name`,
as Natural Earth's do (naturalearthdata.com).
"""

import sys

import geopandas as gpd
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.preprocessing import scale

import geosom_gis as gg

report = pd.read_csv(sys.argv[1], index_col="Country")
factors = report.loc[:, "Economy (GDP per Capita)":"Generosity"].apply(scale)

usual = {"training": "online", "init": "random", "epochs": 20}
trials = {
    "epochs": [1, 5, 20, 100],
    "learning_rate": [(0.01, 0.001), (0.1, 0.01), (0.5, 0.02), (0.9, 0.5)],
    "radius": [(0.3, 0.3), (1, 0.4), (2, 1)],
    "rate_decay": ["linear", "inverse", "exponential"],
    "radius_decay": ["linear", "inverse", "exponential"],
}
effects = pd.DataFrame(
    {
        (option, str(value)): gg.SOM((3, 3), **usual | {option: value}).fit(factors).scores(factors)
        for option, values in trials.items()
        for value in values
    }
).T[["quantization_error", "topographic_error"]]
print(effects.round(3))

som = gg.SOM((3, 3), **usual).fit(factors)
groups = som.group(3, "kmeans")
report["group"] = groups[som.labels_]
print(report.groupby("group")["Happiness Score"].agg(["size", "mean"]).round(2))

spellings = {
    "United States of America": "United States",
    "Dem. Rep. Congo": "Congo (Kinshasa)",
    "Central African Rep.": "Central African Republic",
}
world = gpd.read_file(sys.argv[2]).replace({"name": spellings}).join(report["group"], on="name")
print("Not on the map by that name:", ", ".join(report.index.difference(world["name"])))
figure, (left, right) = plt.subplots(
    1, 2, figsize=(13, 4.5), width_ratios=[1, 2], layout="constrained"
)
gg.plots.borders(som, groups, ax=gg.plots.codes(som, ax=left))
world.to_crs("EPSG:8857").astype({"group": "Int64"}).plot(
    "group",
    categorical=True,
    legend=True,
    missing_kwds={"color": "0.9", "label": "no data"},
    cmap="Dark2",
    ax=right,
)
right.set_axis_off()
figure.savefig("happiness.png", dpi=110)
