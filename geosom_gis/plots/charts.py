"""Charts of the diagnostics and of the training."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from geosom_gis.plots.inputs import fitted_lattice
from geosom_gis.plots.palette import distinct_colors
from geosom_gis.plots.style import FAINT, INK, RULE, TEXT_SIZE, literal, panel

_MOST_NAMED = 24
_MOST_ATTRIBUTES = 12


def quotients(
    ipq: pd.Series, colors: Sequence[str] | np.ndarray, *, ax: Axes | None = None
) -> Axes:
    """Draw each region's isoperimetric quotient, from the roundest down."""
    ax = panel(ax, "Compactness")
    if ipq.isna().all():
        return _undefined(ax, "The isoperimetric quotient\nneeds polygons.")
    order = np.argsort(-ipq.to_numpy(), kind="stable")
    named = len(ipq) <= _MOST_NAMED
    places = np.arange(len(ipq))
    ax.bar(places, ipq.iloc[order], 0.8 if named else 1, color=np.asarray(colors)[order])
    ax.axhline(ipq.mean(), color=INK, lw=0.8, ls="--", label=f"mean {ipq.mean():.2f}")
    ax.legend(fontsize=TEXT_SIZE, frameon=False, loc="upper right")
    names = [literal(name, 16) for name in ipq.index[order]] if named else []
    crowded = sum(len(name) + 1 for name in names) > 44
    ax.set_xticks(places[: len(names)], names, rotation=90 * crowded, size=TEXT_SIZE - crowded)
    ax.set_xlabel("" if named else f"{len(ipq):,} in all, roundest first", size=TEXT_SIZE)
    ax.set_ylabel("Isoperimetric quotient (circle = 1)", size=TEXT_SIZE)
    ax.margins(x=0.01, y=0.15)
    return ax


def moran(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw Moran's I of each attribute beside that of its residuals, from `Partition.moran`."""
    shown = table.sort_values("I_raw", ascending=False, kind="stable")[:_MOST_ATTRIBUTES]
    cut = f" (highest {len(shown)} of {len(table)})" if len(shown) < len(table) else ""
    ax = panel(ax, f"Moran's I{cut}")
    if table["I_raw"].isna().all():
        return _undefined(
            ax, "Undefined here;\nsee the notices." if len(table) else "No attributes."
        )
    places, low = np.arange(len(shown)), (shown["p_residual"] < 0.05).to_numpy()
    left = shown["I_residual"].to_numpy()
    ax.axvline(0, color=FAINT, lw=0.6)
    ax.hlines(places, left, shown["I_raw"], color=RULE, lw=2, zorder=1)
    ax.scatter(shown["I_raw"], places, 28, FAINT, marker="s", label="attribute", lw=0)
    ax.scatter(left[~low], places[~low], 28, "white", edgecolors=INK, label="residual")
    ax.scatter(left[low], places[low], 28, INK, label="residual, p < 0.05")
    ax.set_yticks(places, [literal(name, 30) for name in shown.index])
    ax.locator_params(axis="x", nbins=5)
    ax.set_ylim(len(shown) - 0.5, -0.5)
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.45, -0.1),
        ncols=3,
        fontsize=TEXT_SIZE,
        frameon=False,
        handletextpad=0,
        columnspacing=0.6,
    )
    return ax


def curve(som: Any, *, ax: Axes | None = None) -> Axes:
    """Draw ``som.curve_``: by epoch and layer, the distance from the rows to their winners.

    The scale is logarithmic if the layers differ more than twentyfold.
    """
    fitted_lattice(som)
    table, ax = som.curve_.dropna(axis=1, how="all"), panel(ax, "Training curve", (5.6, 3.6))
    if table.empty:
        return _undefined(ax, "This map has no\nrecord of its training.")
    marker = "o" if len(table) <= 30 else ""
    lines = [
        ax.plot(table.index, errors, color=color, marker=marker, ms=3)[0]
        for (_, errors), color in zip(table.items(), distinct_colors(table.shape[1]), strict=True)
    ]
    if len(lines) > 1:
        ax.legend(lines, map(literal, table.columns), fontsize=TEXT_SIZE, frameon=False)
    if table.min(axis=None) > 0 and table.max().max() > 20 * table.max().min():
        ax.set_yscale("log")
    else:
        ax.set_ylim(0, 1.08 * table.max(axis=None) or 1)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    ax.set_xlabel("Epoch", size=TEXT_SIZE)
    ax.set_ylabel("RMS distance", size=TEXT_SIZE)
    return ax


def figures(rows: Sequence[tuple[str, str]], *, ax: Axes | None = None) -> Axes:
    """List named figures."""
    ax = panel(ax, "Fit and contiguity")
    ax.set_axis_off()
    for at, (name, value) in enumerate(rows):
        y = 1 - (at + 0.6) / len(rows)
        ax.text(0, y, name, size=TEXT_SIZE, color=INK, va="center")
        ax.text(1, y, value, size=TEXT_SIZE, color=INK, va="center", ha="right")
        ax.axhline(y - 0.5 / len(rows), color="#e3e5e8", lw=0.5)
    ax.set(xlim=(0, 1), ylim=(-0.02, 1))
    return ax


def _undefined(ax: Axes, reason: str) -> Axes:
    ax.text(0, 0.95, reason, size=TEXT_SIZE, color=FAINT, va="top")
    ax.set_axis_off()
    return ax
