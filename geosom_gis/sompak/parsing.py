"""The grammar that ``.dat``, ``.cod`` and ``.vis`` files share."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from geosom_gis.errors import GeoSOMError, counted
from geosom_gis.files.text import read_text
from geosom_gis.sompak.data import LARGEST, Data

_HEADER = re.compile(
    r"([1-9]\d{0,8})(?: (hexa|rect|data|lvq)(?: (\d{1,9}) (\d{1,9})(?: (bubble|gaussian))?)?)?"
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_FIXED = re.compile(r"fixed=(\d{1,9}),(\d{1,9})")


class Header(NamedTuple):
    """The first line's words; those after `width` may be None."""

    line: int
    width: int
    topology: str | None
    shape: tuple[int, int] | None
    neighborhood: str | None
    names: list[str] | None = None  # from a comment that `write_cod` adds


def parse(path: Path, missing: str, encoding: str | None) -> tuple[Header, Data, list[int]]:
    """Give the header, the rows, and each row's line number."""
    text = read_text(path, encoding).rstrip("\x1a")  # DOS's end of file
    lines = [
        (number, words)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if (words := line.split()) and not words[0].startswith("#")
    ]
    if not lines:
        raise GeoSOMError(f"{path} is empty. Its first line must give the number of components.")
    header, rows = _header(path, *lines[0]), lines[1:]
    if named := re.search(r"^#columns\t([^\r\n]*)", text, re.MULTILINE):
        names = named[1].split("\t")
        header = header._replace(
            names=names if len(set(names)) == len(names) == header.width else None
        )
    if not rows:
        raise GeoSOMError(f"{path} has no rows after its header on line {header.line}.")
    values, labels = [], []
    weights, fixed = np.zeros(len(rows)), np.full((len(rows), 2), -1)
    for at, (number, words) in enumerate(rows):
        try:
            values.append(_values(words, header.width, missing))
            own, weights[at], fixed[at] = _extras(words[header.width :])
        except ValueError as error:
            raise GeoSOMError(f"{path}, line {number}: {error}.") from error
        labels.append(own)
    return header, Data(np.array(values), labels, weights, fixed), [number for number, _ in rows]


def _header(path: Path, number: int, words: list[str]) -> Header:
    match = _HEADER.fullmatch(" ".join(words).lower())
    if match is None:
        raise GeoSOMError(
            f"{path}, line {number}: expected a header such as '5' or '5 hexa 12 8 bubble', which "
            f"starts with the number of components; found {' '.join(words)[:60]!r}."
        )
    width, topology, cols, rows, neighborhood = match.groups()
    return Header(
        number, int(width), topology, (int(rows), int(cols)) if rows else None, neighborhood
    )


def _values(words: list[str], width: int, missing: str) -> list[float]:
    if len(words) < width:
        raise ValueError(
            f"the header says {width} components, and it has {counted(len(words), 'word')}"
        )
    values = []
    for word in words[:width]:
        if word != missing and not _NUMBER.fullmatch(word):
            raise ValueError(f"expected a number such as 1.5, or {missing!r}; found {word[:40]!r}")
        values.append(np.nan if word == missing else float(word))
        if abs(values[-1]) > LARGEST:
            raise ValueError(f"{word[:40]} is too large; rescale values to under {LARGEST:g}")
    return values


def _extras(words: list[str]) -> tuple[tuple[str, ...], float, tuple[int, int]]:
    labels, weight, fixed = [], 0.0, (-1, -1)
    for word in words:
        if word.startswith("weight="):
            if not _NUMBER.fullmatch(word[7:]) or not 0 <= float(word[7:]) <= LARGEST:
                raise ValueError(
                    f"expected a weight from 0 up, as in weight=2; found {word[:40]!r}"
                )
            weight = float(word[7:])
        elif word.startswith("fixed="):
            if not (match := _FIXED.fullmatch(word)):
                raise ValueError(
                    f"expected a column and a row, as in fixed=2,5; found {word[:40]!r}"
                )
            fixed = int(match[1]), int(match[2])
        else:
            labels.append(word)
    return tuple(labels), weight, fixed
