"""Each neuron's whole prototype, as a glyph in its cell."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from geosom_gis.errors import GeoSOMError, counted, listing
from geosom_gis.plots.inputs import attributes_of
from geosom_gis.plots.lattice import backdrop, lattice_panel
from geosom_gis.plots.palette import distinct_colors
from geosom_gis.plots.style import legend_below, literal, points_per_unit

RADIUS = 0.46  # of a round glyph, in a cell one unit across
_MOST_SEGMENTS = 14
_LEAST = 0.12  # of the radius, so that a column's lowest value still shows


def codes(som: Any, layer: Hashable | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each neuron's values in all columns, or in those of one `layer`.

    Up to 14 columns are segments, clockwise from the top; more make a line, from left to right.
    A segment's radius, or the line's height, runs from the column's lowest neuron to its highest.
    """
    prototypes, layers = attributes_of(som), som._rule.columns.places("layer")
    if layer is not None:
        if layer not in list(layers):
            raise GeoSOMError(
                f"There is no layer {layer!r} to draw. Choose from {listing(layers)}."
            )
        layers = {layer: layers[layer]}
    chosen = prototypes.iloc[:, np.concatenate(list(layers.values()))]
    values, names = chosen.to_numpy(), [literal(name, 28) for name in chosen.columns]
    spread = np.ptp(values, axis=0)
    varies = spread > 1e-12 * np.abs(values).max(axis=0)
    shares = np.where(varies, (values - values.min(axis=0)) / np.where(varies, spread, 1), 0.5)

    title = "Codes" if layer is None else f"Codes: {literal(layer)}"
    ax = lattice_panel(ax, som.lattice_, title, 0.5 + legend_height(names))
    backdrop(ax, som.lattice_)
    if len(names) <= _MOST_SEGMENTS:
        _segments(ax, som.lattice_.positions, shares, names)
    else:
        widths = {name: len(places) for name, places in layers.items()}
        _lines(ax, som.lattice_.positions, shares, names, widths)
    return ax


def legend_height(columns: Iterable[Hashable]) -> float:
    """Estimate the inches that naming each column adds to a legend."""
    lengths = [len(literal(name, 28)) for name in columns]
    return sum(lengths) / 200 if len(lengths) <= _MOST_SEGMENTS else 0.0


def wedges(
    ax: Axes, middles: np.ndarray, turns: np.ndarray, radii: np.ndarray, colors: np.ndarray
) -> None:
    """Draw wedges, each between two `turns`: shares of the circle, clockwise from the top."""
    n_steps = 2 + int(32 * np.ptp(turns, axis=1).max(initial=0))
    angles = 2 * np.pi * np.linspace(turns[:, 0], turns[:, 1], n_steps, axis=1)
    arcs = radii[:, None, None] * np.stack([np.sin(angles), np.cos(angles)], axis=2)
    outlines: Any = middles[:, None] + np.pad(arcs, [(0, 0), (1, 0), (0, 0)])
    ax.add_collection(PolyCollection(outlines, facecolors=colors, linewidths=0, gid="glyphs"))


def _segments(ax: Axes, middles: np.ndarray, shares: np.ndarray, names: list[str]) -> None:
    neuron, column = np.indices(shares.shape).reshape(2, -1)
    turns, colors = (column[:, None] + [0, 1]) / len(names), distinct_colors(len(names))
    radii = RADIUS * (_LEAST + (1 - _LEAST) * shares.ravel())
    wedges(ax, middles[neuron], turns, radii, colors[column])
    legend_below(ax, [Patch(color=color) for color in colors], names)


def _lines(
    ax: Axes, middles: np.ndarray, shares: np.ndarray, names: list[str], widths: dict[Hashable, int]
) -> None:
    """Draw a stretch of line for each layer, in its own colour."""
    x = np.broadcast_to(np.linspace(-0.42, 0.42, len(names)), shares.shape)
    points = middles[:, None] + np.stack([x, 0.56 * (shares - 0.5)], axis=2)
    colors, ends, entries = distinct_colors(len(widths)), np.cumsum(list(widths.values())), []
    thickness = float(np.clip(points_per_unit(ax) / len(names) / 1.5, 0.4, 1.2))
    for (layer, width), end, color in zip(widths.items(), ends, colors, strict=True):
        stretch: Any = points[:, max(end - width - 1, 0) : end]  # from the previous layer's end
        ax.add_collection(LineCollection(stretch, colors=color, linewidths=thickness, gid="glyphs"))
        what = literal(layer) if len(widths) > 1 else counted(width, "column")
        entries.append(
            f"{what}: " + " to ".join(dict.fromkeys([names[end - width], names[end - 1]]))
        )
    legend_below(ax, [Line2D([], [], color=color) for color in colors], entries)
