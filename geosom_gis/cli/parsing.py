"""The command's text as the library's options."""

import re
from typing import Any

import numpy as np
import pandas as pd

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.model.attributes import find_column
from geosom_gis.model.geosom import GeoSOM
from geosom_gis.model.labels import read_excluded

_MAP_OPTIONS = ("shape", "epochs", "topology", "neighborhood", "init")


def indexed(frame: Any, id_column: str | None) -> Any:
    """Make a column the index, so that options and messages name areas by it."""
    if id_column is None or id_column == frame.index.name:
        return frame
    find_column(frame, id_column)
    has_own = any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame)))
    return (frame.reset_index() if has_own else frame).set_index(id_column)


def library_options(given: dict[str, Any], frame: pd.DataFrame) -> dict[str, Any]:
    """Convert the options of any subcommand."""
    options = dict(given)
    options["columns"] = _items(given["columns"])
    if given["columns"] and not options["columns"]:
        raise GeoSOMError("--columns is empty. Name some columns, separated by commas.")
    options["scaling"] = None if given["scaling"].lower() == "none" else given["scaling"]
    for name in ("n_regions", "n_clusters"):
        if re.fullmatch(r"-?\d+", given.get(name, "")):
            options[name] = int(given[name])
    if "shape" in given:
        if sides := re.fullmatch(r"(\d+)\s*[x,]\s*(\d+)", given["shape"]):
            options["shape"] = int(sides[1]), int(sides[2])
        options["som"] = GeoSOM(**{name: options.pop(name) for name in _MAP_OPTIONS})
    for name in ("min_total", "max_total", "balance"):
        if given.get(name):
            options[name] = _amounts("--" + name.replace("_", "-"), given[name])
    if given["exclude"]:
        options["exclude"] = np.any([_excluded(frame, one) for one in given["exclude"]], axis=0)
    if given["links"]:
        options["links"] = [_like(frame.index, _items([pair])) for pair in given["links"]]
    if given.get("fixed"):
        options["fixed"] = _fixed(frame, given["fixed"], given["start"])
    return options


def _items(texts: list[str] | None) -> list[str]:
    return [item.strip() for item in ",".join(texts or []).split(",") if item.strip()]


def _pairs(option: str, texts: list[str], form: str) -> dict[str, str]:
    """Split ``a=1`` and ``a=1,b=2``. A comma with no equals sign after it is part of a value."""
    pairs: dict[str, str] = {}
    for text in texts:
        for item in re.split(r",(?=[^,]*=)", text) if text.count("=") > 1 else [text]:
            name, _, value = (part.strip() for part in item.rpartition("="))
            if not name or not value:
                raise GeoSOMError(f"{option} takes {form}; got {text!r}.")
            if pairs.setdefault(name, value) != value:
                raise GeoSOMError(f"{option} names {name!r} twice. Give it one value.")
    return pairs


def _amounts(option: str, texts: list[str]) -> dict[str, float]:
    amounts = {}
    for name, text in _pairs(option, texts, "COLUMN=NUMBER").items():
        is_share = option == "--balance" and text.endswith("%")
        try:
            amounts[name] = float(text[:-1]) / 100 if is_share else float(text)
        except ValueError as error:
            raise GeoSOMError(
                f"{option} needs a plain number for {name!r}, as in 20000 or 0.02; got {text!r}."
            ) from error
    return amounts


def _like(values: Any, texts: list[str]) -> list[Any]:
    """Give the values that are written as `texts`; other texts stay as they are."""
    known = {str(value): value for value in values.dropna().unique().tolist()}
    known = {text.removesuffix(".0"): value for text, value in known.items()} | known
    return [known.get(text, text) for text in texts]


def _excluded(frame: pd.DataFrame, text: str) -> np.ndarray:
    if text in frame.columns:
        return read_excluded(frame, text)
    name, equals, wanted = text.partition("=")
    values = find_column(frame, name.strip()) if equals else frame.index
    chosen = _like(values, _items([wanted if equals else text]))
    if absent := [one for one in chosen if not (values == one).any()]:
        where = f"in column {name!r}" if equals else "among the columns or the ids (see --id)"
        raise GeoSOMError(f"--exclude names {listing(absent)}, which is not {where}.")
    return np.asarray(values.isin(chosen))


def _fixed(frame: pd.DataFrame, texts: list[str], start: str | None) -> dict[Any, Any]:
    pairs = _pairs("--fixed", texts, "ID=REGION")
    regions: list[Any] = list(pairs.values())
    if start is not None:
        regions = _like(find_column(frame, start), regions)
    elif all(re.fullmatch(r"0|[1-9]\d*", region) for region in regions):
        regions = list(map(int, regions))
    return dict(zip(_like(frame.index, list(pairs)), regions, strict=True))
