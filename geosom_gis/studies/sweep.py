"""Many settings of one run, and the choice among them."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from geosom_gis.analysis.partition import Partition
from geosom_gis.analysis.runs import cluster, draw_clusters, draw_regions, regionalize, trained
from geosom_gis.analysis.setup import Setup
from geosom_gis.errors import GeoSOMError, check_amount, check_choice, listing
from geosom_gis.model.layers import geometry_of
from geosom_gis.progress import bar
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.regions import EFFORTS
from geosom_gis.solver.rules import RuleOptions
from geosom_gis.studies.swept import Sweep

_SCORES = [
    "r2",
    "silhouette",
    "calinski_harabasz",
    "mean_ipq",
    "join_ratio",
    "cut_edges",
    "n_pieces",
]
_LISTS_THEMSELVES = ("links", "exclude", "within", "together", "start")

Run = Callable[[], Partition]


def sweep(gdf: gpd.GeoDataFrame, columns: Any = None, **options: Any) -> Sweep:
    """Run `regionalize`, or with `n_clusters` `cluster`, on every combination of listed options.

    Any option may be a list or a range. The defaults are those functions', except that `n_regions`
    runs from 2 to 20 and `effort` is "quick". Neighbours, layers and maps are made once for all the
    settings that share them. A setting that is impossible gets an `error` in its row.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> areas = datasets.planted(400, 5)
    >>> sweep(areas, ["x0", "x1", "x2"], n_regions=range(2, 10)).best_params
    {'n_regions': 5, 'effort': 'quick'}
    """
    function = cluster if "n_clusters" in options else regionalize
    defaults = {name: one.default for name, one in inspect.signature(function).parameters.items()}
    if unknown := [name for name in options if name not in defaults]:
        raise GeoSOMError(f"{function.__name__} has no option {listing(unknown)}. See its help.")
    if function is regionalize:
        most = min(20, len(geometry_of(gdf)))
        options = {"n_regions": range(min(2, most), most + 1), "effort": "quick"} | options
    swept = {name: list(value) for name, value in options.items() if _is_swept(name, value, gdf)}
    if empty := [name for name, values in swept.items() if not values]:
        raise GeoSOMError(f"{listing(empty)} lists no values. Give at least one.")
    choices = [
        dict(zip(swept, at, strict=True))
        for at in product(*(range(len(x)) for x in swept.values()))
    ]
    settings = [options | {name: swept[name][at] for name, at in one.items()} for one in choices]
    complete = [defaults | setting | {"columns": columns} for setting in settings]
    runs = list(_runs(gdf, complete, choices))
    with bar("Sweeping", len(runs), complete[0]["progress"]) as steps:
        rows, results = [], []
        for real, shuffled in runs:
            row, result = _scored(real, shuffled)
            rows.append(row)
            results.append(result)
            steps.update()
    if not any(results):
        raise GeoSOMError(f"No setting is possible. The first: {rows[0]['error']}")
    given = pd.DataFrame(
        {name: pd.Series([one[name] for one in settings]) for name in swept}, range(len(rows))
    )
    scores = pd.DataFrame(rows, columns=["count", "r2", "r2_shuffled", *_SCORES[1:], "error"])
    return Sweep(given, scores.astype({"count": "Int64"}), settings, results)


def _is_swept(name: str, value: Any, gdf: gpd.GeoDataFrame) -> bool:
    if name in _LISTS_THEMSELVES:  # a list of values is one setting; one of columns is several
        return (
            isinstance(value, list)
            and len(value) > 0
            and all(
                one is None or isinstance(one, pd.Series) or (isinstance(one, str) and one in gdf)
                for one in value
            )
        )
    return isinstance(value, list | range | np.ndarray) or (
        isinstance(value, tuple) and name != "n_clusters"
    )


def _runs(
    gdf: gpd.GeoDataFrame, settings: list[dict[str, Any]], choices: list[dict[str, int]]
) -> Iterator[tuple[Run, Run]]:
    """Prepare each setting's run on the data, and on shuffled data. Bad input is refused here."""
    problems: dict[Any, Problem] = {}
    maps: dict[Any, tuple[Any, ...]] = {}
    geometry_of(gdf)
    frame = gdf.copy()
    for setting, choice in zip(settings, choices, strict=True):
        setup = Setup.of(setting | {"progress": False})
        rules = RuleOptions(
            **{name: setting[name] for name in RuleOptions._fields if name in setting}
        )
        shared = [
            choice.get(name) for name in [*Setup._fields, "within"] if name != "spatial_weight"
        ]
        key = *shared, *rules.columns()
        if key not in problems:
            problems[key] = setup.prepare(gdf, rules)
        problem = problems[key].reweighted(check_amount("spatial_weight", setup.spatial_weight))
        both = problem, _shuffled(problem)
        setup.map_for(setting["som"], problem)
        key += problem.spatial_weight, choice.get("som")
        if key not in maps:
            maps[key] = tuple(cache(partial(trained, setup, setting["som"], one)) for one in both)
        if "n_clusters" in setting:
            draw = partial(draw_clusters, frame, setting["n_clusters"], setting["grouping"])
        else:
            check_choice("effort", setting["effort"], EFFORTS)
            draw = partial(draw_regions, frame, rules, setting["n_regions"], setting["effort"])
        real, shuffled = (
            partial(draw, one, train) for one, train in zip(both, maps[key], strict=True)
        )
        yield real, shuffled


def _shuffled(problem: Problem) -> Problem:
    """Deal each column out anew, which leaves no structure in space or between the columns."""
    rng, layers = np.random.default_rng(problem.seed), problem.layers
    return replace(
        problem, layers=replace(layers, attributes=rng.permuted(layers.attributes, axis=0))
    )


def _scored(real: Run, shuffled: Run) -> tuple[dict[str, Any], Partition | None]:
    try:
        result = real()
    except GeoSOMError as error:
        return {"error": str(error)}, None
    scores = result._diagnostics.scores
    row = {"count": len(result._values)} | {name: scores[name] for name in _SCORES}
    with suppress(GeoSOMError):  # a tight rule may not be met a second time
        row["r2_shuffled"] = (
            shuffled()._diagnostics.fit["r2"] if result._diagnostics.names else np.nan
        )
    return row, result
