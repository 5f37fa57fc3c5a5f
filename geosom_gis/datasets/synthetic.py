"""Seeded data with a known answer. Coordinates are metres on a local plane."""

from typing import Any

import geopandas as gpd
import numpy as np
import pyproj
import shapely
from scipy.spatial import KDTree

from geosom_gis.compiled.draws import as_seed
from geosom_gis.errors import GeoSOMError, check_amount, check_count

_PLANE = pyproj.CRS("+proj=laea +lat_0=0 +lon_0=0 +datum=WGS84 +units=m")


def squareville(*, random_state: Any = 0) -> gpd.GeoDataFrame:
    """Make Lobo's Squareville: 10 by 10 points whose `S` is low in a middle band and high outside.

    `S` is 0 to 100 where `X` is 35 to 65, and 900 to 1000 on both flanks.

    Examples
    --------
    >>> list(squareville())
    ['X', 'Y', 'S', 'geometry']
    """
    x, y = np.mgrid[5:100:10, 5:100:10].reshape(2, -1)
    noise = np.random.default_rng(as_seed(random_state)).integers(0, 101, len(x))
    return _points(x, y, S=noise + 900 * ((x < 35) | (x > 65)))


def four_corners(n_points: int = 5000, *, random_state: Any = 0) -> gpd.GeoDataFrame:
    """Make Lobo's Four Corners: points on 20 by 15 whose `L` is noise, but for 5 by 5 corners.

    `L` is about 90 at the bottom left and top right, about 10 in the other two corners, and
    uniform from 0 to 100 elsewhere.

    Examples
    --------
    >>> four_corners().shape
    (5000, 4)
    """
    rng = np.random.default_rng(as_seed(random_state))
    x, y, noise = rng.random((3, check_count("n_points", n_points))) * [[20], [15], [1]]
    in_corner = ((x < 5) | (x > 15)) & ((y < 5) | (y > 10))
    level = np.where((x < 5) == (y < 5), 90, 10)
    return _points(x, y, L=np.where(in_corner, level + noise, 100 * noise))


def planted(
    n_areas: int = 400,
    n_regions: int = 5,
    *,
    n_columns: int = 3,
    noise: float = 0.5,
    random_state: Any = 0,
) -> gpd.GeoDataFrame:
    """Make a grid of 1 km squares in connected regions, given in the column `planted`.

    Each of the columns `x0`, `x1`, ... is the region's level plus normal noise with standard
    deviation `noise`. The regions' levels are evenly spaced, with standard deviation 1, in an
    order of each column's own.

    Examples
    --------
    >>> planted(1000, 7)["planted"].nunique()
    7
    """
    if check_count("n_regions", n_regions) > check_count("n_areas", n_areas):
        raise GeoSOMError(f"n_regions={n_regions} is more than n_areas={n_areas}. Ask for fewer.")
    rng = np.random.default_rng(as_seed(random_state))
    width = int(np.ceil(np.sqrt(n_areas)))
    row, col = np.divmod(np.arange(n_areas), width)
    region = _grow(n_areas, width, _spaced(np.column_stack([row, col]), n_regions, rng))
    levels = np.arange(n_regions) - (n_regions - 1) / 2
    levels /= levels.std() or 1
    columns = {
        f"x{at}": rng.permutation(levels)[region]
        + rng.normal(0, check_amount("noise", noise), n_areas)
        for at in range(check_count("n_columns", n_columns, least=0))
    }
    squares = shapely.box(col * 1e3, row * 1e3, (col + 1) * 1e3, (row + 1) * 1e3)
    return gpd.GeoDataFrame(columns | {"planted": region}, geometry=squares, crs=_PLANE)


def _points(x: np.ndarray, y: np.ndarray, **columns: np.ndarray) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame({"X": x, "Y": y} | columns, geometry=shapely.points(x, y), crs=_PLANE)


def _spaced(cells: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw distinct cells, and spread them out by moving each to the middle of those nearest it."""
    seeds = rng.choice(len(cells), count, replace=False)
    sample = cells[np.union1d(seeds, rng.choice(len(cells), 100 * count))]
    for _ in range(3):
        nearest = KDTree(cells[seeds]).query(sample)[1]
        sums = np.column_stack([np.bincount(nearest, axis, count) for axis in sample.T])
        moved = KDTree(cells).query(
            sums / np.maximum(np.bincount(nearest, None, count), 1)[:, None]
        )[1]
        seeds = moved if len(np.unique(moved)) == count else seeds
    return seeds


def _grow(n_cells: int, width: int, seeds: np.ndarray) -> np.ndarray:
    """Spread the seeds' numbers over the grid, a ring of cells at a time."""
    region, front = np.full(n_cells, -1), seeds
    region[seeds] = np.arange(len(seeds))
    while len(front):
        source = np.repeat(front, 4)
        target = source + np.tile([-1, 1, -width, width], len(front))
        adjacent = (
            abs(target % width - source % width) + abs(target // width - source // width) == 1
        )
        free = np.flatnonzero(adjacent & (target >= 0) & (target < n_cells))
        free = free[region[target[free]] < 0]
        front, first = np.unique(target[free], return_index=True)
        region[front] = region[source[free[first]]]
    return region
