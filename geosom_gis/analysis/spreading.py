"""`regionalize(within=...)` on partitions: each group is drawn by itself, on one shared scale."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.analysis.call import Call
from geosom_gis.analysis.partitioned import PartitionedResult, scores_of
from geosom_gis.compiled.parts import Parts, dask_module, refuse_partitioned
from geosom_gis.errors import GeoSOMError, counted, listing
from geosom_gis.files.adding import with_columns
from geosom_gis.files.columns import find_column
from geosom_gis.model.attributes import read_amounts
from geosom_gis.model.encoding import Encoding
from geosom_gis.model.layers import apply_layers
from geosom_gis.model.partitioned import Selection, fit_partitions
from geosom_gis.solver.count import asked_count

# These need all the areas at once, or name some by index.
_IN_MEMORY = "balance", "together", "fixed", "start", "links"


class _Drawn(NamedTuple):
    """A partition, each row's region within its group, and a row of figures for each region."""

    frame: Any
    codes: np.ndarray
    regions: pd.DataFrame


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

    regions = pd.concat(drawn.each(_regions), keys=range(len(drawn.items)), names=["part", "code"])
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
    return _Drawn(frame, codes, pd.concat(tables[1:] or tables, ignore_index=True))


def _figures(result: Any, areas: Any, given: dict[str, Any]) -> pd.DataFrame:
    """Give each region's size, and the sums from which the fit of the whole follows."""
    layers, weights = result._problem.layers, np.ones((len(areas), 1))
    if given["weight_by"] is not None:
        rows = layers.geography.rows
        weights[:, 0] = read_amounts(areas, given["weight_by"], rows, layers.na_values)[0]
    values = layers.attributes
    terms = np.hstack([weights * ~np.isnan(values), weights * values, weights * values**2])
    sums = pd.DataFrame(terms).assign(n_areas=1, weight=weights).groupby(result._codes).sum()
    return sums.reset_index(drop=True)


def _scores(regions: pd.DataFrame, width: int) -> pd.Series:
    unit = regions["weight"].sum() / regions["n_areas"].sum()
    counts, sums, squares = np.hsplit(regions[list(range(3 * width))].to_numpy(float) / unit, 3)

    def left(n: np.ndarray, total: np.ndarray) -> float:
        return float(squares.sum() - (total**2 / np.where(n > 0, n, 1)).sum())

    return scores_of(left(counts, sums), left(counts.sum(axis=0), sums.sum(axis=0)))


def _regions(drawn: _Drawn) -> pd.DataFrame:
    return drawn.regions


def _labelled(drawn: _Drawn, numbers: pd.Series | None) -> Any:
    known = pd.Series([] if numbers is None else numbers.droplevel("part"), dtype="Int64")
    return with_columns(drawn.frame, known.reindex(drawn.codes).to_frame("region"))
