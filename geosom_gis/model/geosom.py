"""The self-organising map on an attribute layer and a coordinate layer."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, cast

import geopandas as gpd
import numpy as np

from geosom_gis.compiled.parts import Parts, is_partitioned
from geosom_gis.errors import GeoSOMError, check_amount, check_count, listing
from geosom_gis.geo.repair import has_location
from geosom_gis.model.estimator import MapEstimator
from geosom_gis.model.fitted import Mapped, Rule
from geosom_gis.model.layers import Layers, apply_layers, fit_layers
from geosom_gis.model.options import check_weights
from geosom_gis.model.partitioned import PartitionedLayers, Selection, fit_partitions
from geosom_gis.model.remedies import Remedies
from geosom_gis.som.metric import Metric
from geosom_gis.som.rows import Guide, Rows
from geosom_gis.som.starts import spread_of
from geosom_gis.som.training import Lesson


@dataclass(eq=False, repr=False)
class GeoSOM(MapEstimator):
    """A self-organising map of areas by their scaled attributes and their centroids.

    Blanks have no say in an area's distances; an area whose attributes are all blank is placed by
    its location. The result does not depend on the order of the rows, unless `shuffle` is off.

    Parameters
    ----------
    columns : list or dict, optional
        The numeric columns, or named layers, each a list or a `Layer`. Layers share the variance
        by their weights, however many columns each has. With none, the map follows location alone.
    spatial_weight : float
        The coordinate layer's total variance as a multiple of the attributes'. At 0, location has
        no say.
    geo_tolerance : int, optional
        Choose winners in two stages instead, as the Geo-SOM of Bação, Lobo and Painho does: among
        the neurons within this many lattice steps of the one that is nearest on the ground, the
        nearest in attributes. 0 is purely geographic.
    coordinate_weight : float, optional
        Multiply squared distances in metres by this, in place of `spatial_weight`. It is the `k`
        of the R package geosom. With ``crs="planar"`` the unit is that of the coordinates.
    hierarchical : bool
        Train one map on each layer, and this map on the areas' places on those maps.
    scaling : "standard", "robust", "minmax", "variance" or None
        How each column is scaled.
    log, rates, na_values : optional
        As for `regionalize`. They apply to new data too.
    crs : "auto", "planar" or a projected CRS
        Where centroids are taken.
    shape, epochs, training and the other training options
        As for `SOM`.

    Attributes
    ----------
    codebook_ : ndarray of shape (neurons, attributes + coordinates)
        Scaled attributes, then weighted coordinates: two, or three on the globe. A hierarchical
        map has two more columns for each theme.
    columns_ : list
        The attributes in the codebook: those that vary.
    themes_ : dict of GeoSOM
        A hierarchical map's lower maps, in which location has no say.
    notices_ : list of str
        What was chosen or repaired.
    labels_, curve_, shape_
        As for `SOM`.

    Examples
    --------
    >>> from geosom_gis import datasets
    >>> counties = datasets.georgia()
    >>> som = GeoSOM(["PctPov", "PctBach"], shape=(4, 5)).fit(counties)
    >>> som.codebook_.shape, som.predict(counties).shape
    ((20, 4), (159,))
    """

    columns: Any = None
    _: KW_ONLY
    spatial_weight: float = 1.0
    geo_tolerance: int | None = None
    coordinate_weight: float | None = None
    hierarchical: bool = False
    scaling: Literal["standard", "robust", "minmax", "variance"] | None = "standard"
    log: Any = None
    rates: Any = None
    na_values: Any = None
    crs: Any = "auto"

    def geographic_error(self, X: gpd.GeoDataFrame) -> float:
        """Give the mean distance from an area to its neuron on the ground.

        It is in metres or, without a CRS, in the unit of the coordinates.
        """
        return self._errors(self._mapped(X))["geographic_error"]

    def locations(self) -> gpd.GeoSeries:
        """Give each neuron's place on the ground, in the CRS of the training data."""
        self._check_fitted()
        encoding = self.encoding_
        steps = self.codebook_[:, self._place.active()] / encoding.stretch + encoding.middle
        xy = encoding.surface.unlocate(encoding.grid.unsnap(steps))
        return gpd.GeoSeries.from_xy(*xy.T, crs=encoding.surface.source).rename_axis("neuron")

    @property
    def _place(self) -> Metric:
        return _only_place(self._rule)

    def _prepared(self, X: Any, sample_weight: Any) -> tuple[Parts[Mapped], Rule]:
        if is_partitioned(X):
            return self._adopted(fit_partitions(X, self.get_params(), Selection()))
        options = self.columns, self.spatial_weight, self.scaling, self.crs, self.n_jobs
        layers = fit_layers(X, *options, remedies=Remedies.of(vars(self)))
        return self._adopted(_weighted(layers, sample_weight))

    def _predict_part(self, part: Any) -> np.ndarray:
        is_placed = has_location(part.geometry.to_numpy()).any()
        return self.predict(part) if is_placed else np.full(len(part), -1)

    def _mapped(self, X: gpd.GeoDataFrame, sample_weight: Any = None) -> Mapped:
        self._check_fitted()
        layers = _weighted(apply_layers(X, self.encoding_, self.n_jobs), sample_weight)
        return mapped_layers(self, layers, self._order(layers))

    def _adopted(self, layers: Layers | PartitionedLayers) -> tuple[Parts[Mapped], Rule]:
        """Take the layers' scale as this map's own."""
        encoding = layers.encoding
        if layers.asked.names and not encoding.scaling.names:
            raise GeoSOMError(
                f"Every column is constant or blank: {listing(layers.asked.names)}. "
                "Choose columns that vary."
            )
        if self.coordinate_weight is not None:
            weight = check_amount("coordinate_weight", self.coordinate_weight)
            stretch = np.sqrt(weight or 1) * encoding.grid.step
            encoding = encoding._replace(
                stretch=stretch, spatial=weight > 0 or not layers.asked.names
            )
        self.encoding_, self.notices_ = encoding, list(layers.notices)
        self.columns_ = list(encoding.scaling.names)
        self.themes_: dict[Hashable, GeoSOM] = {}
        names = [*encoding.columns.layers, "coordinates"]
        metric = encoding.metric.extended(len(encoding.middle), encoding.spatial)
        if self.hierarchical:
            self._train_themes(cast("Layers", layers))
            metric = metric.weighted(np.append(0 * encoding.metric.weights, encoding.spatial))
            metric, names = metric.extended(2 * len(self.themes_), 1), [*names, "themes"]
        rule = Rule(encoding.columns, names, metric, metric.by_column(metric.weights > 0) * 1.0)
        if isinstance(layers, Layers):
            return Parts([mapped_layers(self, layers, self._order(layers))]), rule
        return layers.mapped(encoding), rule

    def _order(self, layers: Layers) -> np.ndarray:
        if not self.shuffle:
            return np.argsort(layers.geography.rows)
        if self.encoding_.spatial or self.geo_tolerance is not None:
            return np.arange(len(layers.weights))
        # Where location has no say, it must not set the order of the sums either.
        return np.lexsort([layers.weights, *layers.attributes.T])

    def _train_themes(self, layers: Layers) -> None:
        """Train a map on each layer, and stretch its lattice to that layer's variance."""
        names = list(layers.encoding.columns.places("layer"))
        if len(names) < 2:
            raise GeoSOMError(
                'hierarchical needs several layers that vary, as in columns={"age": [...], '
                f'"work": [...]}}; got {listing(names) or "none"}.'
            )
        options = self.get_params() | {"hierarchical": False, "callback": None}
        options |= {"spatial_weight": 0, "geo_tolerance": None, "coordinate_weight": None}
        options["init"] = self.init if isinstance(self.init, str) else "linear"
        self._theme_stretch = {}
        for name in names:
            own = layers.only(name)
            som = self.themes_[name] = GeoSOM().set_params(
                **options | {"columns": own.encoding.columns.layers}
            )
            neurons = np.sort(train_on(som, own))
            variance = np.nanvar(np.sort(own.attributes, axis=0), axis=0).sum()
            spread = som.lattice_.positions[neurons].var(axis=0).sum()
            self._theme_stretch[name] = np.sqrt(variance / (spread or 1))

    def _layout(self, mapped: Parts[Mapped], rule: Rule, least: int) -> Lesson:
        metric, place, guide = rule.metric, _only_place(rule), None
        if self.geo_tolerance is not None:
            check_count("geo_tolerance", self.geo_tolerance, least=0)
        is_guided = self.geo_tolerance is not None and len(self.columns_) > 0
        samples = self._samples(mapped, metric)
        spread = spread_of(samples, place if is_guided else metric)
        lattice = self._lattice(spread.n_rows, least, spread)
        if is_guided:
            metric = metric.weighted(metric.weights * (1 - place.weights))
            reach = lattice.steps <= self.geo_tolerance
            if lattice.spans(reach):  # no neuron is out of reach, so location has no say
                spread = spread_of(samples, metric)
            else:
                guide = Guide(place, reach * 1.0)
            samples = self._samples(mapped, metric, guide)
        return Lesson(samples, metric, guide, spread, lattice, self.n_jobs)

    def _winners(self, rows: Rows) -> np.ndarray:
        winners = super()._winners(rows)
        blank = winners < 0
        if blank.any():  # no attributes and no weight on location: location is all that there is
            winners[blank] = Rows(rows.values[blank], self._place, self.n_jobs).winners(
                self.codebook_
            )
        return winners

    def _attributes(self, values: np.ndarray) -> np.ndarray:
        return values[:, : len(self.columns_)]

    def _unscaled(self, attributes: np.ndarray) -> np.ndarray:
        names, centre, spread = self.encoding_.scaling
        return self.encoding_.columns.remedies.unlogged(attributes * spread + centre, names)

    def _attribute_errors(self, values: np.ndarray, winners: np.ndarray) -> np.ndarray:
        return Rows(values, self.encoding_.metric, self.n_jobs).distances_to(
            self.codebook_, winners
        )

    def _errors_by_row(self, values: np.ndarray, winners: np.ndarray) -> dict[str, np.ndarray]:
        gaps = Rows(values, self._place, self.n_jobs).distances_to(self.codebook_, winners)
        metres = gaps * self.encoding_.grid.step / self.encoding_.stretch
        return super()._errors_by_row(values, winners) | {"geographic_error": metres}


