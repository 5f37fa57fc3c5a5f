"""Polygons thinned for the screen, without opening gaps between them."""

import numpy as np
import shapely

from geosom_gis.compiled.jit import kernel
from geosom_gis.geo.rings import Rings, rings_of
from geosom_gis.geo.segments import LOOSE, pair_segments


def thinned(shapes: np.ndarray, tolerances: np.ndarray, hairline: float) -> Rings:
    """Drop vertices, moving no border by much more than its shapes' `tolerances`.

    Both sides of a shared border keep the same vertices. Any other border may be a coast or may
    run along a neighbour's that has other vertices, so it moves by a `hairline` at most.
    """
    rings = rings_of(shapely.orient_polygons(shapes))
    if not len(rings.xy):
        return rings
    twin = pair_segments(rings)
    before = np.roll(twin, 1)
    runs_on = np.where(twin >= 0, before == twin + 1, (twin == LOOSE) & (before == LOOSE))
    allowed = np.where(twin >= 0, rings.by_vertex(tolerances), hairline)
    kept = _douglas_peucker(rings.xy, ~runs_on, allowed)
    # Twins run in opposite directions, so a segment's start is its twin's end.
    kept[twin[kept & (twin >= 0)] + 1] = True
    starts = np.append(0, np.cumsum(kept))[rings.starts]
    return rings._replace(xy=rings.xy[kept], starts=starts)


@kernel
def _douglas_peucker(xy: np.ndarray, corners: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Split the stretch between each two kept vertices until none strays more than allowed."""
    kept, first = corners.copy(), 0
    while first < len(xy) - 1:
        last = first + 1
        while not kept[last]:
            last += 1
        dx, dy = xy[last, 0] - xy[first, 0], xy[last, 1] - xy[first, 1]
        worst, farthest = allowed[first] ** 2, -1
        for at in range(first + 1, last):
            x, y = xy[at, 0] - xy[first, 0], xy[at, 1] - xy[first, 1]
            along = min(max((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-300), 0.0), 1.0)
            off = (x - along * dx) ** 2 + (y - along * dy) ** 2
            if off > worst:
                worst, farthest = off, at
        if farthest < 0:
            first = last
        else:
            kept[farthest] = True
    return kept
