"""The prepared sets in GEOSOM_REFERENCE_DATA, and scores that do not come from the package."""

import os
from functools import cache
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from libpysal.graph import Graph
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import geosom_gis as gg

FOLDER = Path(os.environ["GEOSOM_REFERENCE_DATA"], "regions")


@cache
def areas(name):
    return gpd.read_parquet(FOLDER / f"{name}.parquet").reset_index(drop=True)


def columns(name):
    return list(areas(name).columns.difference(["population", "geometry"], sort=False))


@cache
def rook(name):
    return Graph.build_contiguity(areas(name), rook=True)


def z_scores(name):
    values = areas(name)[columns(name)]
    return (values - values.mean()) / values.std(ddof=0)


def ours(name, n_regions, **options):
    return gg.regionalize(areas(name), columns(name), n_regions=n_regions, **options).labels


def r2(name, labels):
    return (z_scores(name).groupby(np.asarray(labels)).transform("mean") ** 2).to_numpy().mean()


def cut_edges(name, labels):
    one, other = rook(name).sparse.nonzero()
    return int((np.asarray(labels)[one] != np.asarray(labels)[other]).sum() // 2)


@cache
def touching(name):
    """Give libpysal's rook neighbours, and the pairs whose outlines run within a metre."""
    shapes = areas(name).geometry.to_numpy()
    one, other = shapely.STRtree(shapes).query(shapes, predicate="dwithin", distance=1)
    unknown = (one != other) & (rook(name).sparse[one, other] == 0)
    one, other = one[unknown], other[unknown]
    along = shapely.intersection(shapely.boundary(shapes[one]), shapely.buffer(shapes[other], 1))
    shared = shapely.length(along) > 5  # metres; a corner gives about 2
    return rook(name).sparse + sparse.csr_array((shared, (one, other)), (len(shapes),) * 2)


def is_connected(name, labels):
    edges, labels = touching(name).tocoo(copy=True), np.asarray(labels)
    edges.data = edges.data * (labels[edges.row] == labels[edges.col])
    edges.eliminate_zeros()
    return connected_components(edges)[0] == len(np.unique(labels))


def peers():
    return pd.read_csv(FOLDER / "peers.csv")
