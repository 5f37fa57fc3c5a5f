"""`regionalize`, `cluster` and `evaluate`."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd

from geosom_gis.analysis.call import Call
from geosom_gis.analysis.partition import Partition
from geosom_gis.analysis.partitioned import cluster_partitions
from geosom_gis.analysis.partitioned_regions import regionalize_partitions
from geosom_gis.compiled.parts import is_partitioned, refuse_partitioned
from geosom_gis.errors import counted
from geosom_gis.model.fitted import Grouping
from geosom_gis.model.geosom import GeoSOM
from geosom_gis.model.labels import read_labels
from geosom_gis.solver.clusters import find_clusters
from geosom_gis.solver.count import asked_tiers
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.regions import plan_zoning
from geosom_gis.solver.rules import read_rules

Scaling = Literal["standard", "robust", "minmax", "variance"] | None
Islands = Literal["link", "separate", "raise"]
Totals = Mapping[Any, float] | None
Trainer = Callable[[int], tuple[GeoSOM, np.ndarray]]


def regionalize(
    gdf: gpd.GeoDataFrame,
    columns: Any = None,
    *,
    n_regions: int | Literal["auto", "max"] = "auto",
    spatial_weight: float = 1.0,
    effort: Literal["quick", "normal", "thorough"] = "normal",
    min_total: Totals = None,
    max_total: Totals = None,
    min_areas: int | None = None,
    balance: Totals = None,
    within: Any = None,
    undersized: Literal["raise", "merge", "flag"] = "raise",
    together: Any = None,
    fixed: Mapping[Any, Any] | None = None,
    start: Any = None,
    neighbors: Any = "rook",
    islands: Islands = "link",
    links: Any = None,
    exclude: Any = None,
    weight_by: Hashable | None = None,
    crs: Any = "auto",
    scaling: Scaling = "standard",
    log: Any = None,
    rates: Mapping[Any, Any] | None = None,
    na_values: Any = None,
    som: GeoSOM | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Divide areas into connected regions that are alike inside.

    Every area with a geometry gets a region, whatever its blanks. Regions are numbered from the
    largest down, and do not depend on the order of the rows or the number of threads. Every rule
    holds in the result; otherwise the call raises a `GeoSOMError` that says what to loosen.

    Parameters
    ----------
    gdf : GeoDataFrame
        Polygons or points. It is not changed. One of dask-geopandas gives a `PartitionedResult`.
    columns : list or dict, optional
        The numeric columns to be alike in, or named layers of them; see `Layer`. With none,
        regions follow shape and size alone.
    n_regions : int, "auto" or "max"
        "auto" chooses from the fit curve, or takes the number in `start`. "max" makes as many as
        the minimums allow.
    spatial_weight : float
        How much geography counts: 0 asks for the best fit alone, more gives rounder regions.
    effort : "quick", "normal" or "thorough"
        How much to search. It is counted in work, so results repeat under any load.
    min_total, max_total : dict, optional
        Bounds on each region's sum of any columns, as in ``{"population": 20_000}``. A blank is 0.
    min_areas : int, optional
        The fewest areas in a region.
    balance : dict, optional
        ``{"population": 0.02}`` keeps each region within 2% of an equal share.
    within : column name, Series or array, optional
        Groups, such as states, whose borders no region crosses.
    undersized : "raise", "merge" or "flag"
        For a group below a minimum: refuse, cross as few borders as possible, or make it one
        region and mark that in `regions`.
    together : column name, Series or array, optional
        Areas with the same value share a region. A blank ties nothing.
    fixed : dict, optional
        Index values, each with the label of the region that it must be in.
    start : column name, Series or array, optional
        Existing districts to improve. They keep their names, and `moved` lists the changes.
    neighbors : "rook", "queen", or a libpysal Graph or W
        Rook needs a stretch of shared border, queen a point. A graph is matched by index.
    islands : "link", "separate" or "raise"
        Join each detached piece to its nearest area, give it regions of its own, or refuse.
    links : list of pairs, optional
        Index values that are neighbours too, as across a bridge.
    exclude : index values, a mask, or the name of a column of flags, optional
        Rows, such as lakes, that get no region and have no part in any figure.
    weight_by : column name, optional
        Areas count by this column in the map, the fit and the scores. A blank is 0.
    crs : "auto", "planar" or a projected CRS
        Where to measure. Results are always in the CRS of `gdf`.
    scaling : "standard", "robust", "minmax", "variance" or None
        How each column is scaled.
    log : list, optional
        Skewed columns, to be taken as log(1 + x).
    rates : dict, optional
        ``{"renters": "households"}`` divides the one by the other, before any log. Where the
        denominator is 0, the rate is a blank.
    na_values : list, optional
        Words or numbers that mean no data, besides the US Census Bureau's codes.
    som : GeoSOM, optional
        Carries the training options, such as `shape` and `epochs`. It is cloned.
    random_state : int, Generator or None
    n_jobs : int, optional
        Threads; all cores by default.
    progress : bool, optional
        Show bars. By default they appear on long work in a terminal or notebook.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> result = regionalize(datasets.georgia(), ["PctPov", "PctBach"], n_regions=4)
    >>> result.regions["n_pieces"].tolist()
    [1, 1, 1, 1]
    """
    return _run(regionalize, locals())


