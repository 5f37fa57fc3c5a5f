"""`regionalize(within=...)` on partitions: each group is drawn by itself, on one shared scale."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.analysis.call import Call
from geosom_gis.analysis.partitioned import PartitionedResult, scores_of
from geosom_gis.analysis.zones import under_minimum
from geosom_gis.compiled.parts import Parts, dask_module, refuse_partitioned
from geosom_gis.diagnostics.fit import residuals, sums_of_squares
from geosom_gis.errors import GeoSOMError, counted, listing
from geosom_gis.files.adding import with_columns
from geosom_gis.files.columns import find_column
from geosom_gis.model.attributes import read_amounts
from geosom_gis.model.encoding import Encoding
from geosom_gis.model.layers import apply_layers
from geosom_gis.model.partitioned import MOST_NOTICES, Selection, fit_partitions
from geosom_gis.solver.count import asked_count

# These need all the areas at once, or name some by index.
_IN_MEMORY = "balance", "together", "fixed", "start", "links"


class _Drawn(NamedTuple):
    """A partition, each row's region within its group, and a row of figures for each region."""

    frame: Any
    codes: np.ndarray
    regions: pd.DataFrame
    notices: list[str]


def regionalize_partitions(data: Any, call: Call, run: Callable[..., Any]) -> PartitionedResult:
    """Bring each group into one partition, and `run` the call on it there."""
    given, within = call.options, _within(data, call)
    count = asked_count("n_regions", given["n_regions"], np.iinfo(int).max, ["auto", "max"])
    selection = Selection(given["exclude"], given["weight_by"])
    _, _, _, encoding, notices = fit_partitions(data, call.new_map().get_params(), selection)
    shares = pd.concat(Parts.of(data).each(_shares, call, selection)).groupby(level=0).sum()
    counts = (
        _shared_out(count, shares) if count else dict.fromkeys(shares.index, given["n_regions"])
    )
    gathered = data.shuffle(within, shuffle_method="tasks")
    drawn = Parts.of(gathered).into(_draw, call, run, encoding, counts).kept()

    tables, said = zip(*drawn.each(_summary), strict=True)
    regions = pd.concat(tables, keys=range(len(drawn.items)), names=["part", "code"])
    regions = regions.sort_values("group", kind="stable").assign(label=np.arange(len(regions)))
    meta = with_columns(data._meta, pd.DataFrame({"region": pd.array([], "Int64")}))
    numbers = dict(list(regions["label"].groupby(level="part")))
    labelled = [
        Parts([item], True).into(_labelled, numbers.get(at)).items[0]
        for at, item in enumerate(drawn.items)
    ]
    meta.attrs = {}  # the extents of the input's files no longer hold
    with dask_module("dask").config.set({"dataframe.convert-string": False}):  # dates stay dates
        frame = dask_module("dask.dataframe").from_delayed(labelled, meta, verify_meta=False)
    sizes = pd.Series(regions["n_areas"].to_numpy(int), name="n_areas").rename_axis("region")
    notices = [f"Each of {counted(len(shares), 'group')} was drawn by itself.", *notices]
    notices += _notices(regions, sorted(one for own in said for one in own))
    scores = _scores(regions, len(encoding.scaling.names))
    return PartitionedResult(sizes, scores, None, notices, call.record(), frame, meta.columns[-1])


def _within(data: Any, call: Call) -> Hashable:
    given = call.options
    if given["within"] is None or pd.api.types.is_list_like(given["within"]):
        raise GeoSOMError(
            "Regions of partitioned data need within= (--within), a column of groups that each fit "
            "in memory, such as states. Otherwise call compute() on the data first."
        )
    refused = [name for name in _IN_MEMORY if given[name] is not None]
    refused += ["undersized"] * (given["undersized"] == "merge")
    refused += ["neighbors"] * (not isinstance(given["neighbors"], str))
    if refused:
        refuse_partitioned(data, listing(refused))
    return find_column(data._meta, given["within"]).name


def _shares(frame: Any, call: Call, selection: Selection) -> pd.DataFrame:
    """Give each group's areas, and how many regions its minimums allow and its maximums need."""
    areas, rules = frame[selection.areas(frame)], call.rules
    groups = find_column(areas, rules.within)
    if (blank := groups.isna() | (groups.astype(str).str.strip() == "")).any():
        raise GeoSOMError(
            f"within is blank in row {listing(areas.index[blank].tolist())}. "
            "Give each area a group, or pass those as exclude."
        )
    table = {
        ("areas", ""): np.ones(len(areas)),
        ("most", ""): np.full(len(areas), 1 / (rules.min_areas or 1)),
    }
    for side, option in {"most": "min_total", "least": "max_total"}.items():
        for name, bound in rules.amounts(option).items():
            amounts = read_amounts(areas, name, np.arange(len(areas)), call.options["na_values"])[0]
            table |= {(side, str(name)): amounts / bound} if bound else {}
    return (
        pd.DataFrame(table | {("least", ""): np.zeros(len(areas))}).groupby(groups.to_numpy()).sum()
    )


