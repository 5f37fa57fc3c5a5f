"""Progress bars on long work."""

import sys
from typing import Any

_PATIENCE = 1.0  # seconds of work before a bar appears by itself


def bar(description: str, total: int, progress: bool | None) -> Any:
    """Open a tqdm bar on stderr. With None it shows on long work in a terminal or notebook."""
    from tqdm import tqdm

    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(
        desc=description,
        total=total,
        disable=not (watched if progress is None else progress),
        delay=0 if progress else _PATIENCE,
        leave=False,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
    )
