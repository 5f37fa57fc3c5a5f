"""The self-organising map for plain arrays and DataFrames."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import validate_data

from geosom_gis.errors import GeoSOMError
from geosom_gis.model.attributes import LARGEST, as_numbers
from geosom_gis.model.estimator import MapEstimator, check_weights, mean_distance
from geosom_gis.som.rows import Rows


class SOM(MapEstimator):
    """A self-organising map. It takes values as they are: scale them first if units differ.

    Blanks (NaN) have no say in a row's distances and do not move any neuron.

    Parameters
    ----------
    shape : (int, int) or "auto"
        Rows and columns of neurons. "auto" takes ``5 * sqrt(n)`` neurons, 2,500 at most.
    epochs : int
        Passes over the data.
    training : "batch"
        Every epoch sets each neuron to the neighbourhood-weighted mean of all rows.
    topology : "hexagonal" or "rectangular"
    neighborhood : "gaussian" or "bubble"
    radius : float or (float, float), optional
        The neighbourhood's radius in the first and last epochs, in steps on the lattice. The
        default falls from a quarter of the longer side to 0.5.
    init : "linear", "random" or array
        Start on the plane of the first two principal components (also spelt "pca"), on random
        rows, or on a given codebook.
    random_state : int, Generator or None
        Seeds the random start.
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default it appears on long work in a terminal or notebook.

    Attributes
    ----------
    codebook_ : ndarray of shape (neurons, features)
        Neuron ``row * cols + col`` is in that row and column of the lattice.
    labels_ : ndarray
        Each training row's neuron.
    shape_ : (int, int)

    Examples
    --------
    >>> som = SOM(shape=(1, 2), radius=(1, 0)).fit([[0, 0], [0, 2], [10, 0], [10, 2]])
    >>> som.codebook_
    array([[ 0.,  1.],
           [10.,  1.]])
    >>> som.predict([[9, np.nan], [np.nan, np.nan]])
    array([ 1, -1])
    """

    def __init__(
        self,
        shape: tuple[int, int] | Literal["auto"] = "auto",
        *,
        epochs: int = 20,
        training: Literal["batch"] = "batch",
        topology: Literal["hexagonal", "rectangular"] = "hexagonal",
        neighborhood: Literal["gaussian", "bubble"] = "gaussian",
        radius: float | tuple[float, float] | None = None,
        init: Literal["linear", "pca", "random"] | np.ndarray = "linear",
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.shape = shape
        self.epochs = epochs
        self.training = training
        self.topology = topology
        self.neighborhood = neighborhood
        self.radius = radius
        self.init = init
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Train on `X`. A row with weight 2 counts as that row twice."""
        rows = self._rows(X, reset=True)
        if len(rows.gappy) and (empty := np.isnan(rows.values).all(axis=0)).any():
            raise GeoSOMError(
                f"Column {self._name(empty.argmax())!r} is wholly blank. Leave it out."
            )
        self._train(rows, check_weights(sample_weight, len(rows.values)))
        self.labels_ = rows.winners(self.codebook_).astype(np.intp)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Give each row's nearest neuron, or -1 for a wholly blank row."""
        return self._rows(X).winners(self.codebook_).astype(np.intp)

    def transform(self, X: Any) -> np.ndarray:
        """Give the distance from each row to each neuron, as (rows, neurons)."""
        return self._rows(X).distances(self.codebook_)

    def quantization_error(self, X: Any) -> float:
        """Give the mean distance from a row to its neuron."""
        rows = self._rows(X)
        return mean_distance(rows.values, self.codebook_, rows.winners(self.codebook_))

    def topographic_error(self, X: Any) -> float:
        """Give the share of rows whose two nearest neurons do not share a side."""
        rows = self._rows(X)
        winners = rows.winners(self.codebook_)
        return self._topographic_error(rows, winners, np.ones(len(winners)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _rows(self, X: Any, reset: bool = False) -> Rows:
        if not reset:
            self._check_fitted()
        if isinstance(X, pd.DataFrame):
            numbers = [as_numbers(column) for _, column in X.items()]
            X = pd.DataFrame(np.transpose(numbers).reshape(X.shape), columns=X.columns, copy=False)
        try:
            values = validate_data(
                self, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=False
            )
        except ValueError as error:
            raise GeoSOMError(str(error)) from error
        if max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > LARGEST:
            row, column = np.argwhere(np.abs(values) > LARGEST)[0]
            raise GeoSOMError(
                f"Column {self._name(column)!r} holds {values[row, column]} in row {row}: "
                "infinity, or too near it. Replace it with a number or a blank (NaN)."
            )
        return Rows(values, values.shape[1], self.n_jobs)

    def _name(self, column: Any) -> Any:
        return self.feature_names_in_[column] if hasattr(self, "feature_names_in_") else int(column)
