"""SOM_PAK's vcal and umat."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, check_count
from geosom_gis.model.fitted import FittedMap
from geosom_gis.sompak.data import Data, as_data


def calibrate(
    som: Any, data: Any, *, labels: Iterable[Any] | None = None, max_labels: int = 1
) -> Any:
    """Copy any map, giving each neuron the commonest labels of its rows in `neuron_labels_`.

    A row votes with its first label, from `data` or from `labels`. Among equal counts, the label
    that got there first leads. `max_labels` 0 keeps them all.
    """
    check_count("max_labels", max_labels, least=0)
    _check_any_map(som)
    winners = som.predict(data)
    own = data if isinstance(data, Data) else np.zeros((len(winners), 1))
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for neuron, words in zip(winners.tolist(), as_data(own, labels).labels, strict=True):
        if words and neuron >= 0:
            votes[neuron][words[0]] = votes[neuron].pop(words[0], 0) + 1  # moves it to the end
    if not votes:
        raise GeoSOMError("No row has a label. Give labelled data, or pass labels=.")
    labelled = deepcopy(som)
    labelled.neuron_labels_ = [
        tuple(label for label, _ in votes[neuron].most_common()[: max_labels or None])
        for neuron in range(len(som.codebook_))
    ]
    return labelled


def u_matrix(som: FittedMap) -> np.ndarray:
    """Give umat's shades, from 0 on the highest wall to 1, as (2 rows - 1, 2 cols - 1).

    Neuron (row, col) is at (2 row, 2 col), with the median of its distances to its neighbours. The
    cell halfway between two neighbours has their distance, and a square's middle its diagonals'.
    """
    _check_any_map(som)
    (rows, cols), pairs = som.shape_, som.lattice_.flat_pairs
    heights, gaps = np.zeros((2 * rows - 1, 2 * cols - 1)), som.gaps(pairs)
    heights[(pairs // cols).sum(axis=1), (pairs % cols).sum(axis=1)] = gaps
    if len(pairs):
        medians = pd.Series(np.repeat(gaps, 2)).groupby(pairs.ravel()).median()
        heights[::2, ::2] = medians.to_numpy().reshape(rows, cols)
    if som.lattice_.topology == "rectangular":
        corners = np.arange(rows * cols).reshape(rows, cols)[:-1, :-1].reshape(-1, 1)
        diagonals = som.gaps(corners + np.array([0, cols + 1])) + som.gaps(
            corners + np.array([1, cols])
        )
        heights[1::2, 1::2] = diagonals.reshape(rows - 1, cols - 1) / 8**0.5
    return 1 - (heights - heights.min()) / (np.ptp(heights) or 1)


def _check_any_map(som: Any) -> None:
    if not isinstance(som, FittedMap):
        raise GeoSOMError(f"Expected a fitted map, as from read_cod; got {type(som).__name__}.")
    som._check_fitted()
