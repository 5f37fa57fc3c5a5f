"""Colours for labels, such that neighbours never look alike."""

import numpy as np
from matplotlib.colors import to_rgb

# Light enough for dark numbers on top. The first eight also differ without red-green vision.
_COLORS = np.array(
    [
        "#4f8fc9", "#f0a03c", "#3aa889", "#d4626a", "#f2e06b", "#a5d8ee", "#9173b8", "#a9794f",
        "#a8cf72", "#f0a9c8", "#5f8f45", "#c761ab", "#f5cfa8", "#42bdd0", "#c2b8ea", "#b5a832",
        "#e8764a", "#9ee0bf", "#6f78d8", "#5b8a94",
    ]
)  # fmt: skip
_DISTINCT = 0.13  # in Oklab, about six just noticeable differences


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
