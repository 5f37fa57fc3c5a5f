"""The user's columns as numbers, and their scaling."""

import difflib
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, check_choice, counted, listing

SCALINGS = ("standard", "robust", "minmax", "variance", None)
LARGEST = 1e150  # squares of anything more overflow
# What the US Census Bureau writes in place of an estimate that it does not have.
_CENSUS_CODES = [-111111111.0 * digit for digit in (2, 3, 5, 6, 8, 9)]
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def find_column(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    """Get one column, or say which names come near."""
    if not pd.api.types.is_hashable(name):
        raise GeoSOMError(f"Expected the name of one column; got {type(name).__name__}.")
    if name not in frame.columns:
        known = {str(column).casefold(): column for column in frame.columns}
        close = [known[one] for one in difflib.get_close_matches(str(name).casefold(), known, 1)]
        hint = f"Did you mean {close[0]!r}? " if close else ""
        raise GeoSOMError(
            f"There is no column {name!r}. {hint}The columns are {listing(frame.columns, 20)}."
        )
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise GeoSOMError(f"Several columns are called {name!r}. Rename or drop all but one.")
    return column


def read_numbers(frame: pd.DataFrame, names: list[Hashable]) -> tuple[np.ndarray, list[str]]:
    """Give the columns as float64, NaN where blank, with notices of what was taken for a blank."""
    values, notices = np.empty((len(frame), len(names))), []
    for at, name in enumerate(names):
        values[:, at] = as_numbers(find_column(frame, name))
        coded = np.isin(values[:, at], _CENSUS_CODES)
        if coded.any():
            notices.append(
                f"Column {name!r} holds the Census Bureau's code for no data, such as "
                f"{values[coded, at][0]:.0f}, in {coded.sum():,} of its rows; those are blanks."
            )
            values[coded, at] = np.nan
    return values, notices


def read_amounts(
    frame: pd.DataFrame, name: Hashable, rows: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Give a column that is to be added up, such as a population, on `rows`. A blank is 0."""
    column = find_column(frame, name).iloc[rows]
    values, notices = read_numbers(column.to_frame(name), [name])
    amounts, blank = np.nan_to_num(values[:, 0]), np.isnan(values[:, 0])

    def where(marked: np.ndarray) -> str:
        ids = frame.index[np.sort(rows[marked])].tolist()
        return f"{counted(len(ids), 'area')} ({listing(ids)})"

    if (amounts < 0).any():
        raise GeoSOMError(
            f"Column {name!r} is negative for {where(amounts < 0)}. "
            "Totals and weights need numbers from 0 up; set those to 0 or blank."
        )
    if blank.any():
        notices.append(f"Column {name!r} is blank, and counts as 0, for {where(blank)}.")
    return amounts, notices


def as_numbers(column: pd.Series) -> np.ndarray:
    """Give one column as float64, refusing what is not a finite number or a blank."""
    if (
        pd.api.types.infer_dtype(column.dropna() if column.dtype == object else column)
        not in _NUMBERS
    ):
        present = column.dropna().astype(str)
        words = present[pd.to_numeric(present, errors="coerce").isna()]
        example = words if len(words) else present
        found = (
            f": row {example.index.tolist()[0]!r} holds {example.iloc[0][:40]!r}"
            if len(example)
            else ""
        )
        raise GeoSOMError(
            f"Column {column.name!r} is not numeric ({column.dtype}){found}. "
            "Convert it, for example with pandas.to_numeric; or, if it holds categories, "
            'give it .astype("category") and a layer, as in columns={"kind": [...]}.'
        )
    numbers = column.to_numpy("float64", na_value=np.nan)
    wild = np.abs(numbers) > LARGEST
    if wild.any():
        found = numbers[wild][0]
        raise GeoSOMError(
            f"Column {column.name!r} holds {'infinity' if np.isinf(found) else found} in row "
            f"{listing(column.index[wild].tolist())}. Replace it with a number or a blank (NaN)."
        )
    return numbers


class Scaling(NamedTuple):
    """The columns that vary, and how they are scaled: ``(value - centre) / spread``."""

    names: list[Hashable]
    centre: np.ndarray
    spread: np.ndarray


def fit_scaling(
    values: np.ndarray, names: list[Hashable], scaling: str | None
) -> tuple[Scaling, list[str]]:
    """Scale each column by its present values, and set aside those that do not vary."""
    check_choice("scaling", scaling, SCALINGS)
    kept, figures, notices = [], [], []
    for name, column in zip(names, values.T, strict=True):
        present = np.sort(column[~np.isnan(column)])  # sorted: equal sums in any row order
        if len(present) and varies(present):
            kept.append(name)
            figures.append(_centre_and_spread(present, scaling))
        else:
            state = "constant" if len(present) else "wholly blank"
            notices.append(f"Column {name!r} is {state}, and was set aside.")
    return Scaling(kept, *np.reshape(figures, (-1, 2)).T), notices


def varies(present: np.ndarray) -> bool:
    """Tell whether numbers differ by more than rounding."""
    return bool(np.ptp(present) > 1e-14 * np.abs(present).max())


def _centre_and_spread(present: np.ndarray, scaling: str | None) -> tuple[float, float]:
    if scaling is None:
        return 0.0, 1.0
    if scaling == "minmax":
        return present[0], present[-1] - present[0]
    if scaling == "robust":
        quartiles = np.quantile(present, [0.25, 0.5, 0.75])
        return quartiles[1], np.ptp(quartiles) if varies(quartiles) else present.std()
    return present.mean() if scaling == "standard" else 0.0, present.std()
