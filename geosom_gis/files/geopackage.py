"""Adding layers to a GeoPackage without putting its other layers at risk."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.staging import staged

_PATIENCE = 1.0  # seconds to wait for another program's lock


def check_layers(path: Path, layers: Iterable[str], overwrite: bool) -> None:
    """Refuse an existing file that is locked or damaged, or that has these layers already."""
    with _opened(path) as database:
        present = [name for (name,) in database.execute("SELECT table_name FROM gpkg_contents")]
    clashing = [name for name in present if name.casefold() in layers]
    if clashing and not overwrite:
        raise GeoSOMError(
            f"{path} already has {listing(clashing)}. Choose another file, or pass overwrite=True "
            "(--overwrite), which replaces only those layers."
        )


@contextmanager
def edited_copy(path: Path) -> Iterator[Path]:
    """Give a copy of a GeoPackage to change, which takes the original's place on success."""
    with _opened(path) as original, staged(path) as copy:
        is_shared = original.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
        original.execute("BEGIN IMMEDIATE")  # no one else writes while the copy is changed
        with _opened(path) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target, progress=_refuse_to_wait)
        yield copy
        original.execute("ROLLBACK")
        if is_shared:
            # QGIS may have it open with a write-ahead log, which would corrupt a swapped-in file.
            with closing(sqlite3.connect(copy)) as source:
                source.backup(original, progress=_refuse_to_wait)
            copy.unlink()
        original.close()


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, _PATIENCE, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise GeoSOMError(
            f"Cannot add to the GeoPackage {path}: {error}. It was left as it is. Close any "
            "program that is editing it, or choose another name."
        ) from error


def _refuse_to_wait(status: int, _remaining: int, _total: int) -> None:
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")
