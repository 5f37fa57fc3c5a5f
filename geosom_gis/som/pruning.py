"""Bounds that rule out whole groups of neurons for a block of rows, exactly.

Rows and neurons are projected on the plane in which the rows vary most, and each keeps its height
over that plane. No row is nearer to a neuron than these three *leads* are. So the gap between a
block's box and a group's, with a row's height over the group's highest, bounds their distances.
"""

import math
from typing import NamedTuple

import numpy as np

from geosom_gis.compiled.jit import filling_kernel, inner_kernel
from geosom_gis.compiled.lanes import WIDTH, higher, load, spread, store
from geosom_gis.compiled.threads import one_blas_thread

MOST_ROWS = 2**13  # that can be packed at once
_PLACE = MOST_ROWS - 1
_MOST_TERMS = 48  # those that vary most; with more, finding the plane costs more than it saves


class Plane(NamedTuple):
    """Two orthonormal axes over ``(values[:, columns] - centre) * scale``."""

    columns: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    axes: np.ndarray

    def leads(self, values: np.ndarray) -> np.ndarray:
        """Give each row's two coordinates and its height, as (3, rows)."""
        values, found = values.view(), np.empty((3, len(values)))
        values.flags.writeable = False  # one array type, so that the kernel compiles once
        _project(values, self, found)
        return found


def plane_of(
    sample: np.ndarray, columns: np.ndarray, centre: np.ndarray, scale: np.ndarray
) -> Plane:
    """Fit a plane to some rows, over columns that have no blanks and count by their squares."""
    kept = np.sort(np.argsort(-np.ptp(sample[:, columns], axis=0) * scale)[:_MOST_TERMS])
    plane = Plane(columns[kept], centre[kept], scale[kept], np.zeros((2, len(columns[kept]))))
    terms = (sample[:, plane.columns] - plane.centre) * plane.scale
    if terms.size and np.abs(terms).max() < 1e100:
        terms -= terms.mean(axis=0)
        with one_blas_thread():
            vectors = np.linalg.eigh(terms.T @ terms)[1].T[::-1][:2]
        plane.axes[: len(vectors)] = vectors
    return plane


def packed(leads: np.ndarray, size: int) -> np.ndarray:
    """Order rows so that each `size` in turn are close on the plane: by strips, then along them."""
    n_rows = leads.shape[1]
    strip = size * math.ceil(math.sqrt(-(-n_rows // size)))
    # Whole numbers sort several times as fast as an argsort, so each key carries its row.
    with np.errstate(over="ignore"):
        bits = leads[:2].astype(np.float32).view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)) & ~_PLACE | np.arange(n_rows, dtype=np.int32)
    keys = keys[1].take(np.sort(keys[0]) & _PLACE)
    keys[: n_rows - n_rows % strip].reshape(-1, strip).sort()
    keys[n_rows - n_rows % strip :].sort()
    return (keys & _PLACE).astype(np.uint16)


def boxes_of(leads: np.ndarray, size: int) -> np.ndarray:
    """Bound each `size` in turn, as (5, boxes and padding): west, south, east, north, top."""
    boxes = np.full((5, -(-leads.shape[1] // (size * WIDTH)) * WIDTH), -np.inf, np.float32)
    boxes[:2] = np.inf
    _enclose(leads, size, boxes)
    return boxes


@filling_kernel
def _enclose(leads: np.ndarray, size: int, boxes: np.ndarray) -> None:
    for box in range((leads.shape[1] + size - 1) // size):
        west = south = np.inf
        east = north = top = -np.inf
        for at in range(box * size, min((box + 1) * size, leads.shape[1])):
            x, y = leads[0, at], leads[1, at]
            west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
            top = max(top, leads[2, at])
        boxes[0, box], boxes[1, box], boxes[2, box], boxes[3, box] = west, south, east, north
        boxes[4, box] = top


@filling_kernel
def _project(values: np.ndarray, plane: Plane, out: np.ndarray) -> None:
    for row in range(len(values)):
        x = y = squares = 0.0
        for at in range(len(plane.columns)):
            term = (values[row, np.uintp(plane.columns[at])] - plane.centre[at]) * plane.scale[at]
            x, y = x + term * plane.axes[0, at], y + term * plane.axes[1, at]
            squares += term * term
        left = squares - x * x - y * y
        out[0, row], out[1, row], out[2, row] = x, y, 0.0 if left < 0 else np.sqrt(left)


@inner_kernel
def measure_gaps(
    rows: np.ndarray, block: int, groups: np.ndarray, share: float, out: np.ndarray
) -> int:
    """Put in `out` a `share` of the squared gap from a block to each group; give the nearest."""
    west, south = spread(rows[0, block]), spread(rows[1, block])
    east, north = spread(rows[2, block]), spread(rows[3, block])
    size, zero = len(out), spread(0)
    for at in range(0, size, WIDTH):
        x = higher(load(groups, at) - east, west - load(groups, 2 * size + at))
        y = higher(load(groups, size + at) - north, south - load(groups, 3 * size + at))
        x, y = higher(x, zero), higher(y, zero)
        store(out, at, spread(share) * (x * x + y * y))
    bits, least = out.view(np.int32), np.int32(2**31 - 1)  # positive floats order as their bits do
    for at in range(size):
        least = min(least, np.int32(bits[at] & ~0xFFFF | at))
    return int(least) & 0xFFFF
