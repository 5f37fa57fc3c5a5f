"""Anyone's labels as codes."""

from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.model.attributes import find_column


def read_labels(frame: pd.DataFrame, labels: Any, rows: np.ndarray) -> tuple[np.ndarray, pd.Index]:
    """Give a code for each of `rows`, -1 for a null label, and the codes' sorted values."""
    if not pd.api.types.is_list_like(labels):
        labels = find_column(frame, labels)
    elif isinstance(labels, pd.Series | dict):
        labels = _aligned(pd.Series(labels), frame.index)
    elif np.shape(labels) != (len(frame),):
        raise GeoSOMError(
            f"labels has shape {np.shape(labels)}, and the data has {len(frame):,} rows. "
            "Give one label per row."
        )
    try:
        codes, values = pd.factorize(pd.Series(labels).iloc[rows], sort=True)
    except TypeError as error:
        raise GeoSOMError(
            f"Labels must be single values, such as numbers or text: {error}."
        ) from error
    if len(values) == 0:
        raise GeoSOMError("Every label is null. Give at least one area a label.")
    return codes, values


def _aligned(labels: pd.Series, index: pd.Index) -> pd.Series:
    if labels.index.equals(index):
        return labels
    absent = index[~index.isin(labels.index)].tolist()
    if absent or not labels.index.is_unique:
        fault = f"lacks {listing(absent)}" if absent else "repeats"
        raise GeoSOMError(
            f"labels is matched to the rows by index, and its index {fault}. "
            "To match by position, pass labels.to_numpy()."
        )
    return labels.reindex(index)
