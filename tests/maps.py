"""Lattices, distances and training rules, written out plainly."""

import numpy as np
from scipy.sparse.csgraph import shortest_path


def lattice_distances(shape, topology="hexagonal", toroidal=False):
    row, col = np.divmod(np.arange(shape[0] * shape[1]), shape[1])
    height = 0.75**0.5 if topology == "hexagonal" else 1
    places = np.c_[col + row % 2 / 2 * (topology == "hexagonal"), row * height]
    gaps = abs(places[:, None] - places)
    if toroidal:
        gaps = np.minimum(gaps, [shape[1], shape[0] * height] - gaps)
    return np.linalg.norm(gaps, axis=2)


def lattice_steps(*lattice):
    return shortest_path(np.isclose(lattice_distances(*lattice), 1))


def distances(rows, codebook, kind="sumofsquares"):
    rows = np.atleast_2d(rows)[:, None]
    if kind == "tanimoto":
        return (((rows > 0.5) != (codebook >= 0.5)) & ~np.isnan(rows)).mean(axis=2)
    if kind == "manhattan":
        return np.nansum(abs(rows - codebook), axis=2)
    return np.nansum((rows - codebook) ** 2, axis=2) ** (0.5 if kind == "euclidean" else 1)


def pulls(gaps, radius, neighborhood="gaussian"):
    return (
        np.exp(-(gaps**2) / (2 * radius**2)) if neighborhood == "gaussian" else gaps < radius + 1e-6
    )


def batch(rows, codebook, winners, gaps, radii):
    for radius in radii:
        pull = pulls(gaps, radius)[:, winners(rows, codebook)]
        codebook = (pull @ np.nan_to_num(rows)) / (pull @ ~np.isnan(rows))
    return codebook


def online(rows, codebook, winners, gaps, radii, rates, neighborhood="gaussian"):
    for step, (radius, rate) in enumerate(zip(radii, rates, strict=True)):
        row = rows[step % len(rows)]
        pull = rate * pulls(gaps[winners(row[None], codebook)[0]], radius, neighborhood)
        codebook = codebook + pull[:, None] * np.nan_to_num(row - codebook)
    return codebook


def nearest(rows, codebook):
    return distances(rows, codebook).argmin(axis=1)
