"""Tables from delimited text."""

import csv
import re
from io import StringIO
from pathlib import Path

import pandas as pd

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.text import read_text

_BLANKS = ["", "x", "na", "n/a", "nan", "null", "#n/a"]


def read_table(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Read a CSV file as text, indexed by line number. Unnamed columns are left out."""
    text = read_text(path, encoding)
    declared = re.match(r"sep=([,;\t|])\r?\n", text)  # Excel's hint
    skipped = text[declared.end() :] if declared else text
    first = re.sub(r'"[^"]*"', "", skipped.lstrip()).partition("\n")[0]
    separator = declared[1] if declared else next((one for one in "\t;,|" if one in first), ",")
    reader = csv.reader(
        StringIO(skipped, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        rows = {reader.line_num + bool(declared): [cell.strip() for cell in row] for row in reader}
    except csv.Error as error:
        raise GeoSOMError(f"{path}, line {reader.line_num}: {error}. Check its quotes.") from error
    filled = [line for line, row in rows.items() if any(row)] or [0]
    # A row of empty cells between others is a row of blanks; an empty line is nothing.
    rows = {
        line: row
        for line, row in rows.items()
        if filled[0] <= line <= filled[-1] and (len(row) > 1 or any(row))
    }
    if len(rows) < 2:
        raise GeoSOMError(f"{path} has no rows under a header. Check the file.")
    header = rows.pop(min(rows))
    for line, row in rows.items():
        if len(row) != len(header):
            raise GeoSOMError(
                f"{path}, line {line}: {len(row)} cells, under a header of {len(header)} "
                f"({listing(header, 4)}). The first line must name every column."
            )
    numbers = pd.to_numeric(pd.Series(header).str.replace(",", "."), errors="coerce")
    if (numbers.notna() & ~numbers.isin(range(1800, 2200))).mean() >= 0.5:  # years can be names
        raise GeoSOMError(f"{path} starts with numbers. Add a first line that names the columns.")
    table = pd.DataFrame(rows.values(), list(rows), header, dtype=str)
    table = table.loc[:, table.columns != ""]  # row numbers, as pandas and R write them
    has_commas = table.apply(lambda column: column.str.fullmatch(r"[-+]?\d*,\d+")).any(axis=None)
    table.attrs["decimal"] = "," if separator == ";" and has_commas else "."
    return table


def numbers_in(column: pd.Series, path: Path) -> pd.Series:
    """Convert a column from `read_table`. Files with semicolons may have decimal commas."""
    text = column.mask(column.str.lower().isin(_BLANKS))
    if column.attrs["decimal"] == ",":  # a point is then ambiguous, and stays unread
        text = text.str.replace(".", "?").str.replace(",", ".")
    numbers = pd.to_numeric(text, errors="coerce")
    if (unread := text.notna() & numbers.isna()).any():
        raise GeoSOMError(
            f"{path}, line {unread.idxmax()}: column {column.name!r} holds "
            f"{column[unread.idxmax()][:40]!r}, which is not a plain number. Correct it, name the "
            "column with --label, or choose others with --columns."
        )
    return numbers.astype(float)
