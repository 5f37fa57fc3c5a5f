"""The covering problems as integer programs, on a sparse matrix of (demand, site)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from geosom_gis.compiled.threads import slices
from geosom_gis.errors import GeoSOMError

_SITES_AT_ONCE = 256


class Cover(NamedTuple):
    """The chosen sites, and by what share the optimum may be better."""

    sites: np.ndarray
    gap: float


def solve_cover(
    reach: sparse.csr_array, weights: np.ndarray, n_sites: int | None, time_limit: float | None
) -> Cover:
    """Cover the most weight with `n_sites` or, with None, all rows with the fewest sites."""
    useful = _undominated(reach.tocsc())
    reach, (n_rows, n_useful) = reach[:, useful], (reach.shape[0], len(useful))
    if n_sites is not None and n_sites >= n_useful:
        return Cover(useful, 0.0)
    if n_sites is None:
        costs, limits = np.ones(n_useful), [LinearConstraint(reach, lb=1)]
    else:  # a row's variable is held under the number of chosen sites that reach it
        costs = np.append(np.zeros(n_useful), -weights / weights.mean())
        limits = [
            LinearConstraint(sparse.hstack([reach, -sparse.eye_array(n_rows)]), lb=0),
            LinearConstraint(np.arange(len(costs)) < n_useful, n_sites, n_sites),
        ]
    options = {"mip_rel_gap": 0} | ({} if time_limit is None else {"time_limit": time_limit})
    is_site = np.arange(len(costs)) < n_useful
    found = milp(
        costs, integrality=is_site, bounds=Bounds(0, 1), constraints=limits, options=options
    )
    if found.x is None:
        raise GeoSOMError(
            f"No sites were found within time_limit={time_limit}. Allow more seconds."
        )
    return Cover(useful[found.x[:n_useful] > 0.5], float(found.mip_gap) if found.status else 0.0)


def _undominated(reach: sparse.csc_array) -> np.ndarray:
    """List the sites that reach something, and not just part of what another reaches."""
    sizes = np.diff(reach.indptr)
    is_kept = sizes > 0
    for part in slices(len(sizes), _SITES_AT_ONCE):
        shared = (reach[:, part].T @ reach).tocoo()
        one, other = shared.row + part.start, shared.col
        is_behind = (sizes[other] > sizes[one]) | (other < one)
        is_kept[one[(shared.data == sizes[one]) & is_behind]] = False
    return np.flatnonzero(is_kept)
