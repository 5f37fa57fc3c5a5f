"""The whole job on the mainland US tracts, against the usual script.

Needs GEOSOM_REFERENCE_DATA. Each contender runs in a process of its own, for its peak memory.
"""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import geopandas as gpd
import numpy as np
from timing import timed

COLUMNS = [
    "black",
    "hispanic",
    "asian",
    "under5",
    "over65",
    "vacant",
    "owner",
    "median_age",
    "household_size",
]
N_REGIONS, ROUNDS = 40, 3


def mainland():
    from libpysal.graph import Graph

    path = Path(os.environ["GEOSOM_REFERENCE_DATA"], "real", "us_tracts_2000.parquet")
    tracts = gpd.read_parquet(path).dropna(subset=["white", *COLUMNS]).to_crs(5070)
    piece = Graph.build_contiguity(tracts, rook=True).component_labels.to_numpy()
    return tracts[piece == np.bincount(piece).argmax()].reset_index(drop=True)


def z_scores(tracts):
    return (tracts[COLUMNS] - tracts[COLUMNS].mean()) / tracts[COLUMNS].std(ddof=0)


def usual(tracts):
    from esda import Moran
    from libpysal.graph import Graph
    from sklearn.cluster import AgglomerativeClustering

    graph, scaled = Graph.build_contiguity(tracts, rook=True), z_scores(tracts)
    labels = AgglomerativeClustering(N_REGIONS, connectivity=graph.sparse).fit_predict(scaled)
    tracts[["geometry"]].dissolve(labels)
    residuals, weights = scaled - scaled.groupby(labels).transform("mean"), graph.to_W()
    for column in COLUMNS:
        Moran(residuals[column], weights, permutations=0)
    return labels


def ours(tracts):
    import geosom_gis as gg

    result = gg.regionalize(tracts, COLUMNS, n_regions=N_REGIONS)
    assert len(result.regions) == N_REGIONS
    assert result.moran.notna().all(axis=None)
    return result.labels.to_numpy()


def measure(name, path):
    job, tracts = {"usual": usual, "geosom_gis": ours}[name], gpd.read_parquet(path)
    with warnings.catch_warnings(action="ignore"):
        first_call = timed(lambda: job(tracts[:1500]))[0]
    seconds, labels = timed(lambda: job(tracts))
    scaled = z_scores(tracts)
    r2 = (scaled.groupby(labels).transform("mean") ** 2).to_numpy().mean()
    status = Path("/proc/self/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    print(json.dumps({"seconds": seconds, "r2": r2, "GB": peak, "first call": first_call}))


def main():
    with tempfile.TemporaryDirectory() as folder:
        tracts, path = mainland(), Path(folder, "mainland.parquet")
        tracts.to_parquet(path)
        print(f"{len(tracts):,} tracts; 'first call' is imports and any compiling, on 1,500 tracts")
        runs = {"geosom_gis": [], "usual": []}
        for name in list(runs) * ROUNDS:
            runs[name].append(
                json.loads(subprocess.check_output([sys.executable, __file__, name, path]))
            )
            print(f"{name:<11}", *(f"{key} {value:.3f} " for key, value in runs[name][-1].items()))
    mine, theirs = (
        sorted(run, key=lambda one: one["seconds"])[ROUNDS // 2] for run in runs.values()
    )
    print(
        f"{theirs['seconds'] / mine['seconds']:.1f} times as fast, "
        f"at {mine['r2'] / theirs['r2']:.2f} times the R2 "
        f"and {mine['GB'] / theirs['GB']:.2f} times the memory"
    )


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
