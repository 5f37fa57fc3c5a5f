"""The package's error and warning, and the checks and wording that its messages share."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any


class GeoSOMError(ValueError):
    """Input or options that cannot be used. The message names the cause and the fix."""


class GeoSOMWarning(UserWarning):
    """Something was changed on the way that the result itself cannot tell you."""


def check_choice(name: str, value: Any, choices: Collection[str | None]) -> None:
    """Refuse an option that is not one of `choices`."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise GeoSOMError(f"{name} must be one of {listing(choices)}; got {value!r}.")


def check_rows(table: Any) -> None:
    """Refuse a table without rows."""
    if len(table) == 0:
        raise GeoSOMError("The data has no rows. Check the file, or the filter that made it.")


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Refuse an option that is not a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise GeoSOMError(f"{name} must be a whole number from {least} up; got {value!r}.")
    return int(value)


def check_amount(name: str, value: Any) -> float:
    """Refuse an option that is not a finite number from 0 up."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise GeoSOMError(f"{name} must be a finite number from 0 up; got {value!r}.")
    return float(value)


def listing(items: Iterable[Any], most: int = 8) -> str:
    """Quote the first few items and count the rest.

    >>> listing(["a", "b", 3], most=2)
    "'a', 'b' and 1 more"
    """
    items = list(items)
    shown = ", ".join(repr(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def figure(number: float) -> str:
    """Write an amount with the digits that matter.

    >>> figure(1040.0), figure(3236.6666), figure(0.000125)
    ('1,040', '3,236.667', '0.000125')
    """
    return f"{number:,.7g}" if number < 1e6 else f"{number:,.2f}".removesuffix(".00")


def counted(number: int, noun: str) -> str:
    """Put a number before a regular noun.

    >>> counted(1, "area"), counted(1200, "area")
    ('1 area', '1,200 areas')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
