"""Groups and detached pieces that are below a minimum as a whole."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from geosom_gis.errors import GeoSOMError, counted, figure
from geosom_gis.geo.geography import Geography
from geosom_gis.geo.neighbors import graph_of
from geosom_gis.regions.most import most_regions
from geosom_gis.regions.network import contract
from geosom_gis.regions.search import Plan
from geosom_gis.solver.feasibility import check_parts, describe_part
from geosom_gis.solver.objective import one_of_each, search_for
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import Rules, join_ties

_PLAN = Plan(8, 1, 30)
_WAYS = 24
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
    return _merge(problem, rules, short, count)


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


def _merge(problem: Problem, rules: Rules, short: np.ndarray, count: int | None) -> Rules:
    """Take the first way of uniting the groups that leaves the other rules possible."""
    whole = np.where(short[rules.parts], rules.parts, -1)  # so that one region does the crossing
    ties, objections, possible = join_ties(rules.ties, whole), [], []
    for attempt, unions in enumerate(_unions(problem, rules, short, count)):
        graph = _open_borders(problem.neighbors.graph, rules.parts, unions)
        merged = replace(rules, graph=graph, ties=ties)
        try:
            possible.append(
                (unions.max(), check_parts(problem.layers.geography, merged, count).most, merged)
            )
        except GeoSOMError as error:
            objections.append(error)
        # For "max", ways that cross equally few borders can leave room for more regions.
        if possible and (rules.count != "max" or attempt >= _WAYS // len(short) ** 0.5):
            break
    if not possible:
        raise GeoSOMError(
            "No way was found to merge the undersized groups that suits the other rules. "
            + "".join(f"With the fewest borders crossed: {error}" for error in objections[:1])
        )
    return max(possible, key=lambda one: one[:2])[2]


def _unions(
    problem: Problem, rules: Rules, short: np.ndarray, count: int | None
) -> Iterator[np.ndarray]:
    """Unite the parts into as many sets as reach the minimums, which crosses the fewest borders.

    The first way also fits best. The others are random, and the later ones have fewer sets.
    """
    parts, bounds, n_sufficient = rules.parts, [], np.count_nonzero(~short)
    for bound in rules.minimums:
        totals = np.bincount(parts, bound.amounts)
        useful = bound.amounts * (bound.least / np.maximum(totals, bound.least))[parts]
        bounds.append(bound._replace(amounts=useful, most=np.inf))
    limit = min(int(bound.amounts.sum() / bound.window[0]) for bound in bounds)
    limit = min(limit, count) if count is not None and count >= n_sufficient else limit
    sufficient = one_of_each(np.where(short[parts], -1, parts))
    search = search_for(problem, problem.neighbors.graph, bounds, sufficient, limit, _PLAN)
    network, scale = contract(search.network, parts, len(short)), len(parts) / len(short)
    network = network._replace(bounds=network.bounds * (1, 1, scale))
    search = replace(search, ties=_tied_parts(rules), unit=search.unit * scale)
    owner, rng = (
        np.repeat(range(len(short)), np.diff(network.indptr)),
        np.random.default_rng(problem.seed),
    )
    for attempt in range(_WAYS):
        found = most_regions(replace(search, network=network, seed=problem.seed + attempt), limit)
        if found.rank[0] == 0:
            yield found.labels
        if attempt >= _WAYS // 2 and attempt % 2:
            limit = max(len(found.costs) - 1, int(n_sufficient), 1)
        keys = rng.random(len(short)) * 1000
        network = network._replace(
            border=(keys[owner] * keys[network.indices]) % 1 * 4 * search.unit
        )


def _tied_parts(rules: Rules) -> np.ndarray:
    """Number the sets of parts that ties run across; -1 for the others."""
    is_tied = rules.ties >= 0
    pairs = np.unique(np.column_stack([rules.ties, rules.parts])[is_tied], axis=0)
    across = np.column_stack([pairs[:-1, 1], pairs[1:, 1]])[np.diff(pairs[:, 0]) == 0]
    sets = connected_components(graph_of(across, rules.parts.max() + 1), directed=False)[1]
    return np.where(np.bincount(sets)[sets] > 1, sets, -1)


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
