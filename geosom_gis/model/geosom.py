"""The self-organising map on an attribute layer and a coordinate layer."""

from dataclasses import replace
from typing import Any, Literal, Self

import geopandas as gpd
import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.model.estimator import MapEstimator, check_weights, mean_distance
from geosom_gis.model.layers import Layers, apply_layers, fit_layers
from geosom_gis.som.rows import Rows


class GeoSOM(MapEstimator):
    """A self-organising map of areas by their scaled attributes and their centroids.

    Blanks have no say in an area's distances; an area whose attributes are all blank is placed by
    its location. The result does not depend on the order of the rows.

    Parameters
    ----------
    columns : list, optional
        The numeric columns. With none, the map follows location alone.
    spatial_weight : float
        The coordinate layer's total variance as a multiple of the attribute layer's. At 0,
        location has no say.
    scaling : "standard", "robust", "minmax", "variance" or None
        How each column is scaled.
    crs : "auto", "planar" or a projected CRS
        Where centroids are taken.
    shape, epochs, training, topology, neighborhood, radius, init, random_state, n_jobs, progress
        As for `SOM`.

    Attributes
    ----------
    codebook_ : ndarray of shape (neurons, attributes + coordinates)
        Scaled attributes, then weighted coordinates: two, or three on the globe.
    columns_ : list
        The columns in the codebook: those that vary.
    labels_ : ndarray
        Each training row's neuron, as `predict` gives it.
    notices_ : list of str
        What was chosen or repaired.
    shape_ : (int, int)

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> counties = datasets.georgia()
    >>> som = GeoSOM(["PctPov", "PctBach"], shape=(4, 5)).fit(counties)
    >>> som.codebook_.shape, som.predict(counties).shape
    ((20, 4), (159,))
    """

    def __init__(
        self,
        columns: Any = None,
        *,
        spatial_weight: float = 1.0,
        scaling: Literal["standard", "robust", "minmax", "variance"] | None = "standard",
        crs: Any = "auto",
        shape: tuple[int, int] | Literal["auto"] = "auto",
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
        self.columns = columns
        self.spatial_weight = spatial_weight
        self.scaling = scaling
        self.crs = crs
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

    def fit(self, X: gpd.GeoDataFrame, y: None = None, sample_weight: Any = None) -> Self:
        """Train on the areas of `X`, with optional weights in the order of its rows."""
        layers = fit_layers(
            X, self.columns, self.spatial_weight, self.scaling, self.crs, self.n_jobs
        )
        weights = check_weights(sample_weight, len(X))[layers.geography.rows]
        if not weights.any():
            raise GeoSOMError(
                "sample_weight is zero for every area with a geometry. Give some weight."
            )
        train_on(self, replace(layers, weights=weights))
        return self

    def predict(self, X: gpd.GeoDataFrame) -> np.ndarray:
        """Give each area's neuron, in the order of the rows; -1 for a row without a geometry."""
        layers = self._layers(X)
        return layers.geography.restore(_winners(self, self._rows(layers)), -1).astype(np.intp)

    def transform(self, X: gpd.GeoDataFrame) -> np.ndarray:
        """Give the distance from each area to each neuron, as (rows, neurons)."""
        layers = self._layers(X)
        return layers.geography.restore(self._rows(layers).distances(self.codebook_), np.nan)

    def quantization_error(self, X: gpd.GeoDataFrame) -> float:
        """Give the mean distance from an area to its neuron, in scaled attributes."""
        return map_errors(self, self._layers(X))["quantization_error"]

    def geographic_error(self, X: gpd.GeoDataFrame) -> float:
        """Give the mean distance from an area to its neuron on the ground.

        It is in metres or, without a CRS, in the unit of the coordinates.
        """
        return map_errors(self, self._layers(X))["geographic_error"]

    def topographic_error(self, X: gpd.GeoDataFrame) -> float:
        """Give the share of areas whose two nearest neurons do not share a side."""
        return map_errors(self, self._layers(X))["topographic_error"]

    def prototypes(self) -> pd.DataFrame:
        """Give each neuron's attributes in their original units."""
        self._check_fitted()
        names, centre, spread = self.encoding_.scaling
        values = self.codebook_[:, : len(names)] * spread + centre
        return pd.DataFrame(values, columns=names).rename_axis("neuron")

    def _layers(self, X: gpd.GeoDataFrame) -> Layers:
        self._check_fitted()
        return apply_layers(X, self.encoding_, self.n_jobs)

    def _rows(self, layers: Layers) -> Rows:
        return Rows(layers.features, layers.n_active, self.n_jobs)


def train_on(som: GeoSOM, layers: Layers, least_neurons: int = 1) -> np.ndarray:
    """Fit a map to prepared layers, and give the areas' neurons in the layers' order."""
    if layers.names and not layers.encoding.scaling.names:
        raise GeoSOMError(
            f"Every column is constant or blank: {listing(layers.names)}. Choose columns that vary."
        )
    weights = layers.weights
    # Where location has no say, it must not set the order of the sums either.
    order = slice(None) if layers.encoding.spatial else np.lexsort([weights, *layers.attributes.T])
    rows = Rows(layers.features[order], layers.n_active, som.n_jobs)
    som._train(rows, weights[order], least_neurons)
    neurons = np.empty(len(weights), np.intp)
    neurons[order] = _winners(som, rows)
    som.encoding_, som.notices_ = layers.encoding, list(layers.notices)
    som.columns_ = list(layers.encoding.scaling.names)
    som.labels_ = layers.geography.restore(neurons, -1)
    return neurons


def map_errors(som: GeoSOM, layers: Layers) -> dict[str, float]:
    """Give the map's quantization, geographic and topographic errors on prepared layers."""
    rows = som._rows(layers)
    winners = _winners(som, rows)
    attributes, coordinates = np.hsplit(som.codebook_, [len(som.columns_)])
    metres = layers.encoding.grid.step / layers.encoding.stretch
    return {
        "quantization_error": mean_distance(layers.attributes, attributes, winners, layers.weights),
        "geographic_error": mean_distance(layers.coordinates, coordinates, winners, layers.weights)
        * metres,
        "topographic_error": som._topographic_error(rows, winners, layers.weights),
    }


def _winners(som: GeoSOM, rows: Rows) -> np.ndarray:
    winners = rows.winners(som.codebook_)
    blank = winners < 0
    if blank.any():  # no attributes and no weight on location: location is all that there is
        by_location = Rows(rows.values[blank], rows.values.shape[1], som.n_jobs)
        winners[blank] = by_location.winners(som.codebook_)
    return winners
