"""An analyst's corrections to a result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, figure, listing
from geosom_gis.geo.neighbors import pieces_of
from geosom_gis.solver.feasibility import excused
from geosom_gis.solver.rules import Rules

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition


def reassign(result: "Partition", moves: Mapping[Any, Any] | pd.Series) -> "Partition":
    """Move areas, all at once, unless that empties or splits a region or breaks a rule."""
    if not isinstance(moves, Mapping | pd.Series):
        raise GeoSOMError(
            f"Give index values with their new labels, as in {{17: 0}}; got {moves!r:.60}."
        )
    geography, values, pairs = result._problem.layers.geography, result._values, list(moves.items())
    areas = geography.areas_at([area for area, _ in pairs], "reassign")
    if (areas < 0).any():
        absent = [area for (area, _), at in zip(pairs, areas, strict=True) if at < 0]
        raise GeoSOMError(
            f"Excluded or without a geometry, and so not to be moved: {listing(absent)}."
        )
    if unknown := [to for _, to in pairs if not pd.api.types.is_scalar(to) or to not in values]:
        raise GeoSOMError(
            f"There is no {result._kind} {listing(unknown)}. Use {listing(values.tolist())}."
        )
    codes = result._codes.copy()
    codes[areas] = values.get_indexer([to for _, to in pairs])
    moved = codes != result._codes
    if fault := _fault(result, codes):
        group, reason = fault
        guilty = moved & ((codes == group) | (result._codes == group))
        raise GeoSOMError(
            f"Moving {geography.named(guilty)} would leave {result._kind} "
            f"{values.tolist()[group]!r} {reason}."
        )
    first = np.unique(result._codes, return_index=True)[1]
    notice = [f"Reassigned by hand: {geography.named(moved)}."] if moved.any() else []
    coarser = [tier[first][codes] for tier in result._coarser]
    return replace(result, _codes=codes, _notices=result._notices + notice, _coarser=coarser)


def _fault(result: "Partition", codes: np.ndarray) -> tuple[int, str] | None:
    """Find a group that the new codes harm, and say how."""
    rules, n_groups = result._rules, len(result._values)
    if (empty := np.bincount(codes + 1, minlength=n_groups + 1)[1:] == 0).any():
        return int(empty.argmax()), "empty"
    if rules is not None and (fault := _broken_rule(rules, codes, result._codes)):
        return fault
    graph = result._problem.neighbors.graph if rules is None else rules.graph

    def count_pieces(labels: np.ndarray) -> np.ndarray:
        first = np.unique(pieces_of(graph, labels)[0], return_index=True)[1]
        return np.bincount(labels[first] + 1, minlength=n_groups + 1)[1:]

    pieces = count_pieces(codes)
    if result._kind == "region" and (split := pieces > count_pieces(result._codes)).any():
        return int(split.argmax()), f"in {pieces[split][0]} pieces"
    return None


def _broken_rule(rules: Rules, codes: np.ndarray, before: np.ndarray) -> tuple[int, str] | None:
    moved = np.flatnonzero(codes != before)
    for area in moved[rules.fixed[moved] >= 0][:1]:
        return before[area], "without an area that is fixed to it"
    for area in moved[rules.ties[moved] >= 0]:
        if np.ptp(codes[rules.ties == rules.ties[area]]):
            return codes[area], "with only some of the areas that must stay together"
    for area in moved:
        if np.ptp(rules.parts[codes == codes[area]]):
            return codes[area], "across a border that within or islands forbids"
    for bound in rules.bounds:
        totals, (low, high) = np.bincount(codes, excused(rules, bound)), bound.window
        for group in np.flatnonzero((totals < low) | (totals > high))[:1]:
            side = f"under the minimum of {figure(bound.least)}"
            side = side if totals[group] < low else f"over the maximum of {figure(bound.most)}"
            return group, f"with {figure(totals[group])} of {bound.noun}, {side}"
    return None
