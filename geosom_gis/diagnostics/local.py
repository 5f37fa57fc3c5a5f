"""Local Moran's I, with as many conditional shuffles as each area's p-value needs."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from geosom_gis.compiled.draws import below, stream
from geosom_gis.compiled.jit import kernel
from geosom_gis.compiled.threads import in_threads, slices
from geosom_gis.diagnostics.moran import SHUFFLES, testable
from geosom_gis.progress import bar

_ENOUGH = 100  # shuffles as extreme as the data; they give p to within about a tenth
_TOO_FEW = 10  # with fewer, an area goes on to more shuffles
_RESOLUTION = 200  # shuffling ends once false-discovery rates of about 1 in this can show
_SHUFFLES_AT_ONCE = 4e5
_MARKS = 1024  # few enough to stay in the cache
_TIE = 1e-12


def local_moran(
    values: np.ndarray,
    strata: np.ndarray | None,
    graph: sparse.csr_array,
    seed: int,
    n_jobs: int | None,
    progress: bool | None,
) -> pd.DataFrame | None:
    """Give `z`, `lag`, `I` and `p` of the areas that can be tested, indexed by position.

    With `strata`, values are shuffled within them and the test is of the upper tail; without, of
    both tails. It gives None if too few areas have a neighbour, or their values are all alike.
    """
    groups = np.zeros(len(values), np.intp) if strata is None else strata
    _, areas, weights = next(testable(values[:, None], groups, graph))
    if len(areas) < 4 or np.ptp(values[areas]) <= _TIE:
        return None
    z = (values[areas] - values[areas].mean()) / values[areas].std()
    lag, groups = weights @ z, groups[areas]
    spans = np.column_stack([np.searchsorted(groups, groups, side) for side in ("left", "right")])
    pairs = weights.indptr.astype(np.int64), weights.indices.astype(np.int64)
    count = partial(_extremes, z, spans, *pairs, strata is None)
    p, pending, most = np.empty(len(z)), np.arange(len(z)), SHUFFLES
    while len(pending):
        parts = [pending[at] for at in slices(len(pending), 1 + int(_SHUFFLES_AT_ONCE / most))]
        tasks = [partial(count, part, most, stream(seed, most, part[0])) for part in parts]
        found = []
        with bar("Shuffling", len(tasks), progress) as steps:
            for counts in in_threads(lambda task: task(), tasks, n_jobs):
                found.append(counts)
                steps.update()
        extreme, done = np.vstack(found).T
        p[pending] = np.minimum((1 if strata is not None else 2) * (extreme + 1) / (done + 1), 1)
        pending = pending[extreme < _TOO_FEW]
        if most * len(pending) >= _RESOLUTION * len(z):
            break
        most = int(np.clip(_RESOLUTION * len(z) / max(len(pending), 1) + 1, 2 * most, 10 * most))
    return pd.DataFrame({"z": z, "lag": lag, "I": z * lag * (1 - 1 / len(z)), "p": p}, areas)


@kernel
def _extremes(
    z: np.ndarray,
    spans: np.ndarray,
    starts: np.ndarray,
    neighbors: np.ndarray,
    both_tails: bool,
    areas: np.ndarray,
    most: int,
    state: np.ndarray,
) -> np.ndarray:
    """Count each area's shuffles that are as extreme as the data, and those made.

    The area keeps its value, and each neighbour draws another from its own stratum's span.
    """
    found, drawn, turn = np.zeros((len(areas), 2), np.int64), np.empty(len(z), np.int64), 0
    marks = np.zeros(_MARKS, np.int64)  # by an area's last bits: the turn that last drew such a one
    for at in range(len(areas)):
        area, own = areas[at], neighbors[starts[areas[at]] : starts[areas[at] + 1]]
        observed, above, under, done, drawn[0] = 0.0, 0, 0, 0, area
        for neighbor in own:
            observed += z[neighbor]
        while done < most and (above < _ENOUGH or (both_tails and under < _ENOUGH)):
            turn, done, total, n_drawn = turn + 1, done + 1, 0.0, 1
            marks[area & (_MARKS - 1)] = turn
            while n_drawn <= len(own):
                neighbor = np.uintp(own[np.uintp(n_drawn - 1)])
                other = spans[neighbor, 0] + below(state, spans[neighbor, 1] - spans[neighbor, 0])
                is_new = True
                for earlier in range(n_drawn if marks[other & (_MARKS - 1)] == turn else 0):
                    is_new &= drawn[earlier] != other
                if is_new:
                    marks[other & (_MARKS - 1)], drawn[np.uintp(n_drawn)] = turn, other
                    total, n_drawn = total + z[np.uintp(other)], n_drawn + 1
            above += z[area] * (total - observed) >= -_TIE
            under += z[area] * (total - observed) <= _TIE
        found[at, 0], found[at, 1] = min(above, under) if both_tails else above, done
    return found
