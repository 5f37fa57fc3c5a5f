"""The scale on which a map sees areas, and its fitting to rows in any number of parts."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.parts import Parts
from geosom_gis.errors import check_choice
from geosom_gis.geo.geography import Grid
from geosom_gis.geo.surface import Surface
from geosom_gis.model.balance import balance_layers
from geosom_gis.model.columns import Columns
from geosom_gis.model.moments import Moments, differ, moments_of, quartiles_of, some_rows
from geosom_gis.som.metric import Metric

SCALINGS = ("standard", "robust", "minmax", "variance", None)
_SAMPLE = 100_000  # rows, to weigh other distances against sums of squares


class Scaling(NamedTuple):
    """The columns that vary, and how they are scaled: ``(value - centre) / spread``."""

    names: list[Hashable]
    centre: np.ndarray
    spread: np.ndarray


class Encoding(NamedTuple):
    """All that is needed to put new areas on the scale of those that a map was trained on.

    `variance` is the attribute layer's total variance, or 1 if there are no attributes, and `reach`
    that of the points. The coordinate layer is ``(points - middle) * stretch``; it has no say in
    winners unless `spatial`.
    """

    columns: Columns
    scaling: Scaling
    metric: Metric  # of the scaled attributes
    surface: Surface
    grid: Grid
    variance: float
    middle: np.ndarray
    reach: float
    stretch: float = 1.0
    spatial: bool = True

    def reweighted(self, spatial_weight: float) -> "Encoding":
        """Give the coordinates this multiple of the attributes' variance."""
        stretch = np.sqrt((spatial_weight or 1) * self.variance / self.reach)
        return self._replace(stretch=stretch, spatial=spatial_weight > 0 or not self.scaling.names)

    def scaled(self, values: np.ndarray, names: list[Hashable]) -> np.ndarray:
        """Pick, from columns with these `names`, those that vary, and scale them."""
        kept = values[:, [names.index(name) for name in self.scaling.names]]
        return np.ascontiguousarray((kept - self.scaling.centre) / self.scaling.spread)

    def placed(self, points: np.ndarray) -> np.ndarray:
        """Give the coordinate layer."""
        return (points - self.middle) * self.stretch

    def of_location(self) -> "Encoding":
        """Leave out the attributes."""
        return self._replace(columns=Columns({}, []), scaling=Scaling([], *np.empty((2, 0))))


def fit_encoding(
    rows: Parts[np.ndarray], asked: Columns, scaling: str | None, surface: Surface, grid: Grid
) -> tuple[Encoding, list[str]]:
    """Fit rows that hold the `asked` features and then a point. What does not vary is set aside."""
    check_choice("scaling", scaling, SCALINGS)
    width, moments = len(asked.features), moments_of(rows)
    kept = np.flatnonzero(moments.varies()[:width])
    notices = [
        f"Column {name!r} is {'constant' if moments.n[at] else 'wholly blank'}, and was set aside."
        for at, name in enumerate(asked.names)
        if at not in kept
    ]
    columns = asked._replace(features=[asked.features[at] for at in kept])
    centre, spread = (figure[kept] for figure in _centre_and_spread(rows, moments, scaling))
    variances = moments.variance[kept]

    def sample() -> np.ndarray:
        return some_rows(rows, _SAMPLE)[:, kept]

    spread, metric = balance_layers(columns, centre, spread, variances, sample, scaling is not None)
    variance = float((variances / spread**2).sum()) or 1.0
    place = moments.mean[width:], float(moments.variance[width:].sum()) or 1.0
    fitted = Scaling(columns.names, centre, spread)
    return Encoding(columns, fitted, metric, surface, grid, variance, *place), notices


def _centre_and_spread(
    rows: Parts[np.ndarray], moments: Moments, scaling: str | None
) -> tuple[np.ndarray, np.ndarray]:
    zero, deviation = np.zeros(len(moments.n)), np.sqrt(moments.variance)
    if scaling is None:
        return zero, zero + 1
    if scaling == "minmax":
        return moments.least, moments.most - moments.least
    if scaling == "robust":
        low, median, high = quartiles_of(rows, moments.n)
        return median, np.where(differ(low, high), high - low, deviation)
    return moments.mean if scaling == "standard" else zero, deviation
