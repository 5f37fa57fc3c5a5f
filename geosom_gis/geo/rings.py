"""Polygons as flat arrays of ring vertices."""

from typing import NamedTuple

import numpy as np
import shapely


class Rings(NamedTuple):
    """Ring `r` is ``xy[starts[r]:starts[r + 1]]``, closed, and belongs to shape ``owner[r]``."""

    xy: np.ndarray
    starts: np.ndarray
    owner: np.ndarray
    is_hole: np.ndarray

    def by_vertex(self, values: np.ndarray) -> np.ndarray:
        """Repeat each shape's value for its vertices."""
        return np.repeat(values[self.owner], np.diff(self.starts))

    def owners_of(self, vertices: np.ndarray) -> np.ndarray:
        """Give the shapes of a few vertices."""
        return self.owner[np.searchsorted(self.starts, vertices, "right") - 1]

    def opens_segment(self) -> np.ndarray:
        """Mark the vertices that the next vertex continues from: all but each ring's last."""
        opens = np.ones(len(self.xy), dtype=bool)
        opens[self.starts[1:] - 1] = False
        return opens


def is_polygonal(shapes: np.ndarray) -> np.ndarray:
    """Mark the polygons and multipolygons that are not empty."""
    kinds = shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON
    return np.isin(shapely.get_type_id(shapes), kinds) & ~shapely.is_empty(shapes)


def rings_of(shapes: np.ndarray) -> Rings:
    """Flatten the polygonal shapes; the others have no rings."""
    polygonal = is_polygonal(shapes)
    # Taking shapes apart copies them, and most are a single ring already.
    plain = (shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON) & polygonal
    plain &= shapely.get_num_interior_rings(shapes) == 0
    compound = np.flatnonzero(polygonal & ~plain)
    parts, part_owner = shapely.get_parts(shapes[compound], return_index=True)
    loops, loop_part = shapely.get_rings(parts, return_index=True)

    owner = np.concatenate([np.flatnonzero(plain), compound[part_owner[loop_part]]])
    sizes = shapely.get_num_coordinates(np.concatenate([shapes[plain], loops]))
    is_hole = np.concatenate([np.zeros(plain.sum(), bool), np.diff(loop_part, prepend=-1) == 0])
    order = np.argsort(owner, kind="stable")
    order = order[sizes[order] > 0]
    starts = np.concatenate([[0], np.cumsum(sizes[order], dtype=np.int64)])
    return Rings(shapely.get_coordinates(shapes[polygonal]), starts, owner[order], is_hole[order])


def spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Write ranges out: every position that they cover, and the range that covers it.

    >>> spans(np.array([5, 20]), np.array([2, 3]))
    (array([ 5,  6, 20, 21, 22]), array([0, 0, 1, 1, 1]))
    """
    which = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(which)) + (starts - np.cumsum(lengths) + lengths)[which], which


def runs_of(marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the start and length of each unbroken run of True."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return edges[::2], edges[1::2] - edges[::2]