def _shared_out(count: int, shares: pd.DataFrame) -> dict[Hashable, int]:
    """Give each further region to the group with the most areas per region, if it has room."""
    sizes = shares["areas"].to_numpy().ravel()
    least = np.ceil(shares[["least"]].max(axis=1).to_numpy() - 1e-9).clip(1).astype(int)
    most = np.floor(shares[["most"]].min(axis=1).to_numpy() + 1e-9).clip(1).astype(int)
    if not least.sum() <= count <= most.sum():
        raise GeoSOMError(
            f"n_regions={count} does not fit the {counted(len(sizes), 'group')} and the rules, "
            f"which allow from {least.sum():,} to {most.sum():,}."
        )
    for _ in range(count - least.sum()):
        least[np.where(least < most, sizes / least, -1).argmax()] += 1
    return dict(zip(shares.index, least.tolist(), strict=True))


def _draw(frame: Any, call: Call, run: Any, encoding: Encoding, counts: dict[Any, Any]) -> _Drawn:
    given, codes = call.options, np.full(len(frame), -1)
    is_area = Selection(given["exclude"]).areas(frame)
    groups = find_column(frame, given["within"]).reset_index(drop=True)[is_area]
    tables = [pd.DataFrame({"group": groups[:0].to_numpy()})]
    notices: list[str] = []
    for group, own in groups.groupby(groups, observed=True):
        areas = frame.iloc[own.index]
        alone = call.but(n_regions=counts[group], within=None, n_jobs=1, progress=False)
        try:
            layers = apply_layers(areas, encoding, 1, given["weight_by"])
            result = run(areas, alone, alone.problem_on(areas, layers))
        except GeoSOMError as error:
            raise GeoSOMError(f"In group {group!r}: {error}") from error
        codes[own.index] = codes.max() + 1 + result.labels.to_numpy()
        tables.append(_figures(result, areas, given).assign(group=group))
        found = *layers.geography.notices, *result._problem.neighbors.notices
        notices += [f"In group {group!r}: {notice}" for notice in found]
    return _Drawn(frame, codes, pd.concat(tables[1:] or tables, ignore_index=True), notices)


def _figures(result: Any, areas: Any, given: dict[str, Any]) -> pd.DataFrame:
    """Give each region's size, and the figures from which the fit of the whole follows."""
    layers, codes, weights = result._problem.layers, result._codes, np.ones(len(areas))
    if given["weight_by"] is not None:
        rows = layers.geography.rows
        weights = read_amounts(areas, given["weight_by"], rows, layers.na_values)[0]
    values = layers.attributes
    left = residuals(values, codes, weights)
    counts = pd.DataFrame(weights[:, None] * ~np.isnan(values)).groupby(codes).sum()
    means = pd.DataFrame(values - left).groupby(codes).first()
    figures = pd.concat([counts, means], axis=1, ignore_index=True)
    return figures.assign(
        n_areas=np.bincount(codes),
        weight=np.bincount(codes, weights),
        within=np.bincount(codes, weights * np.nansum(left**2, axis=1)),
        is_undersized=np.bincount(codes, result._rules.flagged) > 0,
    )


def _scores(regions: pd.DataFrame, width: int) -> pd.Series:
    unit, alike = regions["weight"].sum() / regions["n_areas"].sum(), np.zeros(len(regions), int)
    counts, means = (regions[list(range(at, at + width))].to_numpy(float) for at in (0, width))
    between = sum(sums_of_squares(means[:, [at]], alike, counts[:, at])[0] for at in range(width))
    return scores_of(regions["within"].sum() / unit, (regions["within"].sum() + between) / unit)


def _notices(regions: pd.DataFrame, of_groups: list[str]) -> list[str]:
    """Name the regions that `undersized` let pass, and repeat the first of the groups' notices."""
    short = regions["label"][regions["is_undersized"].astype(bool)].tolist()
    notices = [f"{under_minimum(short)}."] * bool(short) + of_groups[:MOST_NOTICES]
    if (n_more := len(of_groups) - MOST_NOTICES) > 0:
        notices.append(f"The groups have {counted(n_more, 'more notice')}.")
    return notices


def _summary(drawn: _Drawn) -> tuple[pd.DataFrame, list[str]]:
    return drawn.regions, drawn.notices


def _labelled(drawn: _Drawn, numbers: pd.Series | None) -> Any:
    known = pd.Series([] if numbers is None else numbers.droplevel("part"), dtype="Int64")
    return with_columns(drawn.frame, known.reindex(drawn.codes).to_frame("region"))
