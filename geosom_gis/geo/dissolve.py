"""The union of the areas of each label: valid, and free of slivers."""

import numpy as np
import shapely

from geosom_gis.compiled.threads import in_threads
from geosom_gis.geo.borders import Borders
from geosom_gis.geo.repair import made_valid
from geosom_gis.geo.rings import is_polygonal

_THREAD = 0.01  # both the isoperimetric quotient, and the width as a share of the next area's


def members_of(labels: np.ndarray, n_labels: int) -> list[np.ndarray]:
    """Give the positions that hold each label from 0 up."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(n_labels + 1)))[1:-1]


def dissolve(
    shapes: np.ndarray,
    borders: Borders | None,
    labels: np.ndarray,
    n_labels: int,
    n_jobs: int | None,
) -> np.ndarray:
    """Unite each label's polygons or, if it has none, its points and lines."""
    united = np.full(n_labels, None, dtype=object)
    if borders is not None:
        united[:] = _unite_polygons(borders, labels, n_labels, n_jobs)
    for label, members in enumerate(members_of(labels, n_labels)):
        if not is_polygonal(united[label]):
            united[label] = shapely.union_all(shapes[members])
    return united


def _unite_polygons(
    borders: Borders, labels: np.ndarray, n_labels: int, n_jobs: int | None
) -> list[shapely.Geometry]:
    """Cut the plane along the segments that do not cancel, and keep the faces that are covered.

    Unlike a coverage union this asks nothing of the input, and unlike a plain union it never
    looks at the borders inside a region.
    """
    lines, line_labels = borders.outline_runs(labels)

    def cut(members: np.ndarray) -> np.ndarray:
        outline = shapely.line_merge(shapely.multilinestrings(lines[members]))
        return shapely.get_parts(shapely.polygonize([shapely.union_all(outline)]))

    cuts = list(in_threads(cut, members_of(line_labels, n_labels), n_jobs))
    faces = np.concatenate(cuts)
    face_labels = np.repeat(np.arange(n_labels), [len(part) for part in cuts])
    face, area = borders.tree.query(shapely.point_on_surface(faces), predicate="intersects")
    kept = np.ones(len(faces), dtype=bool)
    kept[face] = False
    kept[kept] = _is_sliver(faces[kept], borders)
    kept[face[labels[area] == face_labels[face]]] = True

    own, across = labels[borders.contacts.pairs[borders.contacts.is_stretch].T]
    may_have_gaps = np.isin(np.arange(n_labels), own[own == across])
    members = members_of(np.where(kept, face_labels, -1), n_labels)

    def unite(label: int) -> shapely.Geometry:
        shape = shapely.coverage_union_all(faces[members[label]])
        shape = shape if shape.is_valid else made_valid(shape)
        return _close_gaps(shape, borders.tolerance) if may_have_gaps[label] else shape

    return list(in_threads(unite, range(n_labels), n_jobs))


def _is_sliver(holes: np.ndarray, borders: Borders) -> np.ndarray:
    """Tell digitising gaps from lakes: they are hairlines, or mere threads beside the areas."""
    area, length = shapely.area(holes), shapely.length(holes)
    is_sliver = 2 * area < borders.tolerance * length
    threads = np.flatnonzero(~is_sliver & (4 * np.pi * area < _THREAD * length**2))
    size = np.sqrt(borders.areas[borders.tree.nearest(shapely.point_on_surface(holes[threads]))])
    is_sliver[threads] = 2 * area[threads] / length[threads] < _THREAD * size
    # A hole in a single area was drawn on purpose.
    threads = threads[is_sliver[threads]]
    around = borders.tree.query(holes[threads], predicate="dwithin", distance=borders.tolerance)[0]
    is_sliver[threads] = np.bincount(around, minlength=len(threads)) > 1
    return is_sliver


def _close_gaps(shape: shapely.Geometry, width: float) -> shapely.Geometry:
    """Fill the hairline gaps that are open to the outside."""
    closed = shape.buffer(width / 2, join_style="mitre").buffer(-width / 2, join_style="mitre")
    if shape.length - closed.length < width:
        return shape
    closed = closed if closed.is_valid else made_valid(closed)
    return closed if closed.area >= shape.area * (1 - 1e-9) else shapely.union(shape, closed)


def as_multipart(shapes: np.ndarray) -> np.ndarray:
    """Wrap single polygons and points, so that a layer has one type of geometry."""
    wrappers = {"Polygon": shapely.MultiPolygon, "Point": shapely.MultiPoint}
    return np.array([wrappers[s.geom_type]([s]) if s.geom_type in wrappers else s for s in shapes])


def seam_lines(shapes: np.ndarray, seam: tuple[float, float], tolerance: float) -> np.ndarray:
    """Give the lines along which each shape meets itself across the edge of the map."""
    lines = np.full(len(shapes), shapely.LineString(), dtype=object)
    west, south, east, north = shapely.bounds(shapes).T
    for at in np.flatnonzero((west <= seam[0] + tolerance) & (east >= seam[1] - tolerance)):
        left, right = (
            shapes[at].intersection(shapely.LineString([(x, south[at]), (x, north[at])]))
            for x in (seam[0] + tolerance / 1e3, seam[1] - tolerance / 1e3)
        )
        on_edge = shapely.transform([left, right], lambda xy: xy * (0, 1) + (seam[0], 0))
        lines[at] = shapely.intersection(*on_edge)
    return lines
