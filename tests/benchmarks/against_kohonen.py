"""Check batch training against R's kohonen (Debian's r-cran-kohonen), from the same start."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

import geosom_gis as gg


def kohonen(rows, start, shape, mode, epochs, *split):
    """Give its seconds and its codebook."""
    with tempfile.TemporaryDirectory() as folder:
        rows.astype(float).tofile(Path(folder, "rows"))
        start.astype(float).tofile(Path(folder, "start"))
        words = [Path(__file__).with_name("kohonen.R"), folder, mode, *shape[::-1], epochs, *split]
        seconds = float(subprocess.check_output(["Rscript", *map(str, words)]))
        return seconds, np.fromfile(Path(folder, "codebook")).reshape(start.shape)


def mirrored(codebook, shape):
    """kohonen shifts the even rows and we the odd ones, so the lattices are mirror images."""
    return codebook.reshape(*shape, -1)[:, ::-1].reshape(codebook.shape)


def main():
    rows, shape, epochs = np.random.default_rng(0).normal(size=(3000, 7)), (10, 6), 30
    start = rows[:60]
    layers = {"a": gg.Layer(range(5), weight=1), "b": gg.Layer([5, 6], weight=3)}
    for name, columns, split in ("one layer", None, []), ("two weighted layers", layers, [5]):
        theirs = kohonen(rows, start, shape, "batch", epochs, *split)[1]
        ours = gg.SOM(
            shape,
            columns=columns,
            epochs=epochs,
            radius=lambda done: 5 * (1 - done),
            init=mirrored(start, shape),
        ).fit(rows)
        gap = np.abs(mirrored(ours.codebook_, shape) - theirs).max()
        print(f"{name}: the largest difference is {gap:.1e}")
        assert gap < 1e-4


if __name__ == "__main__":
    main()
