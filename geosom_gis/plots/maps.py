"""Regions on the ground."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from geosom_gis.geo.rings import is_polygonal, rings_of
from geosom_gis.plots.insets import Inset
from geosom_gis.plots.style import FAINT, INK, TEXT_SIZE, literal, panel

_MOST_IN_LEGEND = 12
_DETAIL = 4000  # shapes are simplified to this share of the map's width, well under a pixel


def choropleth(
    shapes: np.ndarray,
    colors: Sequence[str] | np.ndarray,
    names: Sequence[object],
    *,
    areas: np.ndarray | None = None,
    insets: Sequence[Inset] = (),
    title: str = "Regions",
    ax: Axes | None = None,
) -> Axes:
    """Draw projected shapes in their colours, named where there is room, over `areas`' outlines."""
    ax = panel(ax, title)
    shapes, colors = np.asarray(shapes), np.asarray(colors)
    frames = [shapely.box(*inset.frame) for inset in insets]
    west, south, east, north = shapely.total_bounds([*shapes, *frames])
    span = max(east - west, north - south) or 1.0
    polygonal = is_polygonal(shapes)
    simple = shapely.simplify(shapes[polygonal], span / _DETAIL, preserve_topology=False)
    paths = [_path(part) for part in shapely.orient_polygons(simple)[:, None]]
    ax.add_collection(PathCollection(paths, facecolors=colors[polygonal], linewidths=0))
    if areas is not None:
        ax.add_artist(PathPatch(_path(areas), fill=False, color="white", lw=0.3, alpha=0.5))
    width = 0.6 if areas is not None else 0.2
    ax.add_collection(PathCollection(paths, facecolors="none", edgecolors=INK, linewidths=width))
    xy, owner = shapely.get_coordinates(shapes[~polygonal], return_index=True)
    if len(xy):
        ax.scatter(
            xy[:, 0], xy[:, 1], s=np.clip(4e4 / len(xy), 1, 150), c=colors[~polygonal][owner], lw=0
        )

    for (left, low, right, high), scale in insets:
        ax.add_artist(
            Rectangle((left, low), right - left, high - low, fill=False, ec=FAINT, lw=0.5)
        )
        if scale < 0.995:
            ax.text(left, low, f" {scale:.0%} scale", size=TEXT_SIZE - 2, color=FAINT, va="bottom")

    margin = span * (0.04 if len(xy) else 0.01)
    ax.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin), aspect=1)
    ax.set_axis_off()
    _name_shapes(ax, simple, np.asarray(names, dtype=object)[polygonal], span)
    if len(shapes) <= _MOST_IN_LEGEND:
        ax.legend(
            [Patch(color=color) for color in colors],
            [literal(name, 36) for name in names],
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=max(2, 70 // (max(len(str(name)) for name in names) + 5)),
            fontsize=TEXT_SIZE,
            frameon=False,
            handlelength=1,
            handletextpad=0.4,
            columnspacing=1,
        )
    return ax


def _path(shapes: np.ndarray) -> Path:
    rings = rings_of(shapes)
    codes = np.full(len(rings.xy), Path.LINETO)
    codes[rings.starts[:-1]], codes[rings.starts[1:] - 1] = Path.MOVETO, Path.CLOSEPOLY
    return Path(rings.xy, codes)


def _name_shapes(ax: Axes, shapes: np.ndarray, names: np.ndarray, span: float) -> None:
    """Write each name at its shape's roomiest point, unless it would cover the shape or a name."""
    large = np.flatnonzero(shapely.area(shapes) > (span / 70) ** 2)
    circles = shapely.maximum_inscribed_circle(shapes[large], span / 500)
    room, placed = shapely.length(circles), np.empty((0, 3))
    for at in np.argsort(-room)[: np.count_nonzero(room > span / 200)]:
        (x, y), name = circles[at].coords[0], literal(names[large[at]], 20)
        half = span / 130 * (len(name) + 0.5)
        apart = (abs(placed[:, 0] - x) > placed[:, 2] + half) | (abs(placed[:, 1] - y) > span / 40)
        if apart.all():
            placed = np.vstack([placed, [x, y, half]])
            size = TEXT_SIZE - (0 if room[at] > span / 50 else 2.5)
            halo = [withStroke(linewidth=1.6, foreground="white", alpha=0.85)]
            ax.text(x, y, name, size=size, color=INK, ha="center", va="center", path_effects=halo)
