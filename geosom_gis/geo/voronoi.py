"""Neighbours of points: those whose Voronoi cells meet."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay

from geosom_gis.geo import sphere
from geosom_gis.geo.rings import spans

_GUARDS = 10.0 * np.array([[-1, -1.1], [1.2, -1], [1, 1.3], [-1.4, 1]])
_TILT = np.array([0.013, 0.021, 0.034])
_NO_RIDGE = 1e-3  # a ridge shorter than this share of its points' distance is a corner
_CROWD = 8  # a point is linked to at most this many of the points that coincide at one place


def voronoi_pairs(points: np.ndarray, queen: bool) -> np.ndarray:
    """Give the pairs of points whose cells meet inside the points' bounding box."""
    places, place = np.unique(points, axis=0, return_inverse=True)
    itself = np.repeat(np.arange(len(places)), 2).reshape(-1, 2)
    pairs = _meeting_cells(_flat(places), queen) if len(places) > 1 else itself[:0]
    if len(places) == len(points):
        return np.argsort(place)[pairs]

    # Coincident points share their cell. Linking all of a crowd would take quadratic space.
    pairs = np.vstack([pairs, pairs[:, ::-1], itself])
    sizes, members = np.bincount(place), np.argsort(place, kind="stable")
    starts = np.cumsum(sizes) - sizes
    one, pair = spans(starts[pairs[:, 0]], sizes[pairs[:, 0]])
    other, which = spans(starts[pairs[pair, 1]], np.minimum(sizes[pairs[pair, 1]], _CROWD))
    return members[np.column_stack([one[which], other])]


def _flat(points: np.ndarray) -> np.ndarray:
    """Scale to about one unit; from the globe stereographically, which keeps circles."""
    if points.shape[1] == 3:
        vectors = points / np.linalg.norm(points, axis=1, keepdims=True)
        # Tilted, so that no point of a regular pattern lies opposite and goes to infinity.
        up = sphere.mean_directions(vectors, np.zeros(len(points), int), 1) + _TILT
        up /= np.linalg.norm(up)
        points = vectors @ np.vstack(sphere.tangents(up)).T / np.maximum(1 + vectors @ up.T, 1e-6)
    return (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points, axis=0).max()


def _meeting_cells(points: np.ndarray, queen: bool) -> np.ndarray:
    n = len(points)
    # Far guards close every cell, and let points that lie on a line be triangulated.
    mesh = Delaunay(np.vstack([points, _GUARDS]))
    centres = _circumcentres(mesh.points[mesh.simplices])
    one, corner = np.nonzero(mesh.neighbors > np.arange(len(mesh.simplices))[:, None])
    other = mesh.neighbors[one, corner]
    pairs = np.column_stack([mesh.simplices[one, (corner + turn) % 3] for turn in (1, 2)])
    start, step = centres[one], centres[other] - centres[one]

    reach = np.abs(points).max(axis=0) + 0.5 / n
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = np.sort([(-reach - start) / step, (reach - start) / step], axis=0)
    share = np.fmin(crossings[1].min(axis=1), 1) - np.fmax(crossings[0].max(axis=1), 0)
    distance = np.linalg.norm(mesh.points[pairs[:, 0]] - mesh.points[pairs[:, 1]], axis=1)
    is_corner = np.linalg.norm(step, axis=1) < _NO_RIDGE * distance
    found = [pairs[(share > 0) & ~is_corner], mesh.coplanar[:, [0, 2]]]
    if queen:
        size = (len(centres), len(centres))
        joined = sparse.coo_array(
            (np.ones(is_corner.sum()), (one[is_corner], other[is_corner])), size
        )
        vertex = connected_components(joined, directed=False)[1]
        inside = (np.abs(centres) <= reach).all(axis=1)
        cells = np.repeat(vertex[inside], 3), mesh.simplices[inside].ravel()
        meets = sparse.csr_array((np.ones(len(cells[0])), cells), (len(centres), len(mesh.points)))
        found.append(np.transpose((meets.T @ meets).nonzero()))
    pairs = np.vstack(found)
    return pairs[(pairs < n).all(axis=1)]


def _circumcentres(triangles: np.ndarray) -> np.ndarray:
    a, b, c = triangles.view(complex)[:, :, 0].T
    b, c = b - a, c - a
    twice_area = (b.conj() * c).imag
    twice_area[twice_area == 0] = 1e-30
    centres = a + (abs(b) ** 2 * c - abs(c) ** 2 * b) / (2j * twice_area)
    return np.column_stack([centres.real, centres.imag])
