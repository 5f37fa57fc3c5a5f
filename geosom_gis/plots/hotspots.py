"""Pictures of a table from `Partition.lisa`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from geosom_gis.plots.ground import _draw_map, _laid_out
from geosom_gis.plots.style import FAINT, RULE, dot, legend_below, panel

_COLORS = {
    "hot spot": "#c0392b",
    "cold spot": "#2166ac",
    "high outlier": "#f4a582",
    "low outlier": "#92c5de",
    "not significant": RULE,
    "not tested": FAINT,
}


def lisa_map(result: Any, table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Colour a result's areas by their kind in `table`."""
    geography, ax = result._problem.layers.geography, panel(ax, "")
    colors = _colors(table)[geography.rows]
    _draw_map(ax, "Local Moran's I", *_laid_out(geography), colors)
    shown = [kind for kind, color in _COLORS.items() if color in colors]
    legend_below(ax, [dot(_COLORS[kind], "s") for kind in shown], shown)
    return ax


def moran_scatter(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot each value against its neighbours' mean; the line's slope is Moran's I."""
    ax, z, lag = panel(ax, "Moran scatterplot"), table["z"], table["lag"]
    ax.scatter(z, lag, s=16, c=_colors(table), edgecolors=FAINT, lw=0.3)
    ax.axline((0, lag.mean()), slope=(z * lag).mean(), color=FAINT)
    ax.set(xlabel="z-score", ylabel="Neighbours' mean")
    return ax


def _colors(table: pd.DataFrame) -> np.ndarray:
    return np.array([_COLORS.get(kind, FAINT) for kind in table["kind"]])
