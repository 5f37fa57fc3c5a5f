"""Fitting a table into a shapefile's limits, or refusing it."""

import warnings

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, GeoSOMWarning, listing
from geosom_gis.files.names import free_name

SUFFIXES = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx")
_NAME_BYTES, _TEXT_BYTES = 10, 254


def fit_layers(layers: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Shorten the areas' column names, adding a layer `columns` to look them up in."""
    areas, diagnostics = layers["areas"], layers["diagnostics"]
    names = [name for name in areas.columns if name != areas.geometry.name]
    for name in names:
        _check_values(areas[name])
    fitting = {
        name.casefold(): name for name in reversed(names) if len(name.encode()) <= _NAME_BYTES
    }
    short: dict[str, str] = {}
    for name in names:
        if fitting.get(name.casefold()) != name:
            short[name] = free_name(name, [*fitting, *short.values()], _NAME_BYTES)

    # A long notice goes on over several rows.
    notes = diagnostics["note"].str.wrap(_TEXT_BYTES // 4).str.split("\n")
    diagnostics = diagnostics.assign(note=notes).explode("note", ignore_index=True)
    layers = layers | {"diagnostics": diagnostics.astype({"note": "string"})}
    if not short:
        return layers
    warnings.warn(
        f"A shapefile's column names hold {_NAME_BYTES} bytes, so some were shortened: "
        f"{listing(short.items())}. The table *_columns.dbf lists them all.",
        GeoSOMWarning,
        stacklevel=4,
    )
    lookup = pd.DataFrame({"short": list(short.values()), "original": list(short)})
    return layers | {"areas": areas.rename(columns=short), "columns": lookup}


def _check_values(column: pd.Series) -> None:
    present = column.dropna().infer_objects()
    if pd.api.types.is_integer_dtype(present):
        lost, fault = (present >= 10**18) | (present <= -(10**17)), "a whole number this long"
    elif pd.api.types.is_float_dtype(present):
        size = np.abs(present)
        lost, fault = (size >= 1e23) | ((size > 0) & (size < 1e-15)), "a number this large or small"
    else:
        lost = present.map(lambda value: len(str(value).encode())).astype(int) > _TEXT_BYTES
        fault = f"text of more than {_TEXT_BYTES} bytes"
    if lost.any():
        raise GeoSOMError(
            f"A shapefile cannot hold {fault}: column {column.name!r} has "
            f"{str(present[lost].iloc[0])[:30]!r}. Write a .parquet or .gpkg file instead."
        )
