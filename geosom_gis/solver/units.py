"""Sums over the areas of each unit that clusters are made of: a neuron, or a set of equal areas."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geosom_gis.compiled.sums import tally, totals_of
from geosom_gis.model.fitted import Mapped
from geosom_gis.model.geosom import GeoSOM

Tallies = dict[str, tuple[np.ndarray, int]]  # each with its number of columns


def unit_tallies(
    mapped: Mapped, som: GeoSOM, neurons: np.ndarray, units: np.ndarray | None = None
) -> Tallies:
    """Add up some areas by neuron, or by `units`."""
    points, weights = som._points(mapped.values), mapped.weights
    scored = som._attributes if som.columns_ else som._points
    fitted, centre = scored(mapped.values), np.median(scored(som.codebook_), axis=0)
    fitted = fitted - centre  # squares about 0 would lose the digits of large values
    n_units = len(som.codebook_) if units is None else units.max() + 1
    by = (neurons if units is None else units).astype(np.int32), n_units
    whole, is_known = filled(som, mapped.values, neurons), ~np.isnan(points).all(axis=1)
    others = np.column_stack([is_known, np.nansum(fitted**2, axis=1)])
    return {
        "plain": (tally(whole, False, None, *by), whole.shape[1]),
        "weighted": (tally(whole, False, weights, *by), whole.shape[1]),
        "fitted": (tally(fitted, True, weights, *by), fitted.shape[1]),
        "others": (tally(others, False, weights, *by), 2),
    }


def unit_totals(parts: Sequence[Tallies]) -> pd.DataFrame:
    """Give a row for each unit that has areas. `held` is the weight of those that are not blank."""
    plain, weighted, fitted, (others, _) = (
        totals_of([part[name][0] for part in parts], width) for name, (_, width) in parts[0].items()
    )
    names = "plain", "n", "weighted", "weight", "sum", "count", "held", "squares"
    terms = *plain, *weighted, *fitted, others[:, :1], others[:, 1:]
    totals = pd.concat(map(pd.DataFrame, terms), axis=1, keys=names)
    return totals[totals["n"][0] > 0]


def filled(som: GeoSOM, values: np.ndarray, neurons: np.ndarray) -> np.ndarray:
    """Give areas as points of the map's space, with their neurons' values for blanks."""
    points = som._points(values)
    np.copyto(points, som.embed()[neurons], where=np.isnan(points))
    return points


def unit_means(totals: pd.DataFrame) -> np.ndarray:
    """Give each unit's weighted mean: the plain one, if it has no weight."""
    weight, n = totals["weight"].to_numpy(), totals["n"].to_numpy()
    sums = np.where(weight > 0, totals["weighted"], totals["plain"])
    return np.ascontiguousarray(sums / np.where(weight > 0, weight, n))


def within_squares(totals: pd.DataFrame, labels: np.ndarray) -> float:
    """Give the attributes' sum of squares within groups of the rows of `unit_totals`."""
    groups = totals[["sum", "count"]].groupby(labels).sum()
    explained = (groups["sum"] ** 2 / groups["count"].where(groups["count"] > 0)).sum().sum()
    return max(float(totals["squares"][0].sum() - explained), 0.0)
