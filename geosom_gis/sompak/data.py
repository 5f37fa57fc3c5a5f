"""Rows as SOM_PAK has them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    names : list of str, optional
        The components' names, if they came from a DataFrame.
    """

    values: np.ndarray
    labels: list[tuple[str, ...]]
    weights: np.ndarray
    fixed: np.ndarray
    names: list[str] | None = None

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
        try:
            table = data if isinstance(data, pd.DataFrame) else pd.DataFrame(np.asanyarray(data))
            values = np.column_stack([as_numbers(column) for _, column in table.items()])
        except GeoSOMError:
            raise
        except ValueError as error:
            raise GeoSOMError(
                f"Expected a table of numbers, or what read_dat gives; got {data!r:.60}."
            ) from error
        names = list(table) if all(isinstance(name, str) for name in table) else None
        n_rows = len(values)
        data = Data(values, [()] * n_rows, np.zeros(n_rows), np.full((n_rows, 2), -1), names)
    if (np.abs(data.values) > LARGEST).any():
        raise GeoSOMError(f"SOM_PAK computes in float32: rescale values to under {LARGEST:g}.")
    if labels is None:
        return data
    if isinstance(labels, str):
        raise GeoSOMError(f"labels takes one label per row, as in table[{labels!r}]; got text.")
    words = [_words(label) for label in labels]
    if len(words) != len(data):
        raise GeoSOMError(f"There are {len(words):,} labels for {len(data):,} rows. Give one each.")
    return replace(data, labels=words)


def _words(label: Any) -> tuple[str, ...]:
    several = label if isinstance(label, tuple | list) else [label]
    return tuple(str(one) for one in several if pd.notna(one) and str(one).strip())
