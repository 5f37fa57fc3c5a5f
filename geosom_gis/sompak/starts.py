"""SOM_PAK's randinit and lininit."""

from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError
from geosom_gis.model.som import SOM
from geosom_gis.som.lattice import lattice_of
from geosom_gis.sompak.maps import draws, present_rows

_ROUNDS = 10


def random_init(
    data: Any,
    shape: tuple[int, int],
    *,
    topology: str = "hexagonal",
    neighborhood: str = "bubble",
    seed: int = 1,
) -> SOM:
    """Draw each value from its column's range. `shape` is (rows, cols), or SOM_PAK's (ydim, xdim).

    Examples
    --------
    >>> random_init([[1, 3], [16, 9], [2, 1]], (2, 2), seed=123).codebook_[0].round(5).tolist()
    [2.29501, 8.88574]
    """
    data = present_rows(data)
    values, lattice = data.values.astype(np.float32), lattice_of(shape, topology)
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    used = np.flatnonzero(~np.isnan(low))
    span = np.maximum(high, np.finfo(np.float32).tiny) - low  # so negative columns reach up to 0
    drawn = np.fromiter(draws(seed), float, len(lattice) * len(used)).reshape(len(lattice), -1)
    codebook = np.zeros((len(lattice), len(low)), np.float32)
    codebook[:, used] = low[used] + span[used] * (drawn / 32768)
    table = pd.DataFrame(codebook, columns=data.names)
    return SOM.from_codebook(table, shape, topology=topology, neighborhood=neighborhood)


def linear_init(
    data: Any,
    shape: tuple[int, int],
    *,
    topology: str = "hexagonal",
    neighborhood: str = "bubble",
    seed: int = 1,
) -> SOM:
    """Lay the map on the plane that SOM_PAK's ten rounds of power iteration find."""
    data = present_rows(data)
    values, lattice = data.values, lattice_of(shape, topology)
    present = ~np.isnan(values)
    mean = np.nansum(values, axis=0) / np.maximum(present.sum(axis=0), 1)
    centred = np.where(present, values - mean, 0)
    with np.errstate(all="ignore"):
        axes = _axes(centred.T @ centred / len(values), seed)
    if len(values) < 3 or not np.isfinite(axes).all():
        raise GeoSOMError(
            "linear_init needs three rows or more, and two columns or more that all vary. "
            "Use random_init."
        )
    row, col = np.divmod(np.arange(len(lattice)), lattice.cols)
    x, y = (
        4 * at / (n - 1) - 2 if n > 1 else 0.0 * at
        for at, n in [(col, lattice.cols), (row, lattice.rows)]
    )
    codebook = mean + np.outer(x, axes[0]) + np.outer(y, axes[1])
    table = pd.DataFrame(codebook, columns=data.names)
    return SOM.from_codebook(table, shape, topology=topology, neighborhood=neighborhood)


def _axes(covariance: np.ndarray, seed: int) -> np.ndarray:
    axes = np.fromiter(draws(seed), float, 2 * len(covariance)).reshape(2, -1) / 16384 - 1
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    inverses = np.ones((2, 1))
    for _ in range(_ROUNDS):
        axes += inverses * (axes @ covariance)
        axes[0] /= np.linalg.norm(axes[0])
        axes[1] -= (axes[1] @ axes[0]) * axes[0]
        axes[1] /= np.linalg.norm(axes[1])
        # SOM_PAK adds the first to the second, which leaves the second axis short.
        inverses = np.cumsum(np.abs(axes / (axes @ covariance)).mean(axis=1))[:, None]
    return axes / np.sqrt(inverses)
