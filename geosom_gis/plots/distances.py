"""The distances between neurons, away from the lattice: Sammon's projection and Ward's tree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.cluster.hierarchy import leaves_list

from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import counted
from geosom_gis.plots.inputs import fitted_lattice, neuron_texts
from geosom_gis.plots.lattice import draw_net
from geosom_gis.plots.palette import distinct_colors
from geosom_gis.plots.rows import row_colors
from geosom_gis.plots.style import (
    FAINT,
    INK,
    TEXT_SIZE,
    dot,
    legend_below,
    panel,
    room,
    write_apart,
)
from geosom_gis.som.grouping import ward_tree
from geosom_gis.som.sammon import project


def sammon(
    som: Any, X: Any = None, *, labels: Any = None, random_state: Any = 0, ax: Axes | None = None
) -> Axes:
    """Draw Sammon's projection of the neurons, joined as on the lattice, and of any rows.

    The map may have up to 5,000 neurons. The links round a torus are not drawn.

    Parameters
    ----------
    X : optional
        Rows to project along with the neurons; a sample of 1,000 if there are more. Blanks are
        filled from the nearest neuron.
    labels : sequence, optional
        One per row of `X`, to colour it. Without `X`, one per neuron, to write on it in place of
        ``som.neuron_labels_``.
    random_state : int, Generator or None
        Seeds the sample.
    """
    lattice = fitted_lattice(som)
    rows = som.embed()[:0] if X is None else som.embed(X)
    texts = neuron_texts(som, labels if X is None else None)
    colors, handles, names = row_colors(None if X is None else labels, len(rows))
    flat = project(som.embed(), rows, as_seed(random_state))
    cut = f"\n{len(flat.rows):,} of {len(rows):,} rows" if len(flat.rows) < len(rows) else ""
    ax = panel(ax, f"Sammon's projection, stress {flat.stress:.3f}{cut}", (6.0, 5.6))
    if len(flat.rows):
        size = np.clip(4000 / len(flat.rows), 6, 16)
        ax.scatter(flat.rows[:, 0], flat.rows[:, 1], size, colors[flat.sample], lw=0, gid="rows")
        handles, names = handles or [dot(colors[0])], names or ["rows"]
    draw_net(ax, flat.neurons, flat.neurons[lattice.flat_pairs])
    both = np.vstack([flat.neurons, flat.rows])
    margin = np.ptp(both, axis=0).max() * (0.08 if any(texts) else 0.03) or 1
    low, high = both.min(axis=0) - margin, both.max(axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
    ax.set_axis_off()
    write_apart(ax, flat.neurons, texts, TEXT_SIZE - 1)
    legend_below(ax, [dot(INK), *handles], ["neurons", *names])
    return ax


def dendrogram(som: Any, n_groups: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw Ward's tree of the neurons, cut into the groups of ``som.group(n_groups, "ward")``."""
    n_neurons = len(fitted_lattice(som))
    groups = None if n_groups is None else som.group(n_groups, "ward")
    tree = ward_tree(som.embed())
    leaves = leaves_list(tree) if len(tree) else np.zeros(1, int)
    # SciPy's own drawing recurses, and so fails on the long chains that equal neurons make.
    children, heights = tree[:, :2].astype(int), np.append(np.zeros(n_neurons), tree[:, 2])
    x, leaf = np.append(np.argsort(leaves), np.zeros(len(tree))), np.arange(len(heights))
    for node, pair in enumerate(children, n_neurons):
        x[node], leaf[node] = x[pair].mean(), leaf[pair[0]]
    y = np.column_stack([heights[children[:, 0]], tree[:, 2], tree[:, 2], heights[children[:, 1]]])
    links: Any = np.stack([x[children[:, [0, 0, 1, 1]]], y], axis=2)

    ax, colors = panel(ax, "Dendrogram", (6.4, 3.8)), np.full(len(tree), INK)
    if n_groups is not None and groups is not None:
        n_within, own = n_neurons - n_groups, distinct_colors(n_groups)[groups]
        colors[:n_within] = own[leaf[n_neurons:][:n_within]]
        ax.scatter(x[:n_neurons], heights[:n_neurons], 12, own, lw=0, clip_on=False, zorder=3)
        if n_groups > 1:
            cut = heights[n_neurons + n_within - 1 :][:2].mean()
            ax.axhline(cut, color=FAINT, lw=0.8, ls="--", label=counted(n_groups, "group"))
            ax.legend(
                fontsize=TEXT_SIZE, frameon=False, loc="lower right", bbox_to_anchor=(1, 0.97)
            )
    ax.add_collection(LineCollection(links, colors=list(colors), lw=1.1, gid="tree"))
    ax.set(xlim=(-1, n_neurons), ylim=(0, 1.04 * heights.max() or 1))
    size = min(TEXT_SIZE, room(ax)[0] / n_neurons)
    shown = leaves if size >= 5 else leaves[:0]
    ax.set_xticks(range(len(shown)), map(str, shown), rotation=90 * (n_neurons > 20), size=size)
    ax.set_xlabel("Neuron" if len(shown) else counted(n_neurons, "neuron"), size=TEXT_SIZE)
    ax.set_ylabel("Ward's distance", size=TEXT_SIZE)
    return ax
