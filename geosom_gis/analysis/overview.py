"""The picture of a whole result."""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import shapely
from matplotlib.figure import Figure

from geosom_gis.analysis.summary import headline, key_figures
from geosom_gis.plots import charts, choropleth, u_matrix
from geosom_gis.plots.palette import label_colors

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition

_MOST_OUTLINED = 5000  # areas; the outlines of more would hide the colours
_WIDTH, _CHARTS_HEIGHT = 12.0, 2.9  # inches


def colors_of(result: "Partition") -> np.ndarray:
    """Give each label's colour."""
    return label_colors(len(result._values), result._diagnostics.contiguity.adjacent_labels())


def draw_overview(result: "Partition") -> Figure:
    """Put the choropleth and the U-matrix side by side, over the diagnostics."""
    geography, colors = result._problem.layers.geography, colors_of(result)
    shapes = geography.surface.flatten(result._diagnostics.shapes)
    few = len(geography) <= _MOST_OUTLINED
    west, south, east, north = shapely.total_bounds(shapes)
    tallness = (north - south) / (east - west) if east > west else 1.0
    height = float(np.clip(8.2 * tallness, 3.8, 7.0)) + 0.6
    figure = plt.figure(figsize=(_WIDTH, height + _CHARTS_HEIGHT), layout="constrained")
    top, bottom = figure.add_gridspec(2, 1, height_ratios=[height, _CHARTS_HEIGHT], hspace=0.06)

    if result.som is None:
        ground = figure.add_subplot(top)
    else:
        share = float(np.clip(height / tallness / _WIDTH, 0.55, 0.7)) if tallness else 0.7
        ground, lattice = top.subgridspec(1, 2, width_ratios=[share, 1 - share]).subplots()
        u_matrix(result.som, _neuron_colors(result, colors), ax=lattice).set_anchor("N")
    areas = geography.surface.flatten(geography.shapes) if few else None
    choropleth(shapes, colors, list(result._values), areas=areas, title=headline(result), ax=ground)
    ground.set_anchor("N")

    left, middle, right = bottom.subgridspec(
        1, 3, width_ratios=[1.2, 1.1, 0.9], wspace=0.06
    ).subplots()
    charts.quotients(result.regions["ipq"], colors, ax=left)
    charts.moran(result.moran, ax=middle)
    charts.figures(key_figures(result), ax=right)
    return figure


def _neuron_colors(result: "Partition", colors: np.ndarray) -> np.ndarray:
    """Give each neuron the colour of most of its areas."""
    assert result.som is not None
    neurons = result.som.labels_[result._problem.layers.geography.rows][result._codes >= 0]
    codes = neurons * len(colors) + result._codes[result._codes >= 0]
    pairs, counts = np.unique(codes, return_counts=True)
    neuron, label = np.divmod(pairs[np.argsort(-counts, kind="stable")], len(colors))
    taken, first = np.unique(neuron, return_index=True)
    chosen = np.full(len(result.som.codebook_), "none", dtype=object)
    chosen[taken] = colors[label[first]]
    return chosen
