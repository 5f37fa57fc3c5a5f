"""The arithmetic that shows a request to be impossible, and how far a result is from the rules."""

from typing import NamedTuple

import numpy as np

from geosom_gis.errors import GeoSOMError, counted, figure, listing
from geosom_gis.geo.geography import Geography
from geosom_gis.solver.rules import Bound, Rules


class Room(NamedTuple):
    """The fewest and the most regions that arithmetic allows."""

    fewest: int
    most: int


def check_totals(geography: Geography, rules: Rules, count: int | None) -> None:
    """Refuse bounds that the map as a whole, or a single area, cannot meet."""
    for bound in rules.bounds:
        (low, high), total, regions = bound.window, bound.amounts.sum(), count or 1
        if low > high:
            raise GeoSOMError(
                f"No region can have at least {figure(bound.least)} and at most "
                f"{figure(bound.most)} of {bound.noun}. Move the two bounds apart."
            )
        if regions * low > total and rules.options.undersized != "flag":
            raise GeoSOMError(
                f"Too little for the minimum of {bound.noun}: {counted(regions, 'region')} of at "
                f"least {figure(bound.least)} need{'s' * (regions == 1)} "
                f"{figure(regions * bound.least)}; the total is {figure(total)}. "
                f"Lower the minimum{' or ask for fewer regions' if total >= low else ''}."
            )
        if count and count * high < total:
            raise GeoSOMError(
                f"Too much for the maximum of {bound.noun}: {counted(count, 'region')} of at most "
                f"{figure(bound.most)} hold{'s' * (count == 1)} {figure(count * bound.most)}; "
                f"the total is {figure(total)}. Raise the maximum or ask for more regions."
            )
        _check_bundles(geography, rules, bound)


def check_parts(geography: Geography, rules: Rules, count: int | None) -> Room:
    """Refuse rules that some detached piece or group cannot meet, or a count that they rule out."""
    for bound in rules.bounds:
        _check_bundles(geography, rules, bound)
    _check_ties(geography, rules)
    parts = rules.parts
    limits = _limits(rules)
    fewest, most = np.max([*limits[0].values()], axis=0), np.min([*limits[1].values()], axis=0)
    if (fewest > most).any():
        part = int((fewest > most).argmax())
        need = max(limits[0], key=lambda reason: limits[0][reason][part])
        room = min(limits[1], key=lambda reason: limits[1][reason][part])
        raise GeoSOMError(
            f"For {describe_part(geography, rules, parts == part)}, {need} needs at least "
            f"{counted(int(fewest[part]), 'region')}, and {room} allows at most "
            f"{most[part]:,.0f}. Loosen one of the two."
        )
    if count is not None and count < fewest.sum():
        raise GeoSOMError(_too_few(rules, limits[0], int(fewest.sum()), count))
    if count is not None and count > most.sum():
        reason = min(limits[1], key=lambda reason: limits[1][reason].sum())
        scope = f" in the {parts.max() + 1:,} pieces that no region crosses" if parts.any() else ""
        raise GeoSOMError(
            f"n_regions is {count:,}, and {reason} allows at most {most.sum():,.0f}{scope}. "
            "Ask for fewer, or loosen that rule."
        )
    return Room(int(fewest.sum()), int(most.sum()))


def describe_part(geography: Geography, rules: Rules, areas: np.ndarray) -> str:
    """Name some areas for a message: by their groups, where they are all of those."""
    if areas.all():
        return "the whole map"
    if rules.groups is not None:
        codes = np.unique(rules.groups.codes[areas])
        if np.array_equal(np.isin(rules.groups.codes, codes), areas):
            return f"{listing(rules.groups.values[codes].tolist())} with {geography.named(areas)}"
    return f"the piece of {geography.named(areas)}"


def excused(rules: Rules, bound: Bound) -> np.ndarray:
    """Give the amounts, with what a flagged part lacks added to its first area."""
    amounts, first = bound.amounts.copy(), np.unique(rules.parts, return_index=True)[1]
    lacking = np.maximum(bound.least - np.bincount(rules.parts, amounts), 0)
    amounts[first] += lacking * rules.flagged[first]
    return amounts


