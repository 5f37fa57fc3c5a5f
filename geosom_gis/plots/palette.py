"""Colours for amounts, for places on a lattice, and for labels that must not look alike."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap, to_rgb

from geosom_gis.plots.style import RULE
from geosom_gis.som.lattice import Lattice

GREYS = ListedColormap(colormaps["Greys"](np.linspace(0.03, 0.9, 128)))
COUNTS = ListedColormap(colormaps["Blues"](np.linspace(0.1, 0.9, 128)))
ERRORS = ListedColormap(colormaps["Oranges"](np.linspace(0.08, 0.95, 128))).with_extremes(bad=RULE)
AMOUNTS = colormaps["viridis"].with_extremes(bad=RULE)

# Light enough for dark numbers on top. The first eight also differ without red-green vision.
_COLORS = np.array(
    [
        "#4f8fc9", "#f0a03c", "#3aa889", "#d4626a", "#f2e06b", "#a5d8ee", "#9173b8", "#a9794f",
        "#a8cf72", "#f0a9c8", "#5f8f45", "#c761ab", "#f5cfa8", "#42bdd0", "#c2b8ea", "#b5a832",
        "#e8764a", "#9ee0bf", "#6f78d8", "#5b8a94",
    ]
)  # fmt: skip
_DISTINCT = 0.13  # in Oklab, about six just noticeable differences
MOST_COLORS = len(_COLORS)
_CORNERS = ["#2b59c3", "#e0393e", "#19b394", "#fbe04b"]


def distinct_colors(count: int) -> np.ndarray:
    """Give `count` colours, which repeat after `MOST_COLORS`."""
    return np.resize(_COLORS, count)


def place_colors(lattice: Lattice) -> np.ndarray:
    """Give each neuron an RGB colour that changes smoothly over the lattice, and round a torus."""
    row, col = np.divmod(np.arange(len(lattice)), lattice.cols)
    if lattice.toroidal:  # a ring in the colour cube: hue runs round it, and the rest through it
        turns = [2 * np.pi * col / lattice.cols, 2 * np.pi * row / lattice.rows]
        hue, tube = (turn[:, None] for turn in turns[:: 1 if lattice.cols >= lattice.rows else -1])
        tint = np.cos(hue - 2 * np.pi * np.arange(3) / 3)
        return 0.54 + 0.18 * np.sin(tube) + (0.24 + 0.1 * np.cos(tube)) * tint
    if min(lattice.rows, lattice.cols) == 1:
        return colormaps["turbo"](np.linspace(0.08, 0.92, len(lattice)))[:, :3]
    x, y = (lattice.positions / lattice.positions.max(axis=0)).T
    shares = np.column_stack([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y])
    return np.clip(shares @ np.array([to_rgb(color) for color in _CORNERS]), 0, 1)


def oklab(colors: np.ndarray) -> np.ndarray:
    """Convert to Ottosson's Oklab, in which distance follows perceived difference."""
    rgb = np.array([to_rgb(color) for color in colors])
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    cones = [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
    axes = [
        [0.21045, 0.79362, -0.00407],
        [1.97800, -2.42859, 0.45059],
        [0.02590, 0.78277, -0.80868],
    ]
    return np.cbrt(linear @ np.transpose(cones)) @ np.transpose(axes)


def label_colors(n_labels: int, touching: np.ndarray) -> np.ndarray:
    """Give each label a colour far from its neighbours', and its own while there are enough.

    `touching` holds the pairs of labels that are neighbours, in both orders.
    """
    lab = oklab(_COLORS[: max(8, n_labels + n_labels // 2)])
    contrast = np.minimum(np.linalg.norm(lab[:, None] - lab, axis=2), _DISTINCT)
    touching = touching[np.argsort(touching[:, 0], kind="stable")]
    around = np.split(touching[:, 1], np.searchsorted(touching[:, 0], np.arange(1, n_labels)))
    color, uses = np.full(n_labels, -1), np.zeros(len(lab))
    # The most crowded labels choose first; in later rounds all see their neighbours' choices.
    for label in np.tile(np.argsort([-len(others) for others in around], kind="stable"), 3):
        uses[color[label]] -= color[label] >= 0
        taken = color[around[label]]
        clarity = contrast[:, taken[taken >= 0]].min(axis=1, initial=_DISTINCT)
        ranks = (uses, -clarity) if n_labels > len(lab) else (-clarity, uses)
        color[label] = np.lexsort(ranks)[0]
        uses[color[label]] += 1
    return _COLORS[color]
