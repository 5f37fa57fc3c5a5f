"""The look that all pictures share."""

from collections.abc import Hashable

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

INK, FAINT = "#22262b", "#8b9199"
TEXT_SIZE = 9


def panel(ax: Axes | None, title: str) -> Axes:
    """Title the given axes, or new ones."""
    if ax is None:
        ax = plt.subplots(layout="constrained")[1]
    ax.set_title(title, loc="left", fontsize=TEXT_SIZE + 2, fontweight="bold", color=INK)
    ax.tick_params(labelsize=TEXT_SIZE, colors=FAINT, labelcolor=INK)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(FAINT)
    return ax


def literal(name: Hashable, most: int = 22) -> str:
    """Shorten a user's text, and keep matplotlib from reading it as a formula."""
    text = str(name)
    if len(text) > most:  # names of a family differ at either end
        text = text[: most // 2] + "…" + text[-(most // 2) :]
    return text.replace("$", r"\$")
