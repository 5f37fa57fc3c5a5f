"""The result of a run."""

from collections.abc import Hashable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd

from geosom_gis.analysis import hotspots, predicting, profiles, summary, zones
from geosom_gis.diagnostics.tables import Diagnostics
from geosom_gis.files.names import free_name
from geosom_gis.files.saved import write_saved
from geosom_gis.geo.neighbors import as_libpysal
from geosom_gis.model.geosom import GeoSOM, map_errors
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import Rules

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Level = Literal["areas", "regions"]


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """Labelled areas, with their diagnostics, pictures and files.

    `regionalize`, `cluster` and `evaluate` make it. It is read-only: each table is computed on
    first use and handed out as a copy. A statistic that is undefined is NaN, and `notices` says
    why.
    """

    _frame: gpd.GeoDataFrame
    _problem: Problem
    _options: dict[str, Any]
    _codes: np.ndarray  # by area: the label's position in `_values`, or -1
    _values: pd.Index
    _notices: list[str]
    _som: GeoSOM | None
    _rules: Rules | None = None
    _coarser: Sequence[np.ndarray] = ()  # the codes of any tiers above `_codes`

    @cached_property
    def som(self) -> GeoSOM | None:
        """The fitted map; None from `evaluate`. Refitting it leaves this result as it is."""
        return deepcopy(self._som)

    @property
    def options(self) -> dict[str, Any]:
        """The function, the version and every option that made this result, as JSON's types."""
        return deepcopy(self._options)

    @property
    def labels(self) -> pd.Series:
        """Each row's label, on the input's index; null for a row without a geometry."""
        codes = self._problem.layers.geography.restore(self._codes, -1)
        return pd.Series(_take(self._values, codes), self._frame.index, name=self._kind)

    @property
    def tiers(self) -> pd.DataFrame:
        """The labels in each tier, from the coarsest, under its number of groups."""
        restore = self._problem.layers.geography.restore
        columns = {
            int(codes.max()) + 1: _take(pd.Index(np.arange(codes.max() + 1)), restore(codes, -1))
            for codes in self._coarser
        }
        return pd.DataFrame(columns | {len(self._values): self.labels.array}, self._frame.index)

    @property
    def regions(self) -> gpd.GeoDataFrame:
        """The dissolved regions in the input's CRS, indexed by label.

        `ipq` is the isoperimetric quotient; `main_share` the share of the areas in the largest
        piece; `join_ratio` the share of the areas' neighbours that are inside; `diameter` the
        longest shortest path, in steps; `n_links` the links to islands that it holds. Each
        column with a size rule adds its total, and `within` the region's group.
        """
        return gpd.GeoDataFrame(
            self._table.copy(), geometry=self._diagnostics.shapes.copy(), crs=self._frame.crs
        )

    @property
    def colors(self) -> pd.Series:
        """Each label's colour in every picture and export. Neighbours never look alike."""
        from geosom_gis.plots.palette import label_colors

        colors = label_colors(len(self._values), self._diagnostics.contiguity.adjacent_labels())
        return pd.Series(colors, self._values.rename(self._kind), name="color")

    @property
    def links(self) -> pd.DataFrame:
        """The pairs of index values that were linked to join detached pieces."""
        one, other = map(self._problem.layers.geography.ids, self._problem.neighbors.links.T)
        return pd.DataFrame({"area": one.to_flat_index(), "neighbor": other.to_flat_index()})

    @property
    def moved(self) -> pd.DataFrame:
        """The areas whose label differs from `start`, with both labels. Empty without a `start`."""
        labels = self.labels
        if self._rules is None or self._rules.start is None:
            return pd.DataFrame({"start": labels, self._kind: labels}).iloc[:0]
        geography = self._problem.layers.geography
        before = _take(self._rules.names, geography.restore(self._rules.start, -1))
        table = pd.DataFrame({"start": before, self._kind: labels.array}, labels.index)
        return table[geography.restore(zones.moved(self._rules, self._codes, self._values), False)]

    @property
    def residuals(self) -> pd.DataFrame:
        """Each scaled attribute minus its region's mean, on the input's index."""
        values = self._problem.layers.geography.restore(self._diagnostics.residuals, np.nan)
        return pd.DataFrame(values, self._frame.index, self._diagnostics.names)

    @property
    def moran(self) -> pd.DataFrame:
        """Moran's I of each attribute and of its residuals, with the residuals' upper-tail p."""
        return self._diagnostics.moran.copy()

    @property
    def scores(self) -> pd.Series:
        """Fit, shape and contiguity as single figures, and the map's errors."""
        return pd.Series(self._diagnostics.scores | self._map_errors, dtype=float, name="score")

    @cached_property
    def neighbors(self) -> Any:
        """The libpysal `Graph` that was used, links to islands included."""
        return as_libpysal(self._problem.layers.geography, self._problem.neighbors.graph)

    @property
    def notices(self) -> list[str]:
        """What was chosen, repaired or left undefined on the way."""
        renamed = [
            f"The data has a column like {wanted!r}, so ours is {given!r}."
            for wanted, given in self._column_names.items()
            if wanted != given
        ]
        found = [*self._problem.layers.notices, *self._problem.neighbors.notices]
        if self._rules is not None:
            geography = self._problem.layers.geography
            found = zones.rule_notices(geography, self._rules, self._codes, self._values) + found
        return [*self._notices, *found, *renamed, *self._diagnostics.reasons]

    def to_frame(self) -> gpd.GeoDataFrame:
        """Give a copy of the input with the labels and the neurons added."""
        frame = self._frame.copy()
        frame[self._column_names[self._kind]] = self.labels.array
        for count, labels in list(self.tiers.items())[:-1]:
            frame[self._column_names[f"{self._kind}_{count}"]] = labels.array
        if self._som is not None:
            neurons = pd.Index(np.arange(len(self._som.codebook_)))
            frame[self._column_names["neuron"]] = _take(neurons, self._som.labels_)
        return frame

    def profile(
        self,
        weight_by: Hashable = None,
        totals: str | Sequence[Hashable] | None = None,
        rates: profiles.Rates | None = None,
        per: float = 1000,
    ) -> pd.DataFrame:
        """Describe each region in the original units: means, totals, rates and a few words.

        `rates` looks like ``{"deaths": "population"}`` or, to name the rate, ``{"mortality":
        ("deaths", "population")}``. A rate is sum over sum, times `per`, over the areas that have
        both, with an exact 95% Poisson interval. Blanks are left out of means and totals.
        """
        return profiles.profile(self, weight_by, totals, rates, per)

    def z_scores(self, weight_by: Hashable = None) -> pd.DataFrame:
        """Give each region's attribute means in standard deviations from the mean of all areas."""
        return profiles.z_scores(self, weight_by)

    def lisa(
        self, column: Hashable, *, residuals: bool = True, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Find hot spots, cold spots and outliers by local Moran's I, on the input's index.

        Residuals are shuffled within regions and tested in the upper tail; raw values, in both
        tails. `alpha` is the false discovery rate. Rows without a value or a neighbour are blank.
        """
        return hotspots.lisa(self, column, residuals, alpha)

    def stability(self, *, n_runs: int = 20, random_state: int = 0) -> pd.Series:
        """Give how often each area stays with its region over other runs, on the input's index."""
        from geosom_gis.analysis.stability import stability

        return stability(self, n_runs, random_state)

    def stability_summary(self, shares: pd.Series | None = None) -> pd.DataFrame:
        """Sum up `stability()` by region: its mean, its least, and the share of firm areas."""
        from geosom_gis.analysis.stability import by_region

        return by_region(self, self.stability() if shares is None else shares)

    def predict(self, new: gpd.GeoDataFrame) -> pd.Series:
        """Label other areas, or new values, on their index: clusters by the map, regions by place.

        Scaling, `log` and `rates` stay as they were fitted. An area outside every region gets a
        null. That, and values that have drifted far, raise a `GeoSOMWarning`.
        """
        codes, notices = predicting.predict(self, new)
        labels = pd.Series(_take(self._values, codes), new.index, name=self._kind)
        labels.attrs["notices"] = notices
        return labels

    def reassign(self, moves: Mapping[Any, Any]) -> "Partition":
        """Give a new result with areas moved, as in ``{area: region}``."""
        from geosom_gis.analysis.reassign import reassign

        return reassign(self, moves)

    def plot(self) -> "Figure":
        """Draw the choropleth and the U-matrix in the same colours, over the diagnostics."""
        from geosom_gis.analysis.overview import draw_overview

        return draw_overview(self)

    def explore(self, *, name: Hashable = None) -> Any:
        """Give a folium map with tooltips. `name` is the column that names the areas."""
        from geosom_gis.analysis.explore import explore

        return explore(self, name=name)

    def show(self, **options: Any) -> Any:
        """Show the linked views in a notebook. It takes `height` and the options of `to_html`."""
        from geosom_gis.analysis.page import show

        return show(self, **options)

    def to_html(
        self,
        path: str | PathLike[str],
        *,
        name: Hashable = None,
        title: str | None = None,
        level: Level = "areas",
        sweep: Any = None,
        comparison: Any = None,
        stability: pd.Series | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write one page of linked views, which works offline.

        It holds the chosen attributes and the column `name`, and no others. With
        ``level="regions"`` it holds nothing about single areas.
        """
        from geosom_gis.analysis.page import to_html

        added = {"sweep": sweep, "comparison": comparison, "stability": stability}
        return to_html(
            self, path, name=name, title=title, level=level, overwrite=overwrite, **added
        )

    def to_file(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        profile: pd.DataFrame | None = None,
        level: Level = "areas",
    ) -> list[Path]:
        """Write the labelled areas, the regions and the diagnostics, and list the files.

        The suffix chooses the format. A ``.gpkg`` gets three layers and keeps any others that it
        has, and an ``.xlsx`` three sheets. Otherwise `path` gets the areas, and the other two go
        beside it as ``*_regions`` and ``*_diagnostics``. A write that fails changes nothing.
        The columns of a `profile` table are added to the regions. With ``level="regions"``,
        nothing about single areas is written.
        """
        from geosom_gis.analysis.export import to_file

        return to_file(self, path, overwrite=overwrite, profile=profile, level=level)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write this whole result, its input included, to one file, which `load` opens."""
        from geosom_gis.analysis.saving import partition_tree

        sources = self._frame.attrs.get("source", ())
        return write_saved(path, partition_tree(self), overwrite, sources)

    def __repr__(self) -> str:
        return summary.as_text(self)

    def _repr_html_(self) -> str:
        return summary.as_card(self)

    @property
    def _kind(self) -> str:
        return "cluster" if self._options["function"] == "cluster" else "region"

    @cached_property
    def _diagnostics(self) -> Diagnostics:
        problem, layers = self._problem, self._problem.layers
        areas = (
            layers.geography,
            problem.neighbors,
            layers.attributes,
            layers.weights,
            layers.encoding.scaling.names,
        )
        return Diagnostics(*areas, self._codes, problem.seed, problem.progress)

    @cached_property
    def _table(self) -> pd.DataFrame:
        table = self._diagnostics.regions
        if self._rules is not None:
            taken = [*table.columns, *self._column_names.values(), self._kind, "label", "geometry"]
            table = table.join(zones.rule_columns(self._rules, self._codes, taken))
        return table.set_axis(self._values.rename(self._kind))

    @cached_property
    def _map_errors(self) -> dict[str, float]:
        return {} if self._som is None else map_errors(self._som, self._problem.layers)

    @cached_property
    def _column_names(self) -> dict[str, str]:
        taken = [*self._frame.columns, *self._frame.index.names]
        wanted = [self._kind] if self._som is None else [self._kind, "neuron"]
        names: dict[str, str] = {}
        for name in wanted + [f"{self._kind}_{codes.max() + 1}" for codes in self._coarser]:
            names[name] = free_name(name, [*taken, *names.values()])
        return names


def _take(values: pd.Index, codes: np.ndarray) -> Any:
    """Look codes up, with a null for -1. Whole numbers stay whole."""
    if (codes < 0).any() and values.dtype.kind in "iub":
        values = pd.Index(pd.array(values.to_numpy()))
    return values.array.take(codes, allow_fill=True)
