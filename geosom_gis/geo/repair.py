"""A valid, flat working copy of the user's shapes, still in their CRS."""

from typing import Any

import numpy as np
import shapely
from shapely.affinity import translate

from geosom_gis.compiled.threads import in_slices
from geosom_gis.geo.rings import is_polygonal, rings_of

_LONGEST_PARALLEL = 1.0  # degrees


def has_location(shapes: np.ndarray) -> np.ndarray:
    """Mark the shapes that are present, not empty, and finite."""
    return np.isfinite(shapely.bounds(shapes)).all(axis=1) & np.isfinite(shapely.length(shapes))


def repair(
    shapes: np.ndarray, in_degrees: bool, n_jobs: int | None
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Give valid 2-D shapes, and mark those that were invalid, 3-D or collections.

    A collection keeps its polygons if it has any. A polygon without any surface becomes a point,
    so that it still has a place.
    """
    shapes = shapes.copy()
    raised = shapely.has_z(shapes)
    shapes[raised] = shapely.force_2d(shapes[raised])
    collections = shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION
    for at in np.flatnonzero(collections):
        polygons = _polygons_in(shapes[at])
        shapes[at] = shapely.MultiPolygon(polygons) if polygons else shapes[at].centroid
    if in_degrees:
        _fit_to_graticule(shapes)
    invalid = shapely.get_type_id(shapes) != shapely.GeometryType.POINT  # a finite one is valid
    invalid[invalid] = ~in_slices(shapely.is_valid, shapes[invalid], n_jobs)
    mended = made_valid(shapes[invalid])
    shapes[invalid] = np.where(
        shapely.is_empty(mended), shapely.centroid(shapely.envelope(shapes[invalid])), mended
    )
    return shapes, {"invalid": invalid, "3d": raised, "collections": collections}


def made_valid(shapes: Any) -> Any:
    """Mend shapes, keeping both halves of a bow-tie and dropping spikes."""
    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def cut_at_antimeridian(shapes: np.ndarray) -> np.ndarray:
    """Redraw the lon/lat polygons that cross the edge of the map, in a part for each side."""
    west, _, east, _ = shapely.bounds(shapes).T
    wide, shapes = np.flatnonzero(east - west > 180), shapes.copy()
    rings = rings_of(shapes[wide])
    crossing = rings.opens_segment()[:-1] & _jumps(np.diff(rings.xy[:, 0]))
    _unwrap(shapes, rings.by_vertex(wide)[:-1][crossing], -180.0)
    return shapes


def _polygons_in(shape: shapely.Geometry) -> list[shapely.Polygon]:
    if hasattr(shape, "geoms"):
        return [polygon for part in shape.geoms for polygon in _polygons_in(part)]
    return [shape] if is_polygonal(shape) else []


def _fit_to_graticule(shapes: np.ndarray) -> None:
    """Redraw, in place, the lon/lat polygons that mean something else than they show when flat."""
    west, south, east, north = shapely.bounds(shapes).T
    wide = np.flatnonzero((east - west > _LONGEST_PARALLEL) | (south <= -90) | (north >= 90))
    rings = rings_of(shapes[wide])
    step = np.abs(np.diff(rings.xy, axis=0))
    opens, owners = rings.opens_segment()[:-1], rings.by_vertex(wide)[:-1]
    at_pole = np.abs(rings.xy[:, 1]) >= 90
    leaves_pole = (at_pole[:-1] != at_pole[1:]) & (step[:, 0] > 1e-6)
    first_meridian = 0.0 if east.max() > 181 else -180.0
    _unwrap(shapes, owners[opens & (_jumps(step[:, 0]) | leaves_pole)], first_meridian)
    # Measures join vertices by the shortest way, which the long side of a lon/lat box is not.
    parallel = opens & (step[:, 1] == 0) & (step[:, 0] > _LONGEST_PARALLEL)
    curved = np.intersect1d(owners[parallel], owners[opens & (step[:, 0] == 0)])
    shapes[curved] = shapely.segmentize(shapes[curved], _LONGEST_PARALLEL)


def _jumps(step: np.ndarray) -> np.ndarray:
    """Mark the steps in longitude that take the short way, across the edge of the map."""
    return (np.abs(step) > 180) & (np.abs(step) < 360 - 1e-6)


def _unwrap(shapes: np.ndarray, chosen: np.ndarray, west: float) -> None:
    for at in np.unique(chosen):
        parts = [_unwrapped(part, west) for part in shapely.get_parts(shapes[at])]
        if polygons := _polygons_in(shapely.union_all(parts)):
            shapes[at] = shapely.MultiPolygon(polygons)


def _unwrapped(polygon: shapely.Polygon, west: float) -> shapely.Geometry:
    shell, *holes = (_enclosed(ring, west) for ring in shapely.get_rings(polygon))
    return shapely.difference(shell, shapely.union_all(holes))


def _enclosed(ring: shapely.LinearRing, west: float) -> shapely.Geometry:
    """Give what a ring encloses on the globe, cut along the map's edge."""
    xy = shapely.get_coordinates(ring)[:-1]
    on_pole = np.abs(xy[:, 1]) >= 90
    if on_pole.any():  # a pole has no longitude: walk from one side of it to the other
        xy = np.roll(xy, -on_pole.argmax(), axis=0)
        xy = xy[np.abs(xy[:, 1]) < 90]
    else:
        xy = np.vstack([xy, xy[:1]])
    if len(xy) < 2:
        return shapely.Polygon()
    step = np.diff(xy[:, 0], prepend=xy[0, 0])
    xy[:, 0] -= 360 * np.cumsum(np.sign(step) * _jumps(step))
    if on_pole.any() or abs(xy[-1, 0] - xy[0, 0]) > 180:
        pole = np.copysign(90, xy[np.abs(xy[:, 1]).argmax(), 1])
        xy = np.vstack([xy, [xy[-1, 0], pole], [xy[0, 0], pole]])
    flat, window = made_valid(shapely.polygons(xy)), shapely.box(west, -90, west + 360, 90)
    pieces = [translate(flat, turn).intersection(window) for turn in (-360, 0, 360)]
    return shapely.union_all([polygon for piece in pieces for polygon in _polygons_in(piece)])
