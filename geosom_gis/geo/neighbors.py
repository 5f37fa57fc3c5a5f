"""The neighbour graph of the areas."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from geosom_gis.errors import GeoSOMError, check_choice, counted, listing
from geosom_gis.geo.geography import Geography
from geosom_gis.geo.islands import shortest_links
from geosom_gis.geo.voronoi import voronoi_pairs


class Neighbors(NamedTuple):
    """A symmetric 0/1 matrix over the areas, and the pairs in it that join detached pieces."""

    graph: sparse.csr_array
    links: np.ndarray
    notices: list[str]


def find_neighbors(geography: Geography, neighbors: Any, islands: str) -> Neighbors:
    """Apply the `neighbors` and `islands` options."""
    check_choice("islands", islands, ["link", "separate", "raise"])
    pairs = _pairs(geography, neighbors)
    graph = graph_of(pairs, len(geography))
    n_pieces, piece = connected_components(graph, directed=False)
    if n_pieces == 1 or islands == "separate":
        return Neighbors(graph, pairs[:0], [])
    if islands == "raise":
        raise GeoSOMError(
            f"The areas form {n_pieces:,} detached pieces; "
            f"outside the largest: {geography.named(piece != np.bincount(piece).argmax())}. "
            'Pass islands="link" to join them, or islands="separate" to keep them apart.'
        )
    links = shortest_links(*geography.shore(), piece)
    named = zip(*(geography.ids(end).tolist() for end in links.T), strict=True)
    notice = (
        f"Linked {counted(len(links), 'detached piece')} to the nearest area: {listing(named)}."
    )
    if geography.borders is not None and len(links) > len(geography) / 4:
        width = geography.borders.tolerance
        notice += f" Areas more than {width:.2g} (in the CRS's unit) apart count as detached."
    return Neighbors(graph_of(np.vstack([pairs, links]), len(geography)), links, [notice])


def graph_of(pairs: np.ndarray, n_areas: int) -> sparse.csr_array:
    """Build the matrix from pairs in either order, with repeats and self-pairs allowed."""
    one, other = pairs[pairs[:, 0] != pairs[:, 1]].T.astype(np.int32)
    ends = np.append(one, other), np.append(other, one)
    graph = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(n_areas, n_areas))
    graph.data[:] = 1
    return graph


def as_libpysal(geography: Geography, graph: sparse.csr_array) -> Any:
    """Give the graph on the input's rows: by index value, or by position if those cannot be ids."""
    from libpysal.graph import Graph

    index = geography.index
    by_row = graph_of(geography.rows[np.transpose(graph.nonzero())], len(index))
    usable = index.is_unique and not isinstance(index, pd.MultiIndex) and not index.hasnans
    return Graph.from_sparse(by_row, ids=index if usable else None)


def _pairs(geography: Geography, neighbors: Any) -> np.ndarray:
    if hasattr(neighbors, "sparse"):
        return _given_pairs(geography, neighbors)
    check_choice("neighbors, unless a libpysal Graph or W,", neighbors, ["rook", "queen"])
    if geography.borders is None:
        return voronoi_pairs(geography.places(), queen=neighbors == "queen")
    return geography.borders.queen() if neighbors == "queen" else geography.borders.rook()


def areas_at(geography: Geography, ids: Any, option: str) -> np.ndarray:
    """Find areas by index value; a row without a geometry gives -1."""
    if not geography.index.is_unique:
        raise GeoSOMError(
            f"{option} is matched to the rows by index, and the index repeats. "
            "Give each row its own value, as gdf.reset_index() does."
        )
    rows = geography.index.get_indexer(ids)
    if (rows < 0).any():
        unknown = [one for one, row in zip(ids, rows, strict=True) if row < 0]
        raise GeoSOMError(
            f"{option} names areas that are not in the index: {listing(unknown)}. "
            "Use the frame's index values."
        )
    return geography.restore(np.arange(len(geography)), -1)[rows]


def _given_pairs(geography: Geography, given: Any) -> np.ndarray:
    ids = given.unique_ids.tolist() if hasattr(given, "unique_ids") else list(given.id_order)
    areas = areas_at(geography, ids, "neighbors")
    absent = ~np.isin(np.arange(len(geography)), areas)
    if absent.any():
        raise GeoSOMError(
            f"neighbors lacks {geography.named(absent)}. Build it from the same frame and index."
        )
    pairs = areas[np.transpose(given.sparse.nonzero())]
    return pairs[(pairs >= 0).all(axis=1)]
