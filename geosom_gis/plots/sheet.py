"""A fitted map on one sheet."""

from typing import Any

import numpy as np

from geosom_gis.plots.charts import curve
from geosom_gis.plots.glyphs import codes, legend_height
from geosom_gis.plots.inputs import attributes_of, neuron_column
from geosom_gis.plots.lattice import panel_size
from geosom_gis.plots.neurons import plane, u_matrix
from geosom_gis.plots.rows import hits, mapping
from geosom_gis.plots.style import panels


def overview(som: Any, X: Any, column: Any = None, *, ax: Any = None) -> np.ndarray:
    """Draw six panels: `codes`, one `plane`, `mapping`, `hits`, `u_matrix` and `curve`.

    The plane is that of `column`, by default the first.
    """
    names = attributes_of(som).columns
    values = neuron_column(som, names[0] if column is None else column)
    width, height = panel_size(som.lattice_, 3.6, 0.6 + legend_height(names) / 2)
    axes = panels(ax, 6, 3, (max(width, 3.8), max(height, 2.2)))
    codes(som, ax=axes.flat[0])
    plane(som, values, ax=axes.flat[1])
    mapping(som, X, ax=axes.flat[2])
    hits(som, X, ax=axes.flat[3])
    u_matrix(som, ax=axes.flat[4])
    curve(som, ax=axes.flat[5])
    for one in axes.flat[:5]:
        one.set_anchor("N")
    return axes
