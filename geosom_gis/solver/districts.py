"""The user's existing districts as a start."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra

from geosom_gis.geo.neighbors import pieces_of
from geosom_gis.solver.rules import Rules, join_ties


def hold_districts(rules: Rules, start: np.ndarray, points: np.ndarray) -> Rules:
    """Fix each district by its middle area, so that it cannot drift away or swap its name."""
    is_held = np.isin(start, rules.fixed[rules.fixed == start])
    is_free = ~pieces_of(rules.graph, start)[1] & (start >= 0) & ~is_held & (rules.fixed < 0)
    own = pd.DataFrame(points)[is_free]
    gaps = ((own - own.groupby(start[is_free]).transform("mean")) ** 2).sum(axis=1)
    gaps += (gaps.max() + 1) * (rules.ties[is_free] >= 0)  # a tied area only if there is no other
    middles, fixed = gaps.groupby(start[is_free]).idxmin().to_numpy(int), rules.fixed.copy()
    fixed[middles] = start[middles]
    return replace(rules, fixed=fixed, ties=join_ties(rules.ties, fixed))


def whole_districts(rules: Rules, start: np.ndarray) -> np.ndarray:
    """Give unlabelled areas and stray pieces to the nearest main piece of a district."""
    start = np.where(rules.fixed >= 0, rules.fixed, start)
    stray = (pieces_of(rules.graph, start)[1] | (start < 0)) & (rules.fixed < 0)
    kept = np.flatnonzero(~stray)
    nearest = dijkstra(rules.graph, indices=kept, min_only=True, return_predecessors=True)[2]
    return np.where(nearest >= 0, start[np.maximum(nearest, 0)], start)
