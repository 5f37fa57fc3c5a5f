"""Random graphs with random rules, the optimum by enumeration, and a check of every rule."""

from functools import cache

import numpy as np
import pandas as pd
import shapely
from layouts import count_pieces, frame
from libpysal.graph import Graph
from scipy import sparse
from scipy.spatial import Delaunay

RULES = ["min_total", "max_total", "min_areas", "within", "together", "fixed", "weight_by"]


def random_areas(rng, n):
    """Give points, and a connected graph on them: a triangulation with some edges removed."""
    xy = rng.uniform(0, 1000, (n, 2))
    corners = Delaunay(xy).simplices
    ends = corners.ravel(), np.roll(corners, 1, axis=1).ravel()
    lengths = sparse.csr_array((rng.uniform(1, 2, corners.size), ends), (n, n))
    edges = sparse.csgraph.minimum_spanning_tree(lengths) + (lengths > rng.uniform(1, 2))
    gdf = frame(shapely.points(xy + 5e5), seed=rng, people=rng.integers(0, 100, n))
    return gdf, Graph.from_sparse(sparse.csr_array((edges + edges.T > 0) * 1.0))


def grown(rng, graph, k):
    """Grow k connected regions at random."""
    labels = np.full(graph.n, -1)
    labels[rng.choice(graph.n, k, replace=False)] = np.arange(k)
    one, other = graph.sparse.nonzero()
    while (labels < 0).any():
        open_edges = np.flatnonzero((labels[one] >= 0) & (labels[other] < 0))
        edge = rng.choice(open_edges)
        labels[other[edge]] = labels[one[edge]]
    return labels


def random_rules(rng, gdf, graph, k, names):
    """Give rules that some hidden regions obey, so that there is a solution."""
    hidden, rules = grown(rng, graph, k), {}
    totals, n = gdf["people"].groupby(hidden).sum(), len(gdf)
    gdf["state"] = hidden == 0
    gdf["account"] = np.where(rng.random(n) < min(0.35, 8 / n), hidden, np.nan)
    pinned = rng.choice(n, 3, replace=False)
    values = {
        "min_total": {"people": int(totals.min())},
        "max_total": {"people": int(totals.max())},
        "min_areas": int(np.bincount(hidden).min()),
        "within": "state",
        "together": "account",
        "fixed": {int(area): int(hidden[area]) for area in pinned},
        "weight_by": "people",
    }
    rules.update({name: values[name] for name in names}, neighbors=graph, islands="separate")
    return rules


def assert_obeys(gdf, labels, graph, rules):
    regions = gdf.groupby(labels)
    assert labels.notna().all()
    assert count_pieces(graph, labels) == labels.nunique()
    assert regions.size().min() >= rules.get("min_areas", 1)
    for name, least in rules.get("min_total", {}).items():
        assert regions[name].sum().min() >= least
    for name, most in rules.get("max_total", {}).items():
        assert regions[name].sum().max() <= most
    for name, tolerance in rules.get("balance", {}).items():
        totals = regions[name].sum()
        assert (totals / totals.mean() - 1).abs().max() <= tolerance + 1e-12
    if "within" in rules:
        assert regions[rules["within"]].nunique().max() == 1
    if "together" in rules:
        assert (labels.groupby(gdf[rules["together"]]).nunique() == 1).all()
    assert all(labels[area] == region for area, region in rules.get("fixed", {}).items())


def optimum(gdf, graph, rules):
    """Give the least within-region sum of squares for each number of regions that is possible."""
    n, matrix = len(gdf), graph.sparse.toarray() > 0
    values = ((gdf[["a", "b"]] - gdf[["a", "b"]].mean()) / gdf[["a", "b"]].std(ddof=0)).to_numpy()
    people = gdf["people"].to_numpy()
    weights = people / people.mean() if "weight_by" in rules else np.ones(n)
    sets = (np.arange(1, 2**n)[:, None] >> np.arange(n)) & 1 == 1
    reached = sets & (sets.cumsum(axis=1) == 1)
    for _ in range(n):
        reached |= (reached @ matrix) & sets
    valid = (reached == sets).all(axis=1) & (sets.sum(axis=1) >= rules.get("min_areas", 1))
    valid &= sets @ people >= rules.get("min_total", {"people": 0})["people"]
    valid &= sets @ people <= rules.get("max_total", {"people": np.inf})["people"]
    fixed = pd.Series(rules.get("fixed", {}), gdf.index, dtype=float)
    for codes in [gdf["state"]] * ("within" in rules) + [fixed]:
        valid &= (sets @ pd.get_dummies(codes).to_numpy(bool)).sum(axis=1) <= 1
    for codes in [gdf["account"]] * ("together" in rules) + [fixed]:
        members = pd.get_dummies(codes).to_numpy(int)
        valid &= (sets @ members % members.sum(axis=0) == 0).all(axis=1)
    squares = sets @ (weights @ np.diag((values**2).sum(axis=1)))
    squares -= ((sets @ (values * weights[:, None])) ** 2).sum(axis=1) / (sets @ weights + 1e-300)
    regions = {int(at) + 1: squares[at] for at in np.flatnonzero(valid)}

    @cache
    def best(left):
        found = {0: 0.0} if left == 0 else {}
        for region, cost in regions.items():
            if region & left == region and region & left & -left:
                for k, rest in best(left ^ region).items():
                    found[k + 1] = min(found.get(k + 1, np.inf), cost + rest)
        return found

    return best(2**n - 1)
