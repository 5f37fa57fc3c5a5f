"""What a fitted map can tell: about rows, about its neurons, and about its own quality."""

from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from geosom_gis.compiled.draws import as_seed
from geosom_gis.diagnostics.fit import silhouette, sums_of_squares
from geosom_gis.errors import GeoSOMError, check_choice, check_count, listing
from geosom_gis.geo.geography import put_back
from geosom_gis.model.columns import Columns
from geosom_gis.som import grouping
from geosom_gis.som.lattice import Lattice
from geosom_gis.som.metric import Metric
from geosom_gis.som.rows import Guide, Rows

Grouping = Literal["kmeans", "ward", "basins"]


class UnfittedError(GeoSOMError, NotFittedError):
    """A map was used before `fit`."""


class Mapped(NamedTuple):
    """Input in the codebook's columns. `places` are the rows' positions among `n_input`."""

    values: np.ndarray
    weights: np.ndarray
    places: np.ndarray | slice
    n_input: int

    def restore(self, values: np.ndarray, missing: float) -> np.ndarray:
        """Put results in the order of the input."""
        if isinstance(self.places, slice):
            return values
        return put_back(values, self.places, self.n_input, missing)


class Rule(NamedTuple):
    """How a map sees its columns.

    `metric` and `guide` choose winners. The layers of `columns` come first, and `names` has these
    and any others. `stretch` multiplies each column to give a Euclidean space for grouping.
    """

    columns: Columns
    names: list[Hashable]
    metric: Metric
    stretch: np.ndarray
    guide: Guide | None = None


