"""Text from a file, in whatever encoding it was saved."""

from pathlib import Path

import charset_normalizer

from geosom_gis.errors import GeoSOMError


def read_text(path: Path, encoding: str | None = None) -> str:
    """Decode a file, by `encoding` if one is given."""
    try:
        raw = path.read_bytes()
        match = raw.decode(encoding) if encoding else charset_normalizer.from_bytes(raw).best()
    except OSError as error:
        raise GeoSOMError(f"Cannot read {path}: {error.strerror}. Check the name.") from error
    except (UnicodeError, LookupError) as error:
        raise GeoSOMError(f"Cannot read {path} as {encoding}: {error}.") from error
    if match is None:
        raise GeoSOMError(f"{path} is not text. Give a text file, or name its encoding.")
    return str(match).removeprefix("\ufeff")