def describe_miss(rules: Rules, labels: np.ndarray | None, can_search_on: bool) -> str:
    """Say how near the best try came to the rules, and what to loosen."""
    misses, tips = [], []
    for bound in rules.bounds:
        if labels is None:
            break
        totals, (low, high) = np.bincount(labels, excused(rules, bound)), bound.window
        if short := int((totals < low).sum()):
            misses.append(
                f"{counted(short, 'region')} under the minimum of {figure(bound.least)} of "
                f"{bound.noun} (the smallest has {figure(totals.min())})"
            )
        if over := int((totals > high).sum()):
            misses.append(
                f"{counted(over, 'region')} over the maximum of {figure(bound.most)} of "
                f"{bound.noun} (the largest has {figure(totals.max())})"
            )
        if (short or over) and bound.is_balanced:
            reached = np.abs(totals / totals.mean() - 1).max()
            tips.append(f"widen balance to {np.ceil(reached * 1e4) / 1e4:g}")
        else:
            tips += ["lower the minimum"] * (short > 0) + ["raise the maximum"] * (over > 0)
    if not misses:
        misses = ["too few regions, as connecting the areas that belong together cuts others off"]
        tips = ["tie fewer areas with together and fixed"]
    tips += ['try effort="thorough"'] * can_search_on
    return (
        "The search found no connected regions that obey every rule. "
        f"The nearest try has {' and '.join(misses)}. To get a result, "
        f"{', '.join(dict.fromkeys(tips))}, or change n_regions."
    )


def _check_bundles(geography: Geography, rules: Rules, bound: Bound) -> None:
    totals = np.bincount(rules.bundles, bound.amounts)[rules.bundles]
    over = totals > bound.window[1]
    if over.any():
        tied = (bound.amounts[over] <= bound.window[1]).all()
        raise GeoSOMError(
            f"The maximum of {bound.noun} is {figure(bound.most)}, but "
            f"{'areas that must share a region add up to' if tied else 'single areas have'} as "
            f"much as {figure(totals.max())}: "
            f"{geography.named(over if tied else bound.amounts > bound.window[1])}. "
            f"Raise the maximum, or {'untie' if tied else 'split or exclude'} those areas."
        )


def _check_ties(geography: Geography, rules: Rules) -> None:
    causes = {
        "no region may connect them. Untie them, or change within, links or islands": rules.parts,
        "they are fixed to different regions. Change together or fixed": rules.fixed,
    }
    for cause, codes in causes.items():
        known = (rules.ties >= 0) & (codes >= 0)
        pairs = np.unique(np.column_stack([rules.ties, codes])[known], axis=0)
        torn = pairs[1:, 0][np.diff(pairs[:, 0]) == 0]
        if len(torn):
            areas = geography.named(rules.ties == torn[0])
            others = f" The same goes for {len(set(torn)) - 1:,} more." if np.ptp(torn) else ""
            raise GeoSOMError(f"{areas} must share a region, but {cause}.{others}")


def _limits(rules: Rules) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Give, by reason, the fewest and the most regions that each part can have."""
    parts, bundles, n_parts = rules.parts, rules.bundles, rules.parts.max() + 1
    home = parts[np.unique(bundles, return_index=True)[1]]
    anchors = np.unique(rules.fixed, return_index=True)[1][int(rules.fixed.min() < 0) :]
    fewest = {
        "being apart": np.ones(n_parts),
        "fixed": np.bincount(parts[anchors], minlength=n_parts),
    }
    most = {"keeping tied areas together": np.bincount(home)}
    for bound in rules.bounds:
        (low, high), amounts = bound.window, excused(rules, bound)
        total = f" (the total is {figure(bound.amounts.sum())})" if n_parts == 1 else ""
        if 0 < high < np.inf:
            reason = f"the maximum of {figure(bound.most)} of {bound.noun}{total}"
            fewest[reason] = np.ceil(np.bincount(parts, amounts) / high)
        if low > 0:  # what one area has above the minimum is of no use to another region
            useful = np.minimum(np.bincount(bundles, amounts), bound.least)
            reason = f"the minimum of {figure(bound.least)} of {bound.noun}{total}"
            most[reason] = np.floor(np.bincount(home, useful) / low)
    return fewest, most


def _too_few(rules: Rules, fewest: dict[str, np.ndarray], needed: int, count: int) -> str:
    n_parts = rules.parts.max() + 1
    if count >= n_parts:
        reason = max(fewest, key=lambda reason: fewest[reason].sum())
        scope = f" in the {n_parts:,} pieces that no region crosses" if n_parts > 1 else ""
        return (
            f"n_regions is {count:,}, and {reason} needs at least {needed:,}{scope}. "
            "Ask for more, or loosen that rule."
        )
    if rules.groups is None:
        return (
            f'The areas form {n_parts:,} detached pieces, and with islands="separate" each needs '
            f'a region; n_regions is {count:,}. Ask for more, or pass islands="link".'
        )
    return (
        f"within divides the areas into {n_parts:,} pieces, and each needs a region; "
        f"n_regions is {count:,}. Ask for at least {needed:,}."
    )
