"""Pictures of what sets each region apart."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from geosom_gis.model.attributes import find_column, read_numbers
from geosom_gis.plots.style import literal, panel


def profile_heatmap(result: Any, *, ax: Axes | None = None) -> Axes:
    """Shade each region's mean z-score of each attribute."""
    ax, scores = _scores_panel(result, ax)
    reach = np.nanmax(scores.abs().to_numpy(), initial=0.5)
    image = ax.imshow(scores, cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto")
    ax.set_yticks(range(len(scores)), map(literal, scores.index))
    ax.figure.colorbar(image, ax=ax)
    return ax


def profile_lines(result: Any, *, ax: Axes | None = None) -> Axes:
    """Draw each region's mean z-scores in parallel coordinates."""
    ax, scores = _scores_panel(result, ax)
    ax.legend(ax.plot(scores.to_numpy().T, marker="o"), map(literal, scores.index), frameon=False)
    return ax


def profile_boxes(result: Any, column: Hashable, *, ax: Axes | None = None) -> Axes:
    """Draw a box plot of one column for each region, in the original units."""
    values = pd.Series(read_numbers(result._frame, [column])[0][:, 0])
    groups = dict(list(values.groupby(result.labels.reset_index(drop=True), observed=True)))
    ax = panel(ax, literal(find_column(result._frame, column).name))
    ax.boxplot([one.dropna() for one in groups.values()], tick_labels=[*map(literal, groups)])
    return ax


def _scores_panel(result: Any, ax: Axes | None) -> tuple[Axes, pd.DataFrame]:
    values = pd.DataFrame(result._diagnostics.attributes)[result._codes >= 0]
    scores = (values - values.mean()) / values.std(ddof=0)
    means = scores.groupby(result._codes[result._codes >= 0]).mean().set_axis(result._values)
    ax, names = panel(ax, "Mean z-scores"), result._diagnostics.names
    ax.set_xticks(range(len(names)), map(literal, names), rotation=30, ha="right")
    return ax, means
