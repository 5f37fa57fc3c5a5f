"""Firm cores and doubtful borders."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from geosom_gis.errors import GeoSOMError
from geosom_gis.plots.insets import lay_out
from geosom_gis.plots.maps import draw_areas, frame_map
from geosom_gis.plots.style import INK, panel, scale_below


def stability(result: Any, shares: pd.Series | None = None, *, ax: Axes | None = None) -> Axes:
    """Shade areas by how often they leave their region, under the regions' outlines.

    `shares` is what ``result.stability()`` gives; without it, that is run here.
    """
    shares = result.stability() if shares is None else shares
    geography = result._problem.layers.geography
    if not isinstance(shares, pd.Series) or not shares.index.equals(geography.index):
        raise GeoSOMError("shares must be this result's own stability(), on the same index.")
    values = shares.to_numpy(float)[geography.rows]
    (regions, areas), insets = lay_out(
        geography.surface, geography.shapes, result._diagnostics.shapes, geography.shapes
    )
    ax, scale = (
        panel(ax, "Stability", (6.0, 6.0)),
        ScalarMappable(Normalize(0, 1), colormaps["YlOrRd_r"]),
    )
    span = frame_map(ax, regions, insets)
    draw_areas(ax, areas, scale.to_rgba(values), span, "white")
    if geography.borders is not None:
        draw_areas(ax, regions, np.zeros((len(regions), 4)), span, INK)
    scale_below(ax, scale, f"Share of runs in which an area keeps its {result._kind}", values)
    return ax
