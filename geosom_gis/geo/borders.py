"""Which polygons share a border, on clean and on dirty layers."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from scipy import sparse

from geosom_gis.geo.rings import is_polygonal, rings_of, runs_of, spans
from geosom_gis.geo.segments import CROSSING, LOOSE, NO_SEGMENT, compare_runs, pair_segments

_RUN = 16  # loose segments per entry of the spatial index
_SLENDER = 12  # a stretch of border is this many times as long as the gap along it is wide
_NESTED = 0.999  # the share of an area that lies in another
_REAL_OVERLAP = 0.01  # an overlap of this share of the smaller area counts whatever its form


class Contacts(NamedTuple):
    """Pairs of areas that meet without sharing segments exactly."""

    pairs: np.ndarray
    is_stretch: np.ndarray  # otherwise they meet at a point
    length: np.ndarray  # over which their outlines run within a hairline
    gap: np.ndarray  # the area between the outlines along that length, gap or overlap
    may_overlap: np.ndarray
    is_within: np.ndarray  # like `pairs`: this area lies in the other


class Borders:
    """The outlines of valid shapes, with each segment matched to the one across from it.

    `unit` is the metres per unit of the coordinates; `seam` the left and right edges of the map,
    where those are one meridian.
    """

    def __init__(self, shapes: np.ndarray, unit: float, seam: tuple[float, float] | None) -> None:
        self.shapes, self.seam = shapes, seam
        self.rings = rings_of(shapes)
        self.twin = pair_segments(self.rings)
        self.areas = shapely.area(shapes)
        self.typical_size = float(np.sqrt(np.median(self.areas[is_polygonal(shapes)])))
        # A hairline is a metre wide, unless the areas are so small or large that this is silly.
        self.tolerance = float(np.clip(1 / unit, self.typical_size / 1e4, self.typical_size / 200))

    @cached_property
    def tree(self) -> shapely.STRtree:
        """A spatial index of the shapes."""
        return shapely.STRtree(self.shapes)

    def rook(self) -> np.ndarray:
        """Give the pairs that share a stretch of border, some more than once."""
        return np.vstack([self._exact, self.contacts.pairs[self.contacts.is_stretch]])

    def share_segments(self, pairs: np.ndarray) -> np.ndarray:
        """Mark the pairs, each in rising order, that have a segment in common."""
        key = np.array([len(self.shapes), 1])
        return np.isin(pairs @ key, self._exact[np.isin(self._exact[:, 0], pairs[:, 0])] @ key)

    @cached_property
    def _exact(self) -> np.ndarray:
        first = self._corners()
        first = first[self.twin[first] > first]
        return self.rings.owners_of(np.column_stack([first, self.twin[first]]))

    def _corners(self) -> np.ndarray:
        """List the vertices, save where two outlines run on side by side."""
        steps = np.abs(np.ediff1d(self.twin, to_begin=0))
        return np.flatnonzero((self.twin < 0) | (steps != 1))

    def queen(self) -> np.ndarray:
        """Give the pairs that share at least a point, some more than once."""
        # A third area may also touch where a hole meets another ring of its area.
        has_holes = np.bincount(self.rings.owner, self.rings.is_hole, len(self.shapes)) > 0
        corners = np.union1d(self._corners(), self.twin[self.rings.by_vertex(has_holes)].clip(0))
        _, corner = np.unique(self.rings.xy[corners].view(complex)[:, 0], return_inverse=True)
        meets = sparse.csr_array((np.ones(len(corner)), (corner, self.rings.owners_of(corners))))
        return np.vstack([np.transpose((meets.T @ meets).nonzero()), self.contacts.pairs])

    def loose_segments(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the ends (x0, y0, x1, y1) and the area of each segment without a twin.

        A twin counts only inside the same label, and negative labels are left out.
        """
        return self._segments(self._outlines(labels))

    def _segments(self, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first = np.flatnonzero(marked)
        ends = np.hstack([self.rings.xy[first], self.rings.xy[first + 1]])
        return ends, self.rings.owners_of(first)

    def outline_runs(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give, as lines with their labels, the segments that do not cancel inside a label."""
        starts, lengths = runs_of(self._outlines(labels))
        vertices, line = spans(starts, lengths + 1)
        lines = shapely.linestrings(self.rings.xy[vertices], indices=line)
        return lines, labels[self.rings.owners_of(starts)]

    def _outlines(self, labels: np.ndarray) -> np.ndarray:
        own = self.rings.by_vertex(labels.astype(np.int32))
        kept = (self.twin == LOOSE) | (own != own[self.twin])
        return kept & (self.twin != NO_SEGMENT) & (own >= 0)

    @cached_property
    def contacts(self) -> Contacts:
        """The contacts across T-junctions, hairline gaps, overlaps and the map's edge."""
        loose = self.twin == LOOSE
        found = self._contacts_among(loose)
        # An area within another may reach its border, where the segments have paired off already.
        inner, outer = found.pairs[found.is_within], found.pairs[found.is_within[:, ::-1]]
        if len(inner) == 0:
            return found
        in_inner, in_outer = (
            self.rings.by_vertex(np.isin(np.arange(len(self.shapes)), x)) for x in (inner, outer)
        )
        facing = loose & in_inner
        facing[self.twin[(self.twin >= 0) & in_outer]] = True
        return Contacts(*map(np.concatenate, zip(found, self._contacts_among(facing), strict=True)))

    def _contacts_among(self, marked: np.ndarray) -> Contacts:
        ends, owner, starts = self._runs(marked)
        stops = np.append(starts[1:], len(ends))
        low = np.minimum.reduceat(np.minimum(ends[:, :2], ends[:, 2:]), starts) - self.tolerance
        high = np.maximum.reduceat(np.maximum(ends[:, :2], ends[:, 2:]), starts) + self.tolerance
        boxes = shapely.box(*low.T, *high.T)
        a, b = shapely.STRtree(boxes).query(boxes)
        apart = owner[starts[a]] < owner[starts[b]]
        a, b = a[apart], b[apart]
        runs = np.column_stack([starts[a], stops[a], starts[b], stops[b]])
        found = compare_runs(ends, runs, self.tolerance)
        near = found[:, 0] > 0

        inside = self._probe((ends[starts, :2] + ends[starts, 2:]) / 2, owner[starts])
        pairs = np.vstack([owner[runs[near][:, [0, 2]]], inside])
        _, first, which = np.unique(
            pairs[:, 0] * len(self.shapes) + pairs[:, 1], return_index=True, return_inverse=True
        )
        length, gap = (np.bincount(which[: near.sum()], x, len(first)) for x in found[near, 1:].T)
        pairs = pairs[first]
        is_stretch = (length > self.tolerance / 1e3) & (length**2 > _SLENDER * gap)
        may_overlap = np.append(found[near, 0] == CROSSING, np.ones(len(inside), dtype=bool))
        may_overlap = np.bincount(which, may_overlap, len(pairs)) > 0
        doubtful = may_overlap & ~is_stretch
        is_stretch[doubtful] = self._overlap(pairs[doubtful])
        return Contacts(pairs, is_stretch, length, gap, may_overlap, self._within(pairs))

    def _probe(self, points: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """Find the areas around some points of others, whose segments may come nowhere near."""
        # The outline of a redrawn duplicate may lie just outside the original, but not its middle.
        others = np.flatnonzero(np.bincount(self._exact.ravel(), minlength=len(self.shapes)) == 0)
        shapes = self.shapes[others]
        middles = np.where(is_polygonal(shapes), shapely.point_on_surface(shapes), shapes)
        probes = np.concatenate([shapely.points(points), middles])
        probe, around = self.tree.query(probes, predicate="intersects")
        inside = np.column_stack([np.append(owner, others)[probe], around])
        return np.sort(inside[inside[:, 0] != inside[:, 1]], axis=1)

    def _within(self, pairs: np.ndarray) -> np.ndarray:
        """Mark each polygon of a pair that lies in the other. Boxes rule out nearly all."""
        one, other = shapely.bounds(self.shapes[pairs.T])
        inward, areas = (one - other) * [1, 1, -1, -1], self.areas[pairs]
        boxed = np.maximum(inward.min(axis=1), (-inward).min(axis=1)) >= -self.tolerance
        shared = np.zeros((len(pairs), 1))
        shared[boxed, 0] = shapely.area(shapely.intersection(*self.shapes[pairs[boxed].T]))
        return (shared > 0) & (shared >= _NESTED * areas)

    def _runs(self, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give the marked segments, their areas, and where each short run of them starts."""
        ends, owner = self._segments(marked)
        if self.seam is not None:
            west, east = self.seam
            edge = ends[:, [0, 2]].max(axis=1) >= east - self.tolerance
            ends = np.vstack([ends, ends[edge] - (east - west) * np.array([1, 0, 1, 0])])
            owner = np.append(owner, owner[edge])
        breaks = np.arange(len(ends)) % _RUN == 0
        breaks[1:] |= (owner[1:] != owner[:-1]) | (ends[1:, :2] != ends[:-1, 2:]).any(axis=1)
        return ends, owner, np.flatnonzero(breaks)

    def _overlap(self, pairs: np.ndarray) -> np.ndarray:
        """Mark the pairs that overlap by more than a corner."""
        shared = shapely.intersection(*self.shapes[pairs.T])
        area, length = shapely.area(shared), shapely.length(shared) / 2
        is_slender = (area > 0) & (length > self.tolerance) & (length**2 > _SLENDER * area)
        return is_slender | (area >= _REAL_OVERLAP * self.areas[pairs].min(axis=1))
