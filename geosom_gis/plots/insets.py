"""Projecting for a picture, with far outliers such as Alaska and Hawaii moved into insets."""

from typing import NamedTuple

import numpy as np
import shapely

from geosom_gis.geo.crs import choose_surface
from geosom_gis.geo.rings import is_polygonal
from geosom_gis.geo.surface import Surface

_MOST_INSETS = 4
_MAIN_SHARE = 0.85  # of the areas, that must stay on the main map
_LEAST_GAIN = 1.4  # in the main map's scale
_GAP = 0.1  # of the main map's size, between it and anything moved


class Inset(NamedTuple):
    """A frame on the page, and the scale inside it relative to the main map's."""

    frame: np.ndarray
    scale: float


def lay_out(
    surface: Surface, areas: np.ndarray, *layers: np.ndarray
) -> tuple[list[np.ndarray], list[Inset]]:
    """Project layers of shapes that cover `areas`, and give the insets' frames."""
    flat = [surface.flatten(layer) for layer in layers]
    if not is_polygonal(layers[0]).all():
        return flat, []
    parts = shapely.get_parts(flat[0])
    middles = surface.flatten(shapely.point_on_surface(areas[:: 1 + len(areas) // 2000]))
    zones = _zones(parts, middles)
    if len(zones) < 2:
        return flat, []

    exploded = [shapely.get_parts(layer, return_index=True) for layer in layers]
    zone_of = [_zone_of(shapely.get_parts(layer), zones) for layer in flat]
    insets: list[Inset] = []
    main = np.zeros(4)
    for zone in range(len(zones)):
        own = surface
        if surface.geodesic:  # north is up in each frame
            here = exploded[0][0][zone_of[0] == zone]
            own = choose_surface(surface.source, "auto", here)[0] if zone else surface
        drawn = [own.flatten(p[z == zone]) for (p, _), z in zip(exploded, zone_of, strict=True)]
        if zone == 0:
            main = shapely.total_bounds(drawn[0])
        else:
            drawn = _into_next_frame(drawn, main, insets, len(zones) - 1)
        for (moved, _), zones_here, shapes in zip(exploded, zone_of, drawn, strict=True):
            moved[zones_here == zone] = shapes
    return [
        shapely.multipolygons(p[is_polygonal(p)], indices=i[is_polygonal(p)]) for p, i in exploded
    ], insets


def _zones(parts: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """Give the far-apart groups of parts, the main one first; just one if insets gain little."""
    core = np.ptp(np.quantile(shapely.get_coordinates(middles), [0.05, 0.95], axis=0), axis=0).max()
    large = parts[np.argsort(-shapely.area(parts))[:3000]]
    zones = shapely.get_parts(
        shapely.union_all(shapely.buffer(shapely.convex_hull(large), core * _GAP, quad_segs=2))
    )
    counts = np.bincount(_zone_of(middles, zones), minlength=len(zones))
    zones = zones[np.lexsort([-shapely.area(zones), -counts])]
    if not 1 < len(zones) <= 1 + _MOST_INSETS or counts.max() < _MAIN_SHARE * counts.sum():
        return zones[:1]
    whole, main = (
        shapely.total_bounds(parts),
        shapely.total_bounds(parts[_zone_of(parts, zones) == 0]),
    )
    return (
        zones
        if (whole[2:] - whole[:2]).max() > _LEAST_GAIN * (main[2:] - main[:2]).max()
        else zones[:1]
    )


def _zone_of(shapes: np.ndarray, zones: np.ndarray) -> np.ndarray:
    return shapely.STRtree(zones).nearest(shapely.point_on_surface(shapes))


def _into_next_frame(
    layers: list[np.ndarray], main: np.ndarray, insets: list[Inset], n_insets: int
) -> list[np.ndarray]:
    """Fit shapes into a new frame in a row under the main map, and add it to `insets`."""
    width, span = main[2] - main[0], (main[2:] - main[:2]).max()
    margin, height = 0.012 * span, 0.17 * span
    bounds = shapely.total_bounds(layers[0])
    size = bounds[2:] - bounds[:2]
    scale = min(
        1.0, height / size[1], (max(width, span / 2) / max(n_insets, 2) - 3 * margin) / size[0]
    )
    left = insets[-1].frame[2] + margin if insets else main[0]
    right = left + max(size[0] * scale, height / 2) + 2 * margin
    frame = np.array([left, main[1] - height - 3 * margin, right, main[1] - margin])
    insets.append(Inset(frame, scale))
    start, end = (bounds[:2] + bounds[2:]) / 2, (frame[:2] + frame[2:]) / 2
    return [shapely.transform(layer, lambda xy: (xy - start) * scale + end) for layer in layers]
