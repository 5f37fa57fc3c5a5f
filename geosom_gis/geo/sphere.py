"""Centroids, areas and perimeters on the globe."""

from typing import Any

import numpy as np
import pyproj
import shapely

from geosom_gis.compiled.jit import kernel
from geosom_gis.geo.rings import Rings

EARTH_RADIUS = 6_371_008.8  # metres


def directions(lonlat: np.ndarray) -> np.ndarray:
    """Turn degrees into unit vectors from the centre of the Earth."""
    lon, lat = np.radians(lonlat).T
    across = np.cos(lat)
    return np.column_stack([across * np.cos(lon), across * np.sin(lon), np.sin(lat)])


def degrees(vectors: np.ndarray) -> np.ndarray:
    """Turn vectors of any length into longitude and latitude."""
    x, y, z = vectors.T
    return np.degrees(np.column_stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]))


def on_ellipsoid(vectors: np.ndarray, geod: Any) -> np.ndarray:
    """Turn directions of longitude and latitude into metres from the centre of the Earth."""
    normals = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return normals * (1, 1, 1 - geod.es) * geod.a / np.sqrt(1 - geod.es * normals[:, 2:] ** 2)


def tangents(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the unit vectors that point east and north at each direction."""
    lon = np.arctan2(vectors[:, 1], vectors[:, 0])
    east = np.column_stack([-np.sin(lon), np.cos(lon), np.zeros(len(lon))])
    return east, np.cross(vectors, east)


def mean_directions(vectors: np.ndarray, owners: np.ndarray, n_shapes: int) -> np.ndarray:
    """Give each shape's mean direction. Where its vectors cancel, any direction will do."""
    sums = np.column_stack([np.bincount(owners, axis, n_shapes) for axis in vectors.T])
    sums[np.linalg.norm(sums, axis=1) < 1e-9] = (1, 0, 0)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def centroids(rings: Rings, n_shapes: int) -> np.ndarray:
    """Find each lon/lat polygon's centroid in an equal-area plane that touches the globe there."""
    vectors = directions(rings.xy)
    up = mean_directions(vectors, rings.by_vertex(np.arange(n_shapes, dtype=np.int32)), n_shapes)
    east, north = tangents(up)
    moments = _plane_moments(vectors, rings, up, east, north)
    x, y = (moments[:, 1:] / np.maximum(moments[:, :1], 1e-300)).T[:, :, None]
    reach = np.minimum(x**2 + y**2, 4)
    return up * (1 - reach / 2) + (east * x + north * y) * np.sqrt(1 - reach / 4)


@kernel
def _plane_moments(
    vectors: np.ndarray, rings: Rings, up: np.ndarray, east: np.ndarray, north: np.ndarray
) -> np.ndarray:
    moments = np.zeros((len(up), 3))
    for ring, shape in enumerate(rings.owner):
        area = sum_x = sum_y = last_x = last_y = 0.0
        for at in range(rings.starts[ring], rings.starts[ring + 1]):
            x = y = height = 0.0
            for axis in range(3):
                x += vectors[at, axis] * east[shape, axis]
                y += vectors[at, axis] * north[shape, axis]
                height += vectors[at, axis] * up[shape, axis]
            stretch = np.sqrt(2 / max(1 + height, 1e-12))
            x, y = x * stretch, y * stretch
            cross = last_x * y - x * last_y
            area += cross
            sum_x += cross * (x + last_x) / 3
            sum_y += cross * (y + last_y) / 3
            last_x, last_y = x, y
        sign = 1.0 if (area < 0) == rings.is_hole[ring] else -1.0
        moments[shape, 0] += sign * area
        moments[shape, 1] += sign * sum_x
        moments[shape, 2] += sign * sum_y
    return moments


def areas_and_perimeters(rings: Rings, n_shapes: int, geod: pyproj.Geod) -> np.ndarray:
    """Measure lon/lat polygons on the ellipsoid, in metres. Holes add perimeter."""
    measures = np.zeros((2, n_shapes))
    whole = 4 * np.pi * ((2 * geod.a + geod.b) / 3) ** 2
    for ring, shape in enumerate(rings.owner):
        xy = rings.xy[rings.starts[ring] : rings.starts[ring + 1]]
        area, perimeter = geod.polygon_area_perimeter(xy[:, 0], xy[:, 1])
        area = abs(area)
        # Geod gives the smaller side, which is the wrong one for a ring around most of the globe.
        if np.ptp(xy[:, 0]) > 180 and _share_of_globe(xy) > 0.5:
            area = whole - area
        measures[:, shape] += -area if rings.is_hole[ring] else area, perimeter
    return measures


def _share_of_globe(lonlat: np.ndarray) -> float:
    flat = np.column_stack([lonlat[:, 0] / 360, np.sin(np.radians(lonlat[:, 1])) / 2])
    return shapely.polygons(flat).area