class FittedMap:
    """The methods that `SOM` and `GeoSOM` share once they are fitted."""

    codebook_: np.ndarray
    labels_: np.ndarray
    lattice_: Lattice
    shape_: tuple[int, int]
    random_state: Any
    n_jobs: int | None
    _rule: Rule
    _hits: np.ndarray

    def predict(self, X: Any) -> np.ndarray:
        """Give each row's neuron; -1 for a row that is wholly blank or has no geometry."""
        mapped = self._mapped(X)
        return mapped.restore(self._winners(self._rows(mapped.values)), -1)

    def predict_layer(self, X: Any, layer: Hashable) -> pd.DataFrame:
        """Estimate one layer's columns from the other layers. `X` need not have them."""
        self._check_fitted()
        columns = self._rule.columns
        varying = list(columns.places("layer"))
        if not pd.api.types.is_hashable(layer) or layer not in varying:
            raise GeoSOMError(
                f"There is no layer {layer!r}; those that vary are {listing(varying)}."
            )
        frame = X.copy() if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
        frame[columns.layers[layer].columns] = np.nan
        table = columns.decoded(self.prototypes(), layer)
        return table.reindex(self.predict(frame)).set_axis(frame.index)

    def embed(self, X: Any = None) -> np.ndarray:
        """Give the rows of `X`, or the neurons, as points in the weighted space of the map."""
        self._check_fitted()
        if X is None:
            return self._points(self.codebook_)
        mapped = self._mapped(X)
        return mapped.restore(self._points(mapped.values), np.nan)

    def prototypes(self) -> pd.DataFrame:
        """Give each neuron's attributes in their original units; a category's as its share."""
        self._check_fitted()
        names = pd.Index([one.name for one in self._rule.columns.features], tupleize_cols=False)
        values = self._unscaled(self.codebook_[:, : len(names)])
        return pd.DataFrame(values, columns=names, copy=True).rename_axis("neuron")

    def u_matrix(self) -> np.ndarray:
        """Give each neuron's mean distance to those next to it, as (rows, cols)."""
        self._check_fitted()
        pairs, n_neurons = self.lattice_.pairs, len(self.lattice_)
        totals = np.bincount(pairs.ravel(), np.repeat(self.gaps(pairs), 2), n_neurons)
        counts = np.bincount(pairs.ravel(), minlength=n_neurons)
        return (totals / np.maximum(counts, 1)).reshape(self.shape_)

    def gaps(self, pairs: np.ndarray) -> np.ndarray:
        """Give the distance between the neurons of each pair."""
        return self._rows(self.codebook_[pairs[:, 0]]).distances_to(self.codebook_, pairs[:, 1])

    def hits(self, X: Any = None) -> np.ndarray:
        """Count the rows of `X`, or the training rows, on each neuron, as (rows, cols)."""
        self._check_fitted()
        if X is None:
            return self._hits.reshape(self.shape_).copy()
        return count_hits(self.predict(X), len(self.lattice_)).reshape(self.shape_)

    def group(self, n_groups: int, method: Grouping = "kmeans") -> np.ndarray:
        """Give each neuron's group, so that ``group(...)[predict(X)]`` labels rows.

        "kmeans" counts each neuron by its training rows. "ward" cuts the dendrogram of all neurons,
        so a group may have no rows. "basins" follows the U-matrix's ridges.
        """
        check_choice("method", method, grouping.GROUPINGS)
        counts, points, hits = (
            [check_count("n_groups", n_groups)],
            self.embed(),
            self.hits().ravel(),
        )
        weights = hits + (0.0 if np.count_nonzero(hits) >= n_groups else 1.0)
        if n_groups > (n_different := len(np.unique(points[weights > 0], axis=0))):
            raise GeoSOMError(
                f"n_groups={n_groups} is more than the map's {n_different} different neurons. "
                "Ask for fewer, or use a larger map."
            )
        if method == "ward":
            return grouping.by_ward(points, counts)[0]
        if method == "kmeans":
            return grouping.by_kmeans(points, weights, counts, as_seed(self.random_state))[0]
        return grouping.by_basins(self.u_matrix().ravel(), self.lattice_.pairs, weights, counts)[0]

    def errors(self, X: Any) -> np.ndarray:
        """Give each row's distance to its neuron, in the attributes."""
        mapped = self._mapped(X)
        winners = self._winners(self._rows(mapped.values))
        return mapped.restore(self._attribute_errors(mapped.values, winners), np.nan)

    def quantization_error(self, X: Any) -> float:
        """Give the mean distance from a row to its neuron, in the attributes."""
        return weighted_mean(self.errors(X), 1.0)

    def topographic_error(self, X: Any) -> float:
        """Give the share of rows whose two nearest neurons do not share a side."""
        return self._errors(self._mapped(X))["topographic_error"]

    def score(self, X: Any, y: None = None) -> float:
        """Give minus the quantization error, so that higher is better."""
        return -self.quantization_error(X)

    def scores(self, X: Any, groups: Any = None) -> pd.Series:
        """Give the map's errors, and the attributes' sum of squares, R2 and silhouette.

        The last three are by neuron or, with `groups` such as those from `group`, by group.
        """
        mapped = self._mapped(X)
        if groups is not None and np.shape(groups) != (len(self.lattice_),):
            raise GeoSOMError(
                f"groups must have one label for each of {len(self.lattice_)} neurons."
            )
        winners = self._winners(self._rows(mapped.values))
        labels = winners[winners >= 0]
        labels = (
            labels
            if groups is None
            else pd.factorize(np.asarray(groups), use_na_sentinel=False)[0][labels]
        )
        values, weights = self._attributes(mapped.values[winners >= 0]), np.ones(len(labels))
        within, between = sums_of_squares(values, labels, weights)
        fit = {
            "within_ss": within,
            "r2": between / (within + between) if within + between else np.nan,
            "silhouette": silhouette(
                values, labels, weights, as_seed(self.random_state), self.n_jobs
            ),
        }
        return pd.Series(self._errors(mapped) | fit, name="score")

    def _mapped(self, X: Any, sample_weight: Any = None) -> Mapped:
        raise NotImplementedError

    def _check_fitted(self) -> None:
        if not hasattr(self, "codebook_"):
            raise UnfittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _rows(self, values: np.ndarray) -> Rows:
        return Rows(values, self._rule.metric, self.n_jobs, self._rule.guide)

    def _winners(self, rows: Rows) -> np.ndarray:
        return rows.winners(self.codebook_) if len(rows) else np.empty(0, np.intp)

    def _points(self, values: np.ndarray) -> np.ndarray:
        return (values * self._rule.stretch)[:, self._rule.stretch > 0]

    def _attributes(self, values: np.ndarray) -> np.ndarray:
        return self._points(values)

    def _unscaled(self, attributes: np.ndarray) -> np.ndarray:
        return attributes

    def _attribute_errors(self, values: np.ndarray, winners: np.ndarray) -> np.ndarray:
        return self._rows(values).distances_to(self.codebook_, winners)

    def _errors(self, mapped: Mapped) -> dict[str, float]:
        rows = self._rows(mapped.values)
        winners = self._winners(rows)
        second = rows.runners_up(self.codebook_, winners)
        apart = np.where(second < 0, np.nan, ~self.lattice_.adjacent(winners, second))
        errors = self._errors_by_row(mapped.values, winners) | {"topographic_error": apart}
        return {name: weighted_mean(values, mapped.weights) for name, values in errors.items()}

    def _errors_by_row(self, values: np.ndarray, winners: np.ndarray) -> dict[str, np.ndarray]:
        return {"quantization_error": self._attribute_errors(values, winners)}


def count_hits(winners: np.ndarray, n_neurons: int) -> np.ndarray:
    """Count the rows on each neuron."""
    return np.bincount(winners[winners >= 0], minlength=n_neurons)


def weighted_mean(values: np.ndarray, weights: np.ndarray | float) -> float:
    """Average what is not blank."""
    counts = ~np.isnan(values) * weights
    return float(np.nansum(values * counts) / counts.sum()) if counts.any() else np.nan
