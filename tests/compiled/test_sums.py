from math import fsum

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from geosom_gis.compiled.sums import tally, totals_of


@pytest.mark.parametrize("n_columns", [1, 3, 4, 5, 18])
@pytest.mark.parametrize("seed", range(4))
def test_sums_are_rounded_once_however_the_rows_are_divided(n_columns, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(900, n_columns)) * rng.lognormal(0, 3, (900, 1))
    values[800:][rng.random((100, n_columns)) < 0.3 * (seed % 2)] = np.nan
    weights, groups = rng.random(900), rng.integers(-1, 3, 900, np.int32)
    parts = np.split(np.arange(900), np.sort(rng.integers(0, 900, 5)))
    sums, counts = totals_of(
        [tally(values[at], np.isnan(values[at]).any(), weights[at], groups[at], 4) for at in parts],
        n_columns,
    )
    for found, terms in (sums, np.nan_to_num(values)), (counts, ~np.isnan(values)):
        exact = [[fsum((x * weights)[groups == group]) for x in terms.T] for group in range(4)]
        assert_array_equal(np.broadcast_to(found, sums.shape), exact)
