"""Column names that collide with none of the user's."""

from collections.abc import Hashable, Iterable
from itertools import count


def free_name(wanted: str, taken: Iterable[Hashable], most_bytes: int | None = None) -> str:
    """Give `wanted`, cut to size and numbered if need be. File formats ignore letter case.

    >>> free_name("region", ["Region", "region_1"])
    'region_2'
    >>> free_name("income_median_2020", ["income_med"], most_bytes=10)
    'income_m_1'
    """
    folded = {str(name).casefold() for name in taken}
    for number in count():
        ending = f"_{number}" if number else ""
        room = None if most_bytes is None else most_bytes - len(ending)
        name = wanted.encode()[:room].decode(errors="ignore") + ending
        if name.casefold() not in folded:
            break
    return name
