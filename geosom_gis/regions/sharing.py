"""Passing regions between detached parts, where no move of a border can meet a bound."""

import numpy as np

from geosom_gis.regions.merging import regroup
from geosom_gis.regions.network import Network, add_up, connected_pieces, subnetwork
from geosom_gis.regions.solutions import Solution, solution_of


def share_out(network: Network, solution: Solution, state: np.ndarray) -> Solution:
    """Change the number of regions in each faulty part, while another part can better afford it."""
    labels = solution.labels.copy()
    parts, n_parts = connected_pieces(network, np.zeros(len(labels), np.int64))
    home = parts[np.unique(labels, return_index=True)[1]]
    before = np.bincount(home, minlength=n_parts)
    counts, sizes = before.copy(), np.bincount(parts)
    totals = add_up(network, parts, n_parts)[0][:, -len(network.bounds) :]

    def strain(step: int) -> np.ndarray:
        """Give how far each part's mean totals would go towards a bound; 1 is at it."""
        means = totals / np.maximum(counts + step, 1)[:, None] + 1e-300
        with np.errstate(over="ignore", divide="ignore"):
            worst = np.maximum(network.bounds[:, 0] / means, means / network.bounds[:, 1])
        return np.where((counts + step >= 1) & (counts + step <= sizes), worst.max(axis=1), np.inf)

    for part in np.unique(home[solution.violations > 0]):
        step = 1 if strain(1)[part] < strain(-1)[part] else -1
        while True:
            others = np.where(np.arange(n_parts) == part, np.inf, strain(-step))
            if max(others.min(), strain(step)[part]) >= strain(0)[part]:
                break
            counts[[part, others.argmin()]] += step, -step
    for part in np.flatnonzero(counts != before):
        nodes = np.flatnonzero(parts == part)
        inner = regroup(subnetwork(network, nodes), labels[nodes], int(counts[part]), state)
        labels[nodes] = labels.max() + 1 + inner
    return solution_of(network, np.unique(labels, return_inverse=True)[1].astype(np.int32))
