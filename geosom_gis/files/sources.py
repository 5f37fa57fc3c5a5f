"""From a path to its table, whatever the format and however it is packed."""

from pathlib import Path

from geosom_gis.errors import GeoSOMError, listing
from geosom_gis.files.archives import members, unpacked
from geosom_gis.files.folders import partitions_in
from geosom_gis.files.tables import TABLES, Table, read_table
from geosom_gis.files.vectors import VECTORS, layers_of, read_vector


def read_source(path: Path, part: str | None, encoding: str | None, spatial: bool) -> Table:
    """Read a file, a folder or a zip file. `part` names a layer, a sheet or a member.

    Where there is a choice, `spatial` prefers layers with geometry, and otherwise tables. The
    frame's ``attrs["source"]`` lists the files, so that no export replaces it.
    """
    found = _read(path, part, encoding, spatial)
    if files := [path] if path.is_file() else partitions_in(path):
        found.frame.attrs["source"] = [str(file.resolve()) for file in files]
    return found


def _read(path: Path, part: str | None, encoding: str | None, spatial: bool) -> Table:
    suffix = path.suffix.lower()
    if not path.exists():
        raise GeoSOMError(f"There is no file {path}. Check the name and the folder.")
    if path.is_dir() and suffix not in VECTORS and (part or not partitions_in(path)):
        return _read_member(path, part, encoding, spatial)
    if suffix == ".zip":
        with unpacked(path) as folder:
            is_whole = folder.suffix.lower() == ".gdb" and (folder / "gdb").exists()
            read = read_vector if is_whole else _read_member
            found = read(folder, part, encoding, spatial)
        return found._replace(notices=[x.replace(str(folder), str(path)) for x in found.notices])
    if path.is_file() and path.stat().st_size == 0:
        raise GeoSOMError(f"{path} is empty. Save or download it again.")
    if suffix in TABLES:
        return read_table(path, part, encoding)
    return read_vector(path, part, encoding, spatial)


def _read_member(folder: Path, part: str | None, encoding: str | None, spatial: bool) -> Table:
    vectors, tables = members(folder, VECTORS), members(folder, TABLES)
    # Notes come as .txt and .json; and data.census.gov sends three files, one with the data.
    vectors = [path for path in vectors if path.suffix.lower() != ".json"] or vectors
    tables = [path for path in tables if path.suffix.lower() != ".txt"] or tables
    tables = [path for path in tables if not path.stem.endswith("-Column-Metadata")]
    paths = (vectors or tables) if spatial else (tables or vectors)
    if not paths:
        raise GeoSOMError(f"{folder} holds no boundaries or tables. Check its content.")
    choices = [(path, layer) for path in paths for layer in layers_of(path)]
    names = [_names(path.relative_to(folder), layer) for path, layer in choices]
    chosen = [one for one, own in zip(choices, names, strict=True) if part is None or part in own]
    if len(chosen) == 1:
        return read_source(*chosen[0], encoding, spatial)
    if len(paths) == 1:  # the choice lies within that file
        return read_source(paths[0], part, encoding, spatial)
    is_short = len({own[0] for own in names}) == len(names)
    shown = listing([own[0] if is_short else own[-1] for own in names], 20)
    option = "layer= (--layer)" if spatial else "sheet= (--sheet)"
    hint = " If they are parts of one table, end the folder's name in .parquet."
    hint *= all(path.suffix == ".parquet" for path in paths)
    raise GeoSOMError(f"{folder} has the layers {shown}. Choose one with {option}.{hint}")


def _names(member: Path, layer: str | None) -> list[str]:
    """List what a layer may be called, from the shortest name to the fullest."""
    if layer is None:
        return [member.stem, member.name, member.as_posix()]
    return [layer, f"{member.as_posix()}/{layer}"]
