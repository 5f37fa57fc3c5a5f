"""What SOM_PAK's programs share: the maps that they take, and their random numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from geosom_gis.errors import GeoSOMError, check_count
from geosom_gis.model.som import SOM
from geosom_gis.sompak.data import Data, as_data


def draws(seed: int) -> Iterator[int]:
    """Give SOM_PAK's random numbers, from 0 to 32,766.

    >>> from itertools import islice
    >>> list(islice(draws(123), 3))
    [2829, 32300, 22026]
    """
    state = check_count("seed", seed)
    while True:
        state = 23 * state % 100_000_001
        yield state % 32767


def check_map(som: Any) -> None:
    """Refuse a map that SOM_PAK's files cannot describe."""
    if not isinstance(som, SOM):
        raise GeoSOMError(f"Expected a fitted SOM; got {type(som).__name__}.")
    som._check_fitted()
    if som.lattice_.toroidal or som.columns is not None:
        raise GeoSOMError("SOM_PAK has no torus and no layers. Use a map without them.")


def present_rows(data: Any, som: SOM | None = None) -> Data:
    """Drop the rows without any value, as SOM_PAK does, and check the width against `som`."""
    data = as_data(data)
    if som is not None and data.values.shape[1] != som.codebook_.shape[1]:
        raise GeoSOMError(
            f"The data has {data.values.shape[1]} components, and the map has "
            f"{som.codebook_.shape[1]}. Use data like that which it was made from."
        )
    kept = np.flatnonzero(~np.isnan(data.values).all(axis=1))
    if len(kept) == 0:
        raise GeoSOMError("Every value is missing. Give some rows with numbers.")
    labels = [data.labels[at] for at in kept]
    return Data(data.values[kept], labels, data.weights[kept], data.fixed[kept])


def like(som: SOM, codebook: np.ndarray, neighborhood: str) -> SOM:
    """Make a map on the same lattice, with the same labels."""
    other = SOM.from_codebook(
        codebook, som.shape_, topology=som.lattice_.topology, neighborhood=neighborhood
    )
    other.neuron_labels_ = list(som.neuron_labels_)
    return other
