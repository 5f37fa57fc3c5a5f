"""What the map's options cost in batch training, and how well `cluster` fits beside k-means."""

import geopandas as gpd
import numpy as np
import pandas as pd
from region_sets import areas, columns, peers, r2, z_scores
from sklearn.cluster import KMeans
from som_rows import autocorrelated_rows
from timing import side_by_side

import geosom_gis as gg

MAP = {"shape": (20, 20), "epochs": 10}


def costs():
    rows = autocorrelated_rows(200_000, 16).astype(float)
    gappy, flags = rows.copy(), np.hstack([rows[:, :16] > 0, rows[:, 16:]])
    gappy[:, :16][np.random.default_rng(0).random((len(rows), 16)) < 0.1] = np.nan
    places = gpd.points_from_xy(*rows[:, 16:].T * 1e4, crs=32631)
    points = gpd.GeoDataFrame(pd.DataFrame(rows[:, :16]), geometry=places)

    def layered(distance, values=rows):
        layers = {"a": gg.Layer(range(16), 1, distance), "b": gg.Layer([16, 17], 2)}
        return lambda: gg.SOM(columns=layers, **MAP).fit(values)

    def geo(tolerance):
        return lambda: gg.GeoSOM(range(16), geo_tolerance=tolerance, **MAP).fit(points)

    plain = {
        "plain": lambda: gg.SOM(**MAP).fit(rows),
        "10% blanks": lambda: gg.SOM(**MAP).fit(gappy),
    }
    plain |= {
        f"layers, {name}": layered(name) for name in ("sumofsquares", "euclidean", "manhattan")
    }
    plain |= {"layers, tanimoto": layered("tanimoto", flags)}
    plain |= {"layers, manhattan, blanks": layered("manhattan", gappy)}
    for contenders in plain, {f"GeoSOM, tolerance {k}": geo(k) for k in (None, 0, 2, 15)}:
        side_by_side(contenders, 1)
        seconds = {name: one[0] for name, one in side_by_side(contenders, 9).items()}
        for name, value in seconds.items():
            print(f"{name:<28}{value:.3f} s, {value / next(iter(seconds.values())):.2f} times")


def fits():
    for name, count in peers()[["case", "n_regions"]].drop_duplicates().itertuples(index=False):
        ours = gg.cluster(areas(name), columns(name), n_clusters=count, spatial_weight=0).labels
        theirs = KMeans(count, n_init=20, random_state=0).fit_predict(z_scores(name))
        print(f"{name}, {count} clusters: {r2(name, ours) / r2(name, theirs):.3f} of k-means' R2")


if __name__ == "__main__":
    costs()
    fits()
