"""What `SOM` and `GeoSOM` share: training options, the fitted map, and its errors."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import GeoSOMError, check_amount, check_choice, check_count
from geosom_gis.progress import bar
from geosom_gis.som.batch import train_epoch
from geosom_gis.som.lattice import NEIGHBORHOODS, TOPOLOGIES, Lattice
from geosom_gis.som.rows import Rows
from geosom_gis.som.starts import Spread, linear_start, random_start, spread_of

MOST_NEURONS = 250_000
_LAST_RADIUS = 0.5


class UnfittedError(GeoSOMError, NotFittedError):
    """A map was used before `fit`."""


class MapEstimator(TransformerMixin, BaseEstimator):
    """A self-organising map over rows of numbers."""

    shape: Any
    epochs: int
    training: str
    topology: str
    neighborhood: str
    radius: Any
    init: Any
    random_state: Any
    n_jobs: int | None
    progress: bool | None

    def u_matrix(self) -> np.ndarray:
        """Give each neuron's mean distance to those next to it, as (rows, cols)."""
        self._check_fitted()
        pairs, active = self.lattice_.pairs, self.codebook_[:, : self._n_active]
        gaps = np.linalg.norm(active[pairs[:, 0]] - active[pairs[:, 1]], axis=1)
        totals = np.bincount(pairs.ravel(), np.repeat(gaps, 2), len(active))
        counts = np.bincount(pairs.ravel(), minlength=len(active))
        return (totals / np.maximum(counts, 1)).reshape(self.shape_)

    def hits(self, X: Any = None) -> np.ndarray:
        """Count the rows of `X`, or the training rows, on each neuron, as (rows, cols)."""
        self._check_fitted()
        winners = np.asarray(self.labels_ if X is None else self.predict(X))
        return np.bincount(winners[winners >= 0], minlength=len(self.lattice_)).reshape(self.shape_)

    def predict(self, X: Any) -> Any:
        """Give each row's neuron."""
        raise NotImplementedError

    def fit_predict(self, X: Any, y: None = None, sample_weight: Any = None) -> Any:
        """Train, and give each row's neuron."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def score(self, X: Any, y: None = None) -> float:
        """Give minus the quantization error, so that higher is better."""
        return -self.quantization_error(X)

    def _check_fitted(self) -> None:
        if not hasattr(self, "codebook_"):
            raise UnfittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _train(self, rows: Rows, weights: np.ndarray, least_neurons: int = 1) -> None:
        epochs = check_count("epochs", self.epochs, least=0)
        check_choice("training", self.training, ["batch"])
        check_choice("topology", self.topology, TOPOLOGIES)
        check_choice("neighborhood", self.neighborhood, NEIGHBORHOODS)
        spread = spread_of(rows, weights)
        shape = self._choose_shape(len(weights), least_neurons, spread)
        lattice = Lattice(*shape, self.topology)
        codebook = self._start(rows, weights, spread, lattice)
        with bar("Training the map", epochs, self.progress) as steps:
            for radius in self._radii(lattice, epochs):
                influence = lattice.influence(self.neighborhood, radius)
                codebook = train_epoch(rows, weights, codebook, lattice, influence)
                steps.update()
        self.codebook_: np.ndarray = codebook
        self.lattice_: Lattice = lattice
        self.shape_: tuple[int, int] = shape
        self._n_active: int = len(rows.frame.centre)

    def _choose_shape(self, n_rows: int, least_neurons: int, spread: Spread) -> tuple[int, int]:
        if isinstance(self.shape, str) and self.shape == "auto":
            neurons = max(min(5 * np.sqrt(n_rows), 2500), least_neurons)
            long, short = np.linalg.norm(spread.axes, axis=1)
            rows = max(1, round(np.sqrt(neurons / (long / short if long < 2 * short else 2))))
            return rows, int(np.ceil(neurons / rows))
        if np.shape(self.shape) != (2,):
            raise GeoSOMError(f'shape must be (rows, cols) or "auto"; got {self.shape!r}.')
        rows, cols = (check_count("Each side of shape", side) for side in self.shape)
        if rows * cols > MOST_NEURONS:
            raise GeoSOMError(
                f"shape={self.shape!r} has {rows * cols:,} neurons; use at most {MOST_NEURONS:,}."
            )
        return rows, cols

    def _start(
        self, rows: Rows, weights: np.ndarray, spread: Spread, lattice: Lattice
    ) -> np.ndarray:
        seed = as_seed(self.random_state)
        if isinstance(self.init, str):
            check_choice("init, unless a codebook,", self.init, ["linear", "pca", "random"])
            if self.init == "random":
                return random_start(rows, weights, spread, lattice, seed)
            return linear_start(spread, lattice)
        codebook, needed = np.array(self.init, float, order="C"), (len(lattice), len(spread.mean))
        if codebook.shape != needed or not np.isfinite(codebook).all():
            raise GeoSOMError(
                f"init must hold finite numbers in shape {needed}; got {codebook.shape}."
            )
        return codebook

    def _radii(self, lattice: Lattice, epochs: int) -> np.ndarray:
        """Shrink the radius by a constant factor, or by a constant step if it ends at 0."""
        first, last = max(lattice.rows, lattice.cols, 4) / 4, _LAST_RADIUS
        if self.radius is not None:
            given = np.atleast_1d(self.radius).tolist()
            if len(given) not in (1, 2):
                raise GeoSOMError(f"radius must be first or (first, last); got {self.radius!r}.")
            first = check_amount("radius", given[0])
            last = check_amount("radius", given[1]) if len(given) == 2 else min(first, last)
        return (np.geomspace if min(first, last) > 0 else np.linspace)(first, last, epochs)

    def _topographic_error(self, rows: Rows, winners: np.ndarray, weights: np.ndarray) -> float:
        second = rows.runners_up(self.codebook_, winners)
        ranked = (second >= 0) & (weights > 0)
        apart = ~self.lattice_.adjacent(winners[ranked], second[ranked])
        return float(np.average(apart, weights=weights[ranked])) if len(apart) else np.nan


def mean_distance(
    values: np.ndarray, codebook: np.ndarray, winners: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Average the distance from each row that is not wholly blank to its neuron."""
    counts = ~np.isnan(values).all(axis=1) * (1 if weights is None else weights)
    distances = np.sqrt(np.nansum((values - codebook[winners]) ** 2, axis=1))
    return float(np.average(distances, weights=counts)) if counts.any() else np.nan


def check_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Give one weight per row, 1 by default."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.array(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise GeoSOMError(f"sample_weight must hold one number per row: {error}.") from error
    if weights.shape != (n_rows,):
        raise GeoSOMError(f"sample_weight must have shape ({n_rows},); got {weights.shape}.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise GeoSOMError("Each sample_weight must be a finite number from 0 up, and not all zero.")
    return weights
