"""`regionalize`, `cluster` and `evaluate`."""

from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd
from sklearn.base import clone

from geosom_gis.analysis.labels import read_labels
from geosom_gis.analysis.partition import Partition
from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import GeoSOMError, counted
from geosom_gis.geo.neighbors import find_neighbors
from geosom_gis.model.attributes import column_names
from geosom_gis.model.geosom import GeoSOM, train_on
from geosom_gis.model.layers import fit_layers
from geosom_gis.solver.count import asked_count
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.regions import find_regions, least_regions

Scaling = Literal["standard", "robust", "minmax", "variance"] | None
Islands = Literal["link", "separate", "raise"]
_NEURONS_PER_CLUSTER = 4


def regionalize(
    gdf: gpd.GeoDataFrame,
    columns: Any = None,
    *,
    n_regions: int | Literal["auto"] = "auto",
    spatial_weight: float = 1.0,
    neighbors: Any = "rook",
    islands: Islands = "link",
    crs: Any = "auto",
    scaling: Scaling = "standard",
    som: GeoSOM | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Divide areas into connected regions that are alike inside.

    Every area with a geometry gets a region, whatever its blanks. Regions are numbered from the
    largest down, and do not depend on the order of the rows or the number of threads.

    Parameters
    ----------
    gdf : GeoDataFrame
        Polygons or points. It is not changed.
    columns : list, optional
        The numeric columns to be alike in. With none, regions follow shape and size alone.
    n_regions : int or "auto"
        "auto" takes the knee of the fit curve.
    spatial_weight : float
        How much geography counts: 0 asks for the best fit alone, more gives rounder regions.
    neighbors : "rook", "queen", or a libpysal Graph or W
        Rook needs a stretch of shared border, queen a point. A graph is matched by index.
    islands : "link", "separate" or "raise"
        Join each detached piece to its nearest area, give it regions of its own, or refuse.
    crs : "auto", "planar" or a projected CRS
        Where to measure. Results are always in the CRS of `gdf`.
    scaling : "standard", "robust", "minmax", "variance" or None
        How each column is scaled.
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
    layer_options = columns, spatial_weight, scaling, crs
    problem = _prepare(gdf, layer_options, neighbors, islands, random_state, n_jobs, progress)
    count = asked_count("n_regions", n_regions, len(problem))
    least_regions(problem, count)
    som = _map_for(som, layer_options, problem)
    neurons = train_on(som, problem.layers, np.ones(len(problem)))
    return _found(gdf, problem, find_regions(problem, neurons, count), "region", count, som)


def cluster(
    gdf: gpd.GeoDataFrame,
    columns: Any,
    *,
    n_clusters: int | Literal["auto"] = "auto",
    spatial_weight: float = 1.0,
    neighbors: Any = "rook",
    islands: Islands = "link",
    crs: Any = "auto",
    scaling: Scaling = "standard",
    som: GeoSOM | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Group the neurons of a GeoSOM into clusters, which may be scattered on the ground.

    The options are those of `regionalize`. At `spatial_weight` 1 location counts as much as all
    the columns together, and at 0 not at all. `neighbors` and `islands` serve the diagnostics only.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> cluster(datasets.squareville(), ["S"], n_clusters=3).regions["n_areas"].tolist()
    [40, 30, 30]
    """
    from geosom_gis.solver.clusters import find_clusters  # sklearn.cluster is slow to import

    layer_options = columns, spatial_weight, scaling, crs
    problem = _prepare(gdf, layer_options, neighbors, islands, random_state, n_jobs, progress)
    count = asked_count("n_clusters", n_clusters, len(problem))
    som = _map_for(som, layer_options, problem)
    neurons = train_on(
        som, problem.layers, np.ones(len(problem)), _NEURONS_PER_CLUSTER * (count or 1)
    )
    codes = find_clusters(problem, som.codebook_, neurons, count)
    return _found(gdf, problem, codes, "cluster", count, som)


def evaluate(
    gdf: gpd.GeoDataFrame,
    columns: Any,
    labels: Any,
    *,
    neighbors: Any = "rook",
    islands: Islands = "link",
    crs: Any = "auto",
    scaling: Scaling = "standard",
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
    layer_options = columns, 1.0, scaling, crs
    problem = _prepare(gdf, layer_options, neighbors, islands, random_state, n_jobs, progress)
    geography = problem.layers.geography
    codes, values = read_labels(gdf, labels, geography.rows)
    unlabelled = f"No label, and so no part in the diagnostics, for {geography.named(codes < 0)}."
    notices = [unlabelled] if (codes < 0).any() else []
    return Partition(gdf.copy(), problem, codes, values, "region", notices, None)


def _prepare(
    gdf: gpd.GeoDataFrame,
    layer_options: tuple[Any, float, Scaling, Any],
    neighbors: Any,
    islands: Islands,
    random_state: Any,
    n_jobs: int | None,
    progress: bool | None,
) -> Problem:
    seed = as_seed(random_state)
    layers = fit_layers(gdf, *layer_options, n_jobs)
    found = find_neighbors(layers.geography, neighbors, islands)
    return Problem(layers, found, float(layer_options[1]), seed, n_jobs, progress)


def _map_for(given: GeoSOM | None, layer_options: tuple[Any, ...], problem: Problem) -> GeoSOM:
    """Clone the user's map, and give it the call's options."""
    if given is not None and not isinstance(given, GeoSOM):
        raise GeoSOMError(f"som must be a GeoSOM; got {type(given).__name__}.")
    som, defaults = GeoSOM() if given is None else clone(given), GeoSOM().get_params()
    options = dict(zip(["columns", "spatial_weight", "scaling", "crs"], layer_options, strict=True))
    options["columns"] = problem.layers.names or None
    for name, value in options.items():
        own = getattr(som, name)
        own = column_names(own) or None if name == "columns" else own
        if own != defaults[name] and own != value:
            raise GeoSOMError(
                f"som has {name}={own!r}, but the call has {name}={value!r}. "
                f"Set {name} in the call only."
            )
    running = {"random_state": problem.seed, "n_jobs": problem.n_jobs, "progress": problem.progress}
    unset = {name: value for name, value in running.items() if getattr(som, name) == defaults[name]}
    return som.set_params(**options, **unset)


def _found(
    gdf: gpd.GeoDataFrame,
    problem: Problem,
    codes: np.ndarray,
    kind: str,
    asked: int | None,
    som: GeoSOM,
) -> Partition:
    values = pd.Index(np.arange(codes.max() + 1))
    notices = (
        [] if asked else [f"Chose {counted(len(values), kind)}, at the knee of the fit curve."]
    )
    return Partition(gdf.copy(), problem, codes, values, kind, notices, som)
