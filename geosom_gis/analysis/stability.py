"""How firmly each area belongs to its region."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import GeoSOMError, check_count
from geosom_gis.model.geosom import train_on
from geosom_gis.progress import bar
from geosom_gis.solver.clusters import find_clusters
from geosom_gis.solver.naming import match_labels
from geosom_gis.solver.regions import plan_zoning

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition


def stability(result: "Partition", n_runs: int, random_state: Any) -> pd.Series:
    """Give the share of runs, on other seeds and resampled data, in which an area keeps its label.

    Areas cannot be left out without cutting the map, so each gets a random weight instead (the
    Bayesian bootstrap). A run's groups are matched one to one with the result's by their overlap.
    """
    if result._som is None:
        raise GeoSOMError(
            "stability repeats a run, so it needs a result of regionalize or cluster."
        )
    problem, rng = result._problem, np.random.default_rng(as_seed(random_state))
    kept, count = np.zeros(len(problem)), len(result._values)
    with bar("Resampling", check_count("n_runs", n_runs), problem.progress) as steps:
        for _ in range(n_runs):
            weights, seed = (
                problem.layers.weights * rng.exponential(size=len(problem)),
                int(rng.integers(2**31)),
            )
            layers = replace(problem.layers, weights=weights / weights.mean())
            again = replace(problem, layers=layers, seed=seed, progress=False)
            som = clone(result._som).set_params(
                random_state=seed, shape=result._som.shape_, progress=False
            )
            neurons = train_on(som, layers)
            if result._rules is None:
                codes = find_clusters(again, som, neurons, [count], problem.method)[0]
            else:
                codes = (
                    plan_zoning(again, replace(result._rules, count=count), problem.method)
                    .solve(neurons)
                    .codes
                )
            kept += match_labels(codes, result._codes, np.full(count, -1))[codes] == result._codes
            steps.update()
    shares = problem.layers.geography.restore(kept / n_runs, np.nan)
    return pd.Series(shares, result._frame.index, name="stability")
