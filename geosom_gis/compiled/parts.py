"""Data in parts: one in memory, or the partitions of a Dask collection.

Fitting is written as a summary of each part and a way to combine those, so that the two differ
only in who maps over the parts. Summaries come back in the order of the parts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from geosom_gis.errors import GeoSOMError

Part = TypeVar("Part")
Other = TypeVar("Other")


def is_partitioned(data: Any) -> bool:
    """Tell a Dask collection, without importing Dask."""
    return hasattr(type(data), "__dask_graph__")


def refuse_partitioned(data: Any, purpose: str) -> None:
    """Guard work that needs all rows at once."""
    if is_partitioned(data):
        raise GeoSOMError(
            f"{purpose} needs all rows in memory, and this data is partitioned. "
            "Do without it, or call compute() on the data first."
        )


def dask_module(name: str) -> Any:
    """Import a module of the extra "dask"."""
    try:
        return import_module(name)
    except ImportError as error:
        raise GeoSOMError(
            f'Partitioned data needs {name}. In the project\'s folder, run: pip install ".[dask]"'
        ) from error


def whole_rows(array: Any) -> Any:
    """Give a Dask array whose blocks each hold all the columns."""
    return array if array.numblocks[1] == 1 else array.rechunk({1: -1})


@dataclass(frozen=True)
class Parts(Generic[Part]):
    """The parts themselves or, if `is_lazy`, Dask's delayed values."""

    items: list[Any]
    is_lazy: bool = False

    @classmethod
    def of(cls, data: Any) -> "Parts[Any]":
        """Take a Dask frame or array by its blocks of whole rows, and anything else as one part."""
        if not is_partitioned(data):
            return cls([data])
        if not hasattr(data, "rechunk"):
            return cls(list(data.to_delayed()), True)
        if data.ndim != 2:
            raise GeoSOMError(f"Expected a table of rows and columns; got {data.ndim} dimensions.")
        return cls(list(whole_rows(data).to_delayed().ravel()), True)

    def into(self, function: Callable[..., Other], *shared: Any) -> "Parts[Other]":
        """Convert each part: now if it is in memory, and otherwise whenever it is needed."""
        if not self.is_lazy:
            return Parts([function(item, *shared) for item in self.items])
        delayed = dask_module("dask").delayed
        # Wrapped once, so that it travels once and Dask does not look inside.
        task = delayed(_Task(function, shared), traverse=False)
        return Parts([delayed(_call)(task, item) for item in self.items], True)

    def each(self, function: Callable[..., Other], *shared: Any) -> list[Other]:
        """Give a summary of each part."""
        items = self.into(function, *shared).items
        return list(dask_module("dask").compute(*items)) if self.is_lazy else items

    def kept(self) -> "Parts[Part]":
        """Hold the parts in the workers' memory. One that is lost is computed again."""
        return Parts(list(dask_module("dask").persist(*self.items)), True) if self.is_lazy else self

    def whole(self, purpose: str) -> Part:
        """Give the one part, for work that needs all rows at once."""
        refuse_partitioned(self.items[0], purpose)
        return self.items[0]


class _Task:
    def __init__(self, function: Callable[..., Any], shared: tuple[Any, ...]) -> None:
        self.function, self.shared = function, shared


def _call(task: _Task, part: Any) -> Any:
    return task.function(part, *task.shared)
