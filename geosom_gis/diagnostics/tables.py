"""Every diagnostic of one labelling, each computed on first use."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geosom_gis.diagnostics import fit
from geosom_gis.diagnostics.contiguity import Contiguity
from geosom_gis.diagnostics.moran import Moran
from geosom_gis.errors import counted, listing
from geosom_gis.geo.geography import Geography
from geosom_gis.geo.neighbors import Neighbors
from geosom_gis.geo.rings import is_polygonal
from geosom_gis.geo.sphere import EARTH_RADIUS


@dataclass(frozen=True)
class Diagnostics:
    """The tables for `codes`, which run from 0; an area with code -1 is left out of all of them."""

    geography: Geography
    neighbors: Neighbors
    attributes: np.ndarray
    weights: np.ndarray
    names: list[Hashable]
    codes: np.ndarray
    seed: int
    progress: bool | None

    @cached_property
    def _kept(self) -> np.ndarray:
        return np.flatnonzero(self.codes >= 0)

    @cached_property
    def _graph(self) -> sparse.csr_array:
        return self.neighbors.graph[self._kept][:, self._kept]

    @cached_property
    def _labelled(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.attributes[self._kept], self.codes[self._kept], self.weights[self._kept]

    @cached_property
    def _moran(self) -> Moran:
        values, labels, _ = self._labelled
        return Moran(values, self.residuals[self._kept], labels, self._graph)

    @cached_property
    def contiguity(self) -> Contiguity:
        """How the labels hang together."""
        return Contiguity(self._graph, self.codes[self._kept])

    @cached_property
    def shapes(self) -> np.ndarray:
        """Each label's dissolved shape, in the user's CRS."""
        return self.geography.dissolve(self.codes, self.codes.max() + 1)

    @cached_property
    def regions(self) -> pd.DataFrame:
        """One row per label, without the shapes."""
        area, perimeter = self.geography.measure(self.shapes)
        table = self.contiguity.table(self.geography.n_jobs)
        ipq = 4 * np.pi * area / np.maximum(perimeter, 1e-100) ** 2
        table.insert(2, "ipq", np.where(self._wraps_globe(area), np.nan, ipq))
        table.insert(3, "area_km2", np.nan if self.geography.surface.source is None else area / 1e6)
        one, other = self.codes[self.neighbors.links.T]
        table["n_links"] = np.bincount(one[(one == other) & (one >= 0)], minlength=len(table))
        return table

    @cached_property
    def residuals(self) -> np.ndarray:
        """Each area's scaled attributes less its label's means."""
        left = np.full_like(self.attributes, np.nan)
        left[self._kept] = fit.residuals(*self._labelled)
        return left

    @cached_property
    def moran(self) -> pd.DataFrame:
        """One row per attribute."""
        p_values = self._moran.p_values(self.seed, self.geography.n_jobs, self.progress)
        table = {
            "I_raw": self._moran.raw,
            "I_residual": self._moran.residual,
            "p_residual": p_values,
        }
        return pd.DataFrame(table, pd.Index(self.names, name="attribute", tupleize_cols=False))

    @cached_property
    def fit(self) -> dict[str, float]:
        """The scores that need only sums of squares."""
        values, labels, weights = self._labelled
        within, between = fit.sums_of_squares(values, labels, weights)
        location = fit.sums_of_squares(self.geography.points[self._kept], labels, weights)
        informed = labels[~np.isnan(values).all(axis=1) & (weights > 0)]
        n_groups = len(np.unique(informed))
        is_ratio = 1 < n_groups < len(informed) and within > 1e-20 * between
        return {
            "r2": _share(within, between),
            "r2_location": _share(*location),
            "within_ss": within,
            "between_ss": between,
            "calinski_harabasz": (
                between / (n_groups - 1) / (within / (len(informed) - n_groups))
                if is_ratio
                else np.nan
            ),
        }

    @cached_property
    def scores(self) -> dict[str, float]:
        """Every single figure."""
        return self.fit | {
            "silhouette": fit.silhouette(*self._labelled, self.seed, self.geography.n_jobs),
            "mean_ipq": self.regions["ipq"].mean(),
            "cut_edges": self.contiguity.cut_edges,
            "n_pieces": self.contiguity.n_pieces.sum(),
            "main_share": self.contiguity.largest_piece.sum() / len(self._kept),
            "join_ratio": self.contiguity.join_ratio,
            "linked_islands": len(self.neighbors.links),
        }

    @cached_property
    def reasons(self) -> list[str]:
        """Why each statistic that is blank is undefined, and who was left out of one."""
        reasons = [
            f"Moran's I of {self.names[column]!r} is undefined: {reason}."
            for column, reason in self._moran.reasons.items()
        ]
        if (isolated := self._moran.isolated).any():
            names = [name for name, count in zip(self.names, isolated, strict=True) if count]
            reasons.append(
                f"Moran's I of {listing(names)} leaves out up to {counted(isolated.max(), 'area')} "
                "without a neighbour that has a value."
            )
        if np.isnan(self.fit["r2"]):
            reasons.append(
                "R2, Calinski-Harabasz and silhouette are undefined: no attribute varies."
            )
        elif np.isnan(self.fit["calinski_harabasz"]):
            n_groups = len(self.contiguity.sizes)
            both = " and silhouette are" if n_groups in (1, len(self._kept)) else " is"
            reason = "there is one group" if n_groups == 1 else "nothing varies within the groups"
            reasons.append(f"Calinski-Harabasz{both} undefined: {reason}.")
        if np.isnan(self.fit["r2_location"]):
            reasons.append("R2 of location is undefined: all areas are in one place.")
        return reasons + self._shape_reasons()

    def _wraps_globe(self, area: np.ndarray) -> np.ndarray:
        return self.geography.surface.globe & (area > 0.49 * 4 * np.pi * EARTH_RADIUS**2)

    def _shape_reasons(self) -> list[str]:
        labels, reasons = self.codes[self._kept], []
        if not np.bincount(labels, is_polygonal(self.geography.shapes[self._kept])).all():
            reasons.append("Area and isoperimetric quotient are undefined for points and lines.")
        elif self.geography.surface.source is None:
            reasons.append("area_km2 is undefined: the unit of the coordinates is unknown.")
        if self.geography.surface.globe and self._wraps_globe(self.regions["area_km2"] * 1e6).any():
            reasons.append("The isoperimetric quotient is undefined for half the globe or more.")
        if (split := int((self.contiguity.n_pieces > 1).sum())) > 0:
            reasons.append(
                f"Diameter is undefined for {counted(split, 'group')} in several pieces."
            )
        if not np.bincount(labels, np.diff(self._graph.indptr)).all():
            reasons.append("Join ratio is undefined for a group without any neighbours.")
        return reasons


def _share(within: float, between: float) -> float:
    return between / (within + between) if within + between > 0 else np.nan
