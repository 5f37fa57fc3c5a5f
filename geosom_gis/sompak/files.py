"""Reading and writing ``.dat``, ``.cod`` and ``.vis`` files."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError
from geosom_gis.files.staging import check_free, staged
from geosom_gis.model.som import SOM
from geosom_gis.sompak.data import Data, as_data
from geosom_gis.sompak.maps import check_map
from geosom_gis.sompak.parsing import parse

File = str | PathLike[str]
_TOPOLOGIES = {"hexa": "hexagonal", "rect": "rectangular"}


def read_dat(path: File, *, missing: str = "x", encoding: str | None = None) -> Data:
    """Read a data file. Words after a row's numbers are its labels, weight and fixed point."""
    return parse(Path(path), missing, encoding)[1]


def read_cod(path: File, *, encoding: str | None = None) -> SOM:
    """Read a map, with any labels in `neuron_labels_`."""
    header, data, lines = parse(Path(path), "x", encoding)
    if header.shape is None or header.topology not in _TOPOLOGIES:
        raise GeoSOMError(
            f"{path}, line {header.line}: a map's header is like '5 hexa 12 8 bubble'. "
            "For a data file, use read_dat."
        )
    rows, cols = header.shape
    if rows * cols != len(data):
        raise GeoSOMError(
            f"{path}, line {header.line}: a map of {cols} by {rows} needs {rows * cols:,} rows, "
            f"and {len(data):,} follow, up to line {lines[-1]}."
        )
    if (blank := np.isnan(data.values).any(axis=1)).any():
        raise GeoSOMError(f"{path}, line {lines[blank.argmax()]}: a neuron has a missing value.")
    options = {
        "topology": _TOPOLOGIES[header.topology],
        "neighborhood": header.neighborhood or "bubble",
    }
    som = SOM.from_codebook(
        pd.DataFrame(data.values, columns=header.names), header.shape, **options
    )
    som.neuron_labels_ = data.labels
    return som


def write_dat(
    data: Any, path: File, *, labels: Iterable[Any] | None = None, overwrite: bool = False
) -> None:
    """Write rows with all their digits, and with their labels, weights and fixed points."""
    data = as_data(data, labels)
    lines = [str(data.values.shape[1])]
    for row, own, weight, (col, fixed_row) in zip(
        data.values.tolist(), data.labels, data.weights.tolist(), data.fixed, strict=True
    ):
        words = ["x" if np.isnan(value) else _exact(value) for value in row] + _checked(own)
        words += [f"weight={_exact(weight)}"] if weight else []
        lines.append(" ".join(words + ([f"fixed={col},{fixed_row}"] if col >= 0 else [])))
    _write(lines, path, overwrite)


def write_cod(
    som: SOM, path: File, *, comments: Sequence[str] = (), overwrite: bool = False
) -> None:
    """Write a map with its labels. As in SOM_PAK, values keep six significant digits.

    The names of the columns, if it has any, go in a comment that `read_cod` reads.
    """
    check_map(som)
    notes = [
        f"#{line}"
        for line in "\n".join([comments] if isinstance(comments, str) else comments).splitlines()
    ]
    if hasattr(som, "feature_names_in_"):
        notes.append(
            "\t".join(["#columns", *(re.sub(r"\s", " ", x) for x in som.feature_names_in_)])
        )
    rows = map(_line, som.codebook_, som.neuron_labels_)
    _write([_header(som, som.codebook_.shape[1]), *notes, *rows], path, overwrite)


def write_vis(
    som: SOM, data: Any, path: File, *, skip: bool = True, overwrite: bool = False
) -> None:
    """Write each row's neuron as its column and row, with the distance and the neuron's labels.

    A row without values is left out or, unless `skip`, written as ``-1 -1 -1 EMPTY_LINE``.
    """
    check_map(som)
    lines = [_header(som, 3)]
    for neuron, distance in zip(som.predict(data), som.errors(data), strict=True):
        if neuron >= 0:
            row, col = divmod(neuron, som.shape_[1])
            lines.append(_line([col, row, distance], som.neuron_labels_[neuron]))
        elif not skip:
            lines.append(_line([-1, -1, -1], ["EMPTY_LINE"]))
    _write(lines, path, overwrite)


def _header(som: SOM, width: int) -> str:
    rows, cols = som.shape_
    return f"{width} {som.lattice_.topology[:4]} {cols} {rows} {som.neighborhood}"


def _line(values: Iterable[float], labels: Iterable[str]) -> str:
    return "".join(f"{word} " for word in [*(f"{value:g}" for value in values), *_checked(labels)])


def _exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def _checked(labels: Iterable[str]) -> list[str]:
    """Make each label one word that cannot be taken for anything else."""
    words = ["_".join(str(label).split()) for label in labels]
    for word in words:
        if word.startswith(("weight=", "fixed=")):
            raise GeoSOMError(f"The label {word!r} would be read back as an option. Rename it.")
    return words


def _write(lines: list[str], path: File, overwrite: bool) -> None:
    check_free([Path(path)], overwrite)
    with staged(Path(path)) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
