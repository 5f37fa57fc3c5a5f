"""The map's lattice. Row 0 is at the bottom."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap

from geosom_gis.plots.style import TEXT_SIZE, panel
from geosom_gis.som.lattice import Lattice

_GREYS = ListedColormap(colormaps["Greys"](np.linspace(0.03, 0.9, 128)))


def u_matrix(
    som: Any, colors: Sequence[str] | np.ndarray | None = None, *, ax: Axes | None = None
) -> Axes:
    """Shade each neuron of a fitted map by its distance to its neighbours.

    `colors`, one per neuron, fills the middle of each cell; "none" leaves it empty.
    """
    ax = panel(ax, "U-matrix")
    distances = som.u_matrix().ravel()
    cells = PolyCollection(_cells(som.lattice_, 1), array=distances, cmap=_GREYS, edgecolors="face")
    cells.set_linewidth(0.3)
    cells.set_clim(distances.min(), np.quantile(distances, 0.98, method="higher"))
    ax.add_collection(cells)
    if colors is not None:
        ax.add_collection(
            PolyCollection(_cells(som.lattice_, 0.66), facecolors=colors, linewidths=0)
        )
    ax.margins(0.01)
    ax.autoscale_view()
    ax.set_aspect(1)
    ax.set_axis_off()
    extend = "max" if cells.get_clim()[1] < distances.max() else "neither"
    height = 0.03 * max(1, som.lattice_.cols / som.lattice_.rows)
    below = ax.inset_axes((0.1, -2 * height, 0.8, height))
    scale = ax.figure.colorbar(cells, cax=below, orientation="horizontal", extend=extend)
    scale.set_label("Distance to neighbouring neurons", size=TEXT_SIZE)
    scale.ax.tick_params(labelsize=TEXT_SIZE)
    return ax


def _cells(lattice: Lattice, size: float) -> Any:
    sides = 6 if lattice.topology == "hexagonal" else 4
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.cos(np.pi / sides))
    return lattice.positions[:, None] + size * corners
