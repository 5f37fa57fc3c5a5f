"""Rows as SOM_PAK has them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError
from geosom_gis.model.attributes import as_numbers

LARGEST = 1e18  # squares of anything more overflow SOM_PAK's float32


@dataclass(frozen=True, eq=False)
class Data:
    """The content of a ``.dat`` file. It serves wherever an array does.

    Attributes
    ----------
    values : ndarray of shape (rows, components)
        NaN where a component is missing.
    labels : list of tuple of str
        Each row's labels.
    weights : ndarray
        Each row's ``weight=``, or 0.
    fixed : ndarray of shape (rows, 2)
        Each row's ``fixed=`` column and row, or -1.
    """

    values: np.ndarray
    labels: list[tuple[str, ...]]
    weights: np.ndarray
    fixed: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of components."""
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        return f"Data({len(self):,} rows of {self.values.shape[1]} components)"


def as_data(data: Any, labels: Iterable[Any] | None = None) -> Data:
    """Take `Data`, an array or a DataFrame, with any `labels` in place of its own."""
    if not isinstance(data, Data):
        if np.ndim(data) != 2 or 0 in np.shape(data):
            raise GeoSOMError(
                f"Expected a table of numbers, or what read_dat gives; got {type(data).__name__} "
                f"of shape {np.shape(data)}."
            )
        values = np.column_stack([as_numbers(column) for _, column in pd.DataFrame(data).items()])
        data = Data(
            values, [()] * len(values), np.zeros(len(values)), np.full((len(values), 2), -1)
        )
    if (np.abs(data.values) > LARGEST).any():
        raise GeoSOMError(f"SOM_PAK computes in float32: rescale values to under {LARGEST:g}.")
    if labels is None:
        return data
    words = [_words(label) for label in labels]
    if len(words) != len(data):
        raise GeoSOMError(f"There are {len(words):,} labels for {len(data):,} rows. Give one each.")
    return Data(data.values, words, data.weights, data.fixed)


def _words(label: Any) -> tuple[str, ...]:
    several = label if isinstance(label, tuple | list) else [label]
    return tuple(str(one) for one in several if pd.notna(one) and str(one).strip())
