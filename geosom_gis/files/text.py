"""Text from a file, in whatever encoding it was saved."""

from pathlib import Path

import chardet

from geosom_gis.errors import GeoSOMError


def read_text(path: Path, encoding: str | None = None) -> str:
    """Decode a file, by `encoding` if one is given."""
    try:
        raw = path.read_bytes()
        encoding = encoding or chardet.detect(raw, max_bytes=len(raw) + 1)["encoding"]
        if encoding is None:
            raise GeoSOMError(f"{path} is not text. Give a text file, or name its encoding.")
        return raw.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise GeoSOMError(f"Cannot read {path}: {error.strerror}. Check the name.") from error
    except (UnicodeError, LookupError) as error:
        raise GeoSOMError(
            f"Cannot read {path} as {encoding}: {error}. Name its encoding."
        ) from error