def train_on(som: GeoSOM, layers: Layers, least_neurons: int = 1) -> np.ndarray:
    """Fit a map to prepared layers, and give the areas' neurons in the layers' order."""
    som._fit(*som._adopted(layers), None, least_neurons)
    return som.labels_[layers.geography.rows]


def mapped_layers(som: GeoSOM, layers: Layers, order: np.ndarray | slice = slice(None)) -> Mapped:
    """Put prepared layers in the map's columns."""
    geography, encoding = layers.geography, som.encoding_
    parts = [layers.attributes, encoding.placed(geography.points)]
    for name, theme in som.themes_.items():
        places = theme.lattice_.positions[neurons_of(theme, layers.only(name))]
        parts.append(places * som._theme_stretch[name])
    values = np.ascontiguousarray(np.hstack(parts)[order])
    return Mapped(values, layers.weights[order], geography.rows[order], len(geography.index))


def neurons_of(som: GeoSOM, layers: Layers) -> np.ndarray:
    """Give the neurons of prepared layers, in their order."""
    return som._winners(som._rows(mapped_layers(som, layers).values))


def map_errors(som: GeoSOM, layers: Layers) -> dict[str, float]:
    """Give the map's quantization, geographic and topographic errors on prepared layers."""
    return som._errors(mapped_layers(som, layers))


def _only_place(rule: Rule) -> Metric:
    return rule.metric.weighted(np.arange(len(rule.names)) == len(rule.columns.layers))


def _weighted(layers: Layers, sample_weight: Any) -> Layers:
    weights = check_weights(sample_weight, len(layers.geography.index))[layers.geography.rows]
    if not weights.any():
        raise GeoSOMError("sample_weight is zero for every area with a geometry. Give some weight.")
    return replace(layers, weights=weights)
