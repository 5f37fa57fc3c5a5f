"""Redraw the gallery: run each block of gallery.md, and save its figure as the image after it."""

import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

PAGE = Path(__file__).parents[1] / "gallery.md"
BLOCK = re.compile(r"```python\n(.*?)```\s*(?:!\[[^\]]*\]\(([^)]+)\))?", re.DOTALL)
MOST_PIXELS = 1100  # across


def in_256_colors(image: Image.Image) -> Image.Image:
    """Keep the commonest colours exact; Pillow's own methods tint or merge the pale greys."""
    pixels = np.asarray(image.convert("RGB")).reshape(-1, 3)
    colors, which, counts = np.unique(pixels, axis=0, return_inverse=True, return_counts=True)
    nearest, gap, palette = np.zeros(len(colors), np.uint8), np.full(len(colors), 1e6), []
    for entry in range(256):
        palette.append(colors[(gap * counts).argmax()])
        apart = ((colors - palette[-1].astype(float)) ** 2).sum(axis=1)
        nearest[apart < gap], gap = entry, np.minimum(gap, apart)
    small = Image.fromarray(nearest[which].reshape(image.height, image.width))
    small.putpalette(np.array(palette).tobytes())
    return small


def main() -> None:
    """Write the pictures, with 256 colours to keep them small."""
    plt.switch_backend("agg")
    names: dict[str, object] = {}
    for code, image in BLOCK.findall(PAGE.read_text("utf-8")):
        exec(code, names)
        if image:
            figure, full = plt.gcf(), io.BytesIO()
            figure.savefig(full, dpi=min(110, MOST_PIXELS / figure.get_figwidth()))
            in_256_colors(Image.open(full)).save(PAGE.parent / image, optimize=True)
        plt.close("all")


if __name__ == "__main__":
    main()
