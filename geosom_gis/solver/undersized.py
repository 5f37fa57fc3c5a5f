"""Groups and detached pieces that are below a minimum as a whole."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from geosom_gis.errors import GeoSOMError, counted, figure
from geosom_gis.geo.geography import Geography
from geosom_gis.regions.most import most_regions
from geosom_gis.regions.network import contract
from geosom_gis.regions.search import Plan
from geosom_gis.solver.feasibility import describe_part
from geosom_gis.solver.objective import one_of_each, search_for
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import Rules, join_ties

_PLAN = Plan(8, 1, 30)
_MOST_LISTED = 4


def settle_undersized(problem: Problem, rules: Rules, count: int | None) -> Rules:
    """Apply the `undersized` option."""
    geography, short = problem.layers.geography, _short(rules, rules.parts)
    if not short.any():
        return rules
    if rules.options.undersized == "flag":
        return replace(rules, flagged=short[rules.parts])
    pieces = connected_components(problem.neighbors.graph, directed=False)[1]
    if _short(rules, pieces).any():
        raise _refusal(geography, rules, pieces, 'islands="link" or undersized="flag"')
    if rules.options.undersized == "raise":
        raise _refusal(geography, rules, rules.parts, 'undersized="merge" or "flag"')
    unions = _unite(problem, rules, short, count)
    whole = np.where(short[rules.parts], rules.parts, -1)  # so that one region does the crossing
    graph = _open_borders(problem.neighbors.graph, rules.parts, unions)
    return replace(rules, graph=graph, ties=join_ties(rules.ties, whole))


def _short(rules: Rules, parts: np.ndarray) -> np.ndarray:
    short = np.zeros(parts.max() + 1, bool)
    for bound in rules.minimums:
        short |= np.bincount(parts, bound.amounts) < bound.window[0]
    return short


def _refusal(geography: Geography, rules: Rules, parts: np.ndarray, remedy: str) -> GeoSOMError:
    for bound in rules.minimums:
        totals = np.bincount(parts, bound.amounts)
        if n_short := int((totals < bound.window[0]).sum()):
            break
    listed = [
        f"{describe_part(geography, rules, parts == part)} has {figure(totals[part])}"
        for part in np.argsort(totals, kind="stable")[: min(n_short, _MOST_LISTED)]
    ]
    return GeoSOMError(
        f"Under the minimum of {figure(bound.least)} of {bound.noun} as a whole: "
        f"{counted(n_short, 'detached piece' if rules.groups is None else 'group')}; "
        f"{'; '.join(listed)}{'; and more' * (n_short > _MOST_LISTED)}. "
        f"Lower the minimum, or pass {remedy}."
    )


def _unite(problem: Problem, rules: Rules, short: np.ndarray, count: int | None) -> np.ndarray:
    """Unite the parts into as many sets as reach the minimums, which crosses the fewest borders."""
    parts, bounds = rules.parts, []
    for bound in rules.minimums:
        totals = np.bincount(parts, bound.amounts)
        useful = bound.amounts * (bound.least / np.maximum(totals, bound.least))[parts]
        bounds.append(bound._replace(amounts=useful, most=np.inf))
    limit = min(int(bound.amounts.sum() / bound.window[0]) for bound in bounds)
    if count is not None and count >= np.count_nonzero(~short):
        limit = min(limit, count)
    sufficient = one_of_each(np.where(short[parts], -1, parts))
    search = search_for(problem, problem.neighbors.graph, bounds, sufficient, limit, _PLAN)
    network = contract(search.network, parts, len(short))
    scale = len(parts) / len(short)
    network = network._replace(bounds=network.bounds * (1, 1, scale))
    search = replace(
        search, network=network, ties=np.full(len(short), -1), unit=search.unit * scale
    )
    return most_regions(search, limit).labels


def _open_borders(
    graph: sparse.csr_array, parts: np.ndarray, unions: np.ndarray
) -> sparse.csr_array:
    """Keep the edges inside parts, and those on the longest borders that connect each union."""
    edges = graph.tocoo()
    one, other = parts[edges.row], parts[edges.col]
    shared = -edges.data * ((one != other) & (unions[one] == unions[other]))
    lengths = sparse.csr_array((shared, (one, other)), shape=(len(unions),) * 2)
    lengths.eliminate_zeros()
    tree = sparse.csr_array(minimum_spanning_tree(lengths))
    kept = (one == other) | ((tree + tree.T)[one, other] != 0)
    return sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), graph.shape)
