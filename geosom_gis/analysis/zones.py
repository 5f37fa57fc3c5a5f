"""What a result has to say about its rules: totals, groups, exceptions and moves."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from geosom_gis.errors import counted, listing
from geosom_gis.files.names import free_name
from geosom_gis.geo.geography import Geography
from geosom_gis.solver.rules import Rules

_MOST_LISTED = 20


def rule_columns(rules: Rules, codes: np.ndarray, taken: list[Hashable]) -> pd.DataFrame:
    """Give each region's bounded totals, its group, and whether it is excused from the minimums."""
    columns: list[tuple[Hashable, np.ndarray]] = [
        (b.name, np.bincount(codes, b.amounts)) for b in rules.bounds if b.name is not None
    ]
    if rules.groups is not None:
        within = rules.options.within
        name = "within" if pd.api.types.is_list_like(within) else within
        columns.append((name, _groups(rules, codes)))
    if rules.options.undersized == "flag":
        columns.append(("undersized", np.bincount(codes, rules.flagged) > 0))
    table: dict[str, np.ndarray] = {}
    for name, values in columns:
        table[free_name(str(name), [*taken, *table])] = values
    return pd.DataFrame(table, pd.RangeIndex(codes.max() + 1))


def moved(rules: Rules, codes: np.ndarray, values: pd.Index) -> np.ndarray:
    """Mark the areas that have left their district in `start`, or had none."""
    is_text = pd.api.types.infer_dtype(values) == "string"  # as names turn, beside new numbers
    now = values.get_indexer(rules.names.map(str) if is_text else rules.names)
    return np.append(now, -1)[rules.start] != codes


def under_minimum(labels: list[Hashable]) -> str:
    """Name the regions that `undersized` let pass."""
    regions = f"{counted(len(labels), 'region')} ({listing(labels)})"
    return f"Under the minimum, as a whole group or piece is: {regions}"


def rule_notices(
    geography: Geography, rules: Rules, codes: np.ndarray, values: pd.Index
) -> list[str]:
    """List the moves from `start`, and the exceptions that `undersized` made."""
    notices = list(rules.notices)
    if rules.start is not None:
        areas = moved(rules, codes, values)
        notices.append(f"Moved {geography.named(areas)}." if areas.any() else "No area moved.")
        if lost := rules.names[np.setdiff1d(range(len(rules.names)), rules.start[~areas])].tolist():
            notices.append(f"To meet the rules, no area stayed in {listing(lost)}.")
    if rules.flagged.any():
        flagged = values[np.unique(codes[rules.flagged])].tolist()
        notices.append(f"{under_minimum(flagged)}; see the regions' column 'undersized'.")
    if rules.groups is not None:
        crossing = _groups(rules, codes)[np.bincount(_pairs(rules, codes)[:, 0]) > 1].tolist()
        if crossing:
            notices.append(
                f"To reach the minimum, borders are crossed by {counted(len(crossing), 'region')}: "
                f"{listing(sorted(crossing), _MOST_LISTED)}."
            )
    return notices


def _pairs(rules: Rules, codes: np.ndarray) -> np.ndarray:
    assert rules.groups is not None
    return np.unique(np.column_stack([codes, rules.groups.codes]), axis=0)


def _groups(rules: Rules, codes: np.ndarray) -> np.ndarray:
    """Give each region's group or, if some region has several, their names joined as text."""
    assert rules.groups is not None
    region, group = _pairs(rules, codes).T
    names = pd.Series(rules.groups.values[group])
    if len(region) > region.max() + 1:
        names = names.astype(str).groupby(region).agg(" + ".join)
    return names.to_numpy()
