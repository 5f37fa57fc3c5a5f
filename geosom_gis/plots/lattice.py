"""The cells of a lattice on a panel. Row 0 is at the bottom."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from geosom_gis.plots.style import (
    FAINT,
    INK,
    PAPER,
    RULE,
    dot,
    legend_below,
    panel,
    points_per_unit,
)
from geosom_gis.som.lattice import Lattice

CROSS = "\N{MULTIPLICATION SIGN}"


def panel_size(lattice: Lattice, width: float, under: float = 0.7) -> tuple[float, float]:
    """Give the inches for a lattice with its title and key; a large one takes over `width`."""
    width *= float(np.clip(max(lattice.rows, lattice.cols) / 20, 1, 1.6))
    extent = np.ptp(lattice.positions, axis=0) + 1.2
    across, up = extent * width / extent.max()
    return max(across, 2.4) + 0.2, up + 0.5 + under


def lattice_panel(ax: Axes | None, lattice: Lattice, title: str, under: float = 0.7) -> Axes:
    """Frame a panel round a lattice. A new figure grows with the lattice."""
    ax = panel(ax, title, panel_size(lattice, 5.2, under))
    reach = np.abs(_corners(lattice)).max(axis=0) + 0.01 * max(lattice.rows, lattice.cols)
    low, high = lattice.positions.min(axis=0) - reach, lattice.positions.max(axis=0) + reach
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
    ax.set_axis_off()
    return ax


def shade(
    ax: Axes, lattice: Lattice, *, at: np.ndarray | None = None, size: float = 1, **style: Any
) -> PolyCollection:
    """Draw a cell on each neuron, or on each point of `at`. `style` is a `PolyCollection`'s."""
    outlines: Any = (lattice.positions if at is None else at)[:, None] + size * _corners(lattice)
    style = {"edgecolors": "face", "linewidths": 0.3, **style}
    cells = PolyCollection(outlines, **style)
    ax.add_collection(cells, autolim=False)
    return cells


def backdrop(ax: Axes, lattice: Lattice) -> None:
    """Draw pale cells, to hold marks."""
    shade(ax, lattice, facecolors=PAPER, edgecolors=RULE, linewidths=0.5)


def mark_empty(ax: Axes, lattice: Lattice, empty: np.ndarray) -> None:
    """Blank some cells, and put a cross in each."""
    if empty.any():
        middles = lattice.positions[empty]
        shade(ax, lattice, at=middles, facecolors="white", edgecolors=RULE, linewidths=0.5)
        cross(ax, middles, FAINT)


def cross(ax: Axes, middles: np.ndarray, color: str) -> None:
    """Put a small cross on each of some cells."""
    strokes = 0.11 * np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])
    width = float(np.clip(points_per_unit(ax) / 30, 0.25, 0.8))
    crosses: Any = (middles[:, None, None] + strokes).reshape(-1, 2, 2)
    ax.add_collection(LineCollection(crosses, colors=color, linewidths=width, gid="empty"))


def legend_with_empty(ax: Axes, handles: list[Any], names: list[str], empty: np.ndarray) -> None:
    """Put a legend under a lattice, with the cross if some neurons have no rows."""
    crosses = int(empty.any())
    legend_below(ax, handles + [dot(FAINT, "x")] * crosses, names + ["no rows"] * crosses)


def draw_net(ax: Axes, neurons: np.ndarray, links: Any) -> None:
    """Draw neurons as dots away from their cells, with the lines that join them."""
    width = float(np.clip(7 / len(neurons) ** 0.5, 0.25, 0.8))
    ax.add_collection(LineCollection(links, colors=INK, linewidths=width, alpha=0.7, gid="links"))
    ax.scatter(neurons[:, 0], neurons[:, 1], 20 * width**2, INK, lw=0, zorder=3, gid="neurons")


def halfway_points(lattice: Lattice) -> np.ndarray:
    """Give the middles of SOM_PAK's (2 rows - 1, 2 cols - 1) cells, on and between the neurons."""
    grid = lattice.positions.reshape(lattice.rows, lattice.cols, 2)
    row, col = np.ogrid[: 2 * lattice.rows - 1, : 2 * lattice.cols - 1]
    return (grid[row // 2, col // 2] + grid[(row + 1) // 2, (col + 1) // 2]).reshape(-1, 2) / 2


def shared_sides(lattice: Lattice, pairs: np.ndarray) -> np.ndarray:
    """Give the ends of the side between each pair; across a torus' seam, one on either rim."""
    one, other = lattice.positions[pairs.T]
    period, sides = np.array([lattice.cols, lattice.rows * lattice.row_height]), []
    half = np.linalg.norm(np.subtract(*_corners(lattice)[:2])) / 2
    for turn in np.array(list(np.ndindex(3, 3))) - 1 if lattice.toroidal else np.zeros((1, 2)):
        step = other + turn * period - one
        meet = np.isclose(np.hypot(*step.T), 1)
        along = step[meet, ::-1] * [-half, half]
        for middle in [one + step / 2, other - step / 2][: 1 + bool(turn.any())]:
            sides.append(np.stack([middle[meet] - along, middle[meet] + along], axis=1))
    return np.concatenate(sides)


def _corners(lattice: Lattice) -> np.ndarray:
    sides = 6 if lattice.topology == "hexagonal" else 4
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.cos(np.pi / sides))
