"""The options that every run shares, and the problem and the map that they describe."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import geopandas as gpd
from sklearn.base import clone

from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import GeoSOMError
from geosom_gis.geo.neighbors import find_neighbors
from geosom_gis.model.columns import read_layers
from geosom_gis.model.geosom import GeoSOM
from geosom_gis.model.layers import fit_layers
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import RuleOptions, read_groups

_NO_RULES = RuleOptions()
_OF_THE_CALL = "columns", "spatial_weight", "scaling", "crs"


class Setup(NamedTuple):
    """The options as the user gave them; see `regionalize`."""

    columns: Any
    spatial_weight: float
    scaling: str | None
    crs: Any
    neighbors: Any
    islands: str
    links: Any
    exclude: Any
    weight_by: Hashable | None
    random_state: Any
    n_jobs: int | None
    progress: bool | None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Setup":
        """Pick these options from a call's arguments."""
        return cls(*(arguments[name] for name in cls._fields))

    def prepare(self, gdf: gpd.GeoDataFrame, rules: RuleOptions = _NO_RULES) -> Problem:
        """Build the layers and the neighbours."""
        seed = as_seed(self.random_state)
        layers = fit_layers(
            gdf,
            self.columns,
            self.spatial_weight,
            self.scaling,
            self.crs,
            self.n_jobs,
            exclude=self.exclude,
            weight_by=self.weight_by,
            ruled=rules.columns(),
        )
        groups = read_groups(gdf, rules.within, layers.geography)
        codes = groups.codes if groups else None
        found = find_neighbors(layers.geography, self.neighbors, self.islands, self.links, codes)
        weight = float(self.spatial_weight)
        return Problem(layers, groups, found, weight, seed, self.n_jobs, self.progress)

    def map_for(self, given: GeoSOM | None, problem: Problem) -> GeoSOM:
        """Clone the user's map, and give it the call's options."""
        if given is not None and not isinstance(given, GeoSOM):
            raise GeoSOMError(f"som must be a GeoSOM; got {type(given).__name__}.")
        som, defaults = GeoSOM() if given is None else clone(given), GeoSOM().get_params()
        options = {name: getattr(self, name) for name in _OF_THE_CALL}
        for name, value in options.items():
            own = getattr(som, name)
            read = read_layers if name == "columns" else lambda option: option
            if read(own) not in (read(defaults[name]), read(value)):
                raise GeoSOMError(
                    f"som has {name}={own!r}, but the call has {name}={value!r}. "
                    f"Set {name} in the call only."
                )
        running = {"random_state": problem.seed, "n_jobs": self.n_jobs, "progress": self.progress}
        unset = {name: x for name, x in running.items() if getattr(som, name) == defaults[name]}
        return som.set_params(**options, **unset)