def cluster(
    gdf: gpd.GeoDataFrame,
    columns: Any,
    *,
    n_clusters: int | tuple[int, ...] | Literal["auto"] = "auto",
    spatial_weight: float = 1.0,
    grouping: Grouping = "kmeans",
    neighbors: Any = "rook",
    islands: Islands = "link",
    links: Any = None,
    exclude: Any = None,
    weight_by: Hashable | None = None,
    crs: Any = "auto",
    scaling: Scaling = "standard",
    log: Any = None,
    rates: Mapping[Any, Any] | None = None,
    na_values: Any = None,
    som: GeoSOM | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Group the neurons of a GeoSOM into clusters, which may be scattered on the ground.

    The options are those of `regionalize`. At `spatial_weight` 1 location counts as much as all
    the columns together, and at 0 not at all. The neighbours serve the diagnostics only.

    `grouping` is "kmeans" or "ward" on the means of the neurons' areas, or "basins" of the
    U-matrix. Several counts, as in ``n_clusters=(8, 26)``, give tiers that nest: `labels` is the
    finest, and `tiers` has them all.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> cluster(datasets.squareville(), ["S"], n_clusters=3).regions["n_areas"].tolist()
    [40, 30, 30]
    """
    return _run(cluster, locals())


def evaluate(
    gdf: gpd.GeoDataFrame,
    columns: Any,
    labels: Any,
    *,
    neighbors: Any = "rook",
    islands: Islands = "link",
    links: Any = None,
    exclude: Any = None,
    weight_by: Hashable | None = None,
    crs: Any = "auto",
    scaling: Scaling = "standard",
    log: Any = None,
    rates: Mapping[Any, Any] | None = None,
    na_values: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Score anyone's labels with the same diagnostics.

    `labels` is a column's name, a Series (matched by index), or an array (matched by position).
    Their values are kept, and areas with a null label are left out. The other options are those of
    `regionalize`.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> town = datasets.squareville()
    >>> evaluate(town, ["S"], town["S"] > 500).regions["n_pieces"].to_dict()
    {False: 1, True: 2}
    """
    return _run(evaluate, locals())


def run_on(
    frame: gpd.GeoDataFrame, call: Call, problem: Problem, train: Trainer | None = None
) -> Partition:
    """Carry out a call on a prepared problem. `train` may give a map that is there already."""
    if call.function == "evaluate":
        return _scored(frame, call, problem)
    draw = _regions if call.function == "regionalize" else _clusters
    return draw(frame, call, problem, train or partial(call.trained, problem))


def _run(function: Callable[..., Partition], arguments: dict[str, Any]) -> Any:
    call, gdf = Call.of(function, arguments), arguments["gdf"]
    if is_partitioned(gdf) and function is cluster:
        return cluster_partitions(gdf, call)
    if is_partitioned(gdf) and function is regionalize:
        return regionalize_partitions(gdf, call, run_on)
    refuse_partitioned(gdf, function.__name__)
    problem = call.prepare(gdf)
    return run_on(gdf.copy(), call, problem)


def _regions(frame: gpd.GeoDataFrame, call: Call, problem: Problem, train: Trainer) -> Partition:
    rules = read_rules(frame, problem, call.rules, call.options["n_regions"])
    zoning = plan_zoning(problem, rules, call.options["effort"])
    som, neurons = train(1)
    codes, values = zoning.solve(neurons)
    notices = _choice(len(values), "region", zoning.rules.count)
    return Partition(frame, problem, call.record(), codes, values, notices, som, zoning.rules)


def _clusters(frame: gpd.GeoDataFrame, call: Call, problem: Problem, train: Trainer) -> Partition:
    grouping = call.options["grouping"]
    counts = asked_tiers(call.options["n_clusters"], len(problem))
    som, neurons = train(call.least_neurons(counts))
    *coarser, codes = find_clusters(problem, som, neurons, counts, grouping)
    values = pd.Index(np.arange(codes.max() + 1))
    notices = [] if counts else _choice(len(values), "cluster", "auto")
    return Partition(frame, problem, call.record(), codes, values, notices, som, None, coarser)


def _scored(frame: gpd.GeoDataFrame, call: Call, problem: Problem) -> Partition:
    geography = problem.layers.geography
    codes, values = read_labels(frame, call.options["labels"], geography.rows, "labels")
    unlabelled = f"No label, and so no part in the diagnostics, for {geography.named(codes < 0)}."
    notices = [unlabelled] if (codes < 0).any() else []
    return Partition(frame, problem, call.record(), codes, values, notices, None)


def _choice(count: int, kind: str, asked: int | str) -> list[str]:
    reasons: dict[int | str, str] = {
        "auto": "from the fit curve; a sweep shows how clear that is",
        "max": "the most that were found to obey the rules",
    }
    return [f"Chose {counted(count, kind)}, {reasons[asked]}."] if asked in reasons else []
