"""`cluster` and `regionalize` on a GeoDataFrame of dask-geopandas."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.analysis.call import Call
from geosom_gis.cards import card
from geosom_gis.errors import GeoSOMError, counted
from geosom_gis.files.adding import with_columns
from geosom_gis.files.folders import write_partitions
from geosom_gis.model.fitted import Mapped
from geosom_gis.model.geosom import GeoSOM
from geosom_gis.model.partitioned import Selection, fit_partitions, lazily
from geosom_gis.solver.clusters import group_units
from geosom_gis.solver.count import asked_tiers
from geosom_gis.solver.units import Tallies, unit_tallies, unit_totals, within_squares


@dataclass(frozen=True, eq=False, repr=False)
class PartitionedResult:
    """Labels of partitioned data. They stay lazy, and the figures are sums over the partitions.

    Attributes
    ----------
    sizes : Series
        The number of areas under each label.
    scores : Series
        `r2`, `within_ss` and `between_ss`.
    som : GeoSOM or None
        The map behind clusters.
    notices : list of str
    options : dict
        The function, the version and the options, as JSON's types.
    """

    sizes: pd.Series
    scores: pd.Series
    som: GeoSOM | None
    notices: list[str]
    options: dict[str, Any]
    _frame: Any
    _label: Hashable

    @property
    def labels(self) -> Any:
        """Each row's label as a Dask Series; null if it is excluded or has no geometry."""
        return self._frame[self._label].rename(self.sizes.index.name)

    def to_frame(self) -> Any:
        """Give the input with the labels added, as a Dask GeoDataFrame."""
        return self._frame

    def to_file(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the labelled partitions into a new folder of GeoParquet files."""
        return write_partitions(self._frame, path, overwrite, self.summary())

    def summary(self) -> dict[str, Any]:
        """Give the figures, options and notices as JSON's types."""
        scores = {name: None if np.isnan(x) else x for name, x in self.scores.items()}
        known = {"options": self.options, "notices": self.notices}
        return {"sizes": self.sizes.tolist(), "scores": scores, **known}

    @property
    def _headline(self) -> str:
        groups = counted(len(self.sizes), str(self.sizes.index.name))
        return f"{groups} of {counted(int(self.sizes.sum()), 'area')}; R2 {self.scores['r2']:.3f}"

    def __repr__(self) -> str:
        return "\n".join([self._headline, *(f"- {notice}" for notice in self.notices)])

    def _repr_html_(self) -> str:
        return card(self._headline, [self.sizes.to_frame()], self.notices)


def scores_of(within: float, total: float) -> pd.Series:
    """Give the fit from the sums of squares within the labels and in all."""
    r2 = 1 - within / total if total > 0 else np.nan
    return pd.Series({"r2": r2, "within_ss": within, "between_ss": total - within}, name="score")


def cluster_partitions(data: Any, call: Call) -> PartitionedResult:
    """Train on the partitions, group the neurons, and label lazily."""
    given, som = call.options, call.new_map()
    counts = asked_tiers(given["n_clusters"], np.iinfo(int).max)
    selection = Selection(given["exclude"], given["weight_by"])
    mapped, rule = som._adopted(fit_partitions(data, som.get_params(), selection))
    som._fit(mapped, rule, None, call.least_neurons(counts))
    if (n_held := np.count_nonzero(som.hits())) < max(counts, default=1) <= len(som.codebook_):
        raise GeoSOMError(
            f"n_clusters={max(counts)} is more than the {counted(int(n_held), 'neuron')} that won "
            "areas. Ask for fewer, use a larger map, or call compute() on the data first."
        )
    light = som._portable()
    totals = unit_totals(mapped.each(_tallies, light))
    tiers = group_units(totals, som, counts, given["grouping"], given["random_state"])

    names = ["cluster", *(f"cluster_{tier.max() + 1}" for tier in tiers[:-1]), "neuron"]
    table = pd.DataFrame(dict(zip(names, [tiers[-1], *tiers[:-1], totals.index], strict=True)))
    label = partial(_labelled, light, selection, table.set_axis(totals.index).astype("Int64"))
    frame = lazily(data, label)
    sizes = totals["n"][0].groupby(tiers[-1]).sum().astype(int).rename("n_areas")
    scores = scores_of(*(within_squares(totals, by) for by in (tiers[-1], 0 * tiers[-1])))
    added = frame.columns[len(data.columns)]
    return PartitionedResult(
        sizes.rename_axis("cluster"), scores, som, som.notices_, call.record(), frame, added
    )


def with_neurons(data: Any, som: GeoSOM) -> Any:
    """Add a column of each area's neuron, lazily; null if it has no geometry."""
    table = pd.DataFrame({"neuron": np.arange(len(som.codebook_))}, dtype="Int64")
    return lazily(data, partial(_labelled, som._portable(), Selection(), table))


def _tallies(mapped: Mapped, som: GeoSOM) -> Tallies:
    return unit_tallies(mapped, som, som._winners(som._rows(mapped.values)))


def _labelled(som: GeoSOM, selection: Selection, by_neuron: pd.DataFrame, frame: Any) -> Any:
    neurons, is_area = np.full(len(frame), -1), selection.areas(frame)
    neurons[is_area] = som._predict_part(frame[is_area])
    return with_columns(frame, by_neuron.reindex(neurons))
