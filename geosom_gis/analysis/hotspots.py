"""Local Moran's I of one attribute or of its residuals."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from geosom_gis.diagnostics.moran import SHUFFLES, _groups
from geosom_gis.errors import GeoSOMError
from geosom_gis.model.attributes import find_column

if TYPE_CHECKING:
    from geosom_gis.analysis.partition import Partition


def lisa(result: "Partition", column: Hashable, residuals: bool, alpha: float) -> pd.DataFrame:
    """Give each row's statistic, p-values and kind."""
    if not isinstance(alpha, float) or not 0 < alpha < 1:
        raise GeoSOMError(f"alpha must be between 0 and 1, such as 0.05; got {alpha!r}.")
    found, codes = result._diagnostics, result._codes
    source = found.residuals if residuals else found.attributes
    values = find_column(pd.DataFrame(source, columns=found.names), column).to_numpy()
    values = np.where(codes >= 0, values, np.nan)
    strata = codes if residuals else np.zeros_like(codes)
    _, areas, weights = next(_groups(values[:, None], strata, found.neighbors.graph))
    if len(areas) < 4 or np.ptp(values[areas]) <= 1e-12:
        raise GeoSOMError(
            f"Local Moran's I of {column!r} needs four areas with a neighbour and values that "
            "vary. Choose another column, or try residuals=False."
        )
    z = (values[areas] - values[areas].mean()) / values[areas].std()
    lag, strata = weights @ z, strata[areas]
    owner = np.repeat(np.arange(len(z)), np.diff(weights.indptr))
    above, below = np.ones((2, len(z)))
    random = np.random.default_rng(found.seed)
    for _ in range(SHUFFLES):
        order = np.lexsort((random.random(len(z)), strata))
        drawn = order[weights.indices]
        # Each area keeps its own value: a neighbour that drew it takes the area's draw instead.
        drawn = np.where(drawn == owner, order[owner], drawn)
        change = z * (np.bincount(owner, weights.data * z[drawn]) - lag)
        above += change >= -1e-12
        below += change <= 1e-12
    p = np.minimum(above if residuals else 2 * np.minimum(above, below), SHUFFLES + 1)
    p /= SHUFFLES + 1
    adjusted = false_discovery_control(p)
    figures = np.full((len(codes), 5), np.nan)
    figures[areas] = np.column_stack([z, lag, z * lag * (1 - 1 / len(z)), p, adjusted])
    names = ["z", "lag", "I", "p", "p_adjusted"]
    table = pd.DataFrame(found.geography.restore(figures, np.nan), result._frame.index, names)
    kinds = np.array(["cold spot", "low outlier", "high outlier", "hot spot"])
    kind = kinds[2 * (table["z"] > 0).to_numpy() + (table["lag"] > 0).to_numpy()]
    table["kind"] = np.where(table["p_adjusted"] <= alpha, kind, "not significant")
    table["kind"] = table["kind"].where(table["p"].notna())
    return table
