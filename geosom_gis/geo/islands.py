"""Links that join detached pieces across their shortest gaps."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

_SCOUT = 32  # one point in this many is tried first, to rule out most of the others


def shortest_links(points: np.ndarray, piece: np.ndarray) -> np.ndarray:
    """Give the pairs of points that join all pieces over the least total gap.

    `points` lie on the areas' outlines, and `piece` numbers each point's piece from 0. This is
    Boruvka's method: every piece but the largest reaches for its nearest other.
    """
    # SciPy's tree keeps no tight boxes, and is ten times slower across an ocean.
    from sklearn.neighbors import KDTree

    joined = DisjointSet(range(piece.max() + 1))
    largest = np.bincount(piece).argmax()
    on_largest = piece == largest
    rest, main = np.flatnonzero(~on_largest), np.flatnonzero(on_largest)
    main_tree = KDTree(points[main])
    links = []
    while joined.n_subsets > 1:
        root = np.array([joined[one] for one in range(len(joined))])[piece]
        group = np.unique(root, return_inverse=True)[1]
        seeking = rest[root[rest] != joined[largest]]
        gaps = _Gaps(points, group)
        gaps.shorten(seeking, main, main_tree)
        # Two groups differ in some bit of their numbers, so a few trees cover all pairs of groups.
        for bit in range(int(group.max()).bit_length()):
            is_set = (group >> bit) & 1 == 1
            for side in (is_set, ~is_set):
                asking, among = seeking[side[seeking]], rest[~side[rest]]
                if len(asking) and len(among):
                    gaps.shorten(asking, among, KDTree(points[among]))
        for pair in gaps.shortest_first():
            if joined.merge(*piece[pair]):
                links.append(pair)
    return np.array(links, dtype=np.int64).reshape(-1, 2)


class _Gaps:
    """The shortest gap found so far from each group of points."""

    def __init__(self, points: np.ndarray, group: np.ndarray) -> None:
        self.points, self.group = points, group
        self.length = np.full(group.max() + 1, np.inf)
        self.ends = np.zeros((len(self.length), 2), np.int64)

    def shorten(self, asking: np.ndarray, among: np.ndarray, tree: Any) -> None:
        scout = np.arange(len(asking)) // _SCOUT
        scouts = asking[::_SCOUT]
        distance = self._try(scouts, among, tree)
        detour = np.linalg.norm(self.points[asking] - self.points[scouts[scout]], axis=1)
        hopeful = asking[distance[scout] - detour < self.length[self.group[asking]]]
        if len(hopeful):
            self._try(hopeful, among, tree)

    def shortest_first(self) -> np.ndarray:
        return self.ends[np.argsort(self.length, kind="stable")[: np.isfinite(self.length).sum()]]

    def _try(self, asking: np.ndarray, among: np.ndarray, tree: Any) -> np.ndarray:
        distance, found = (column[:, 0] for column in tree.query(self.points[asking]))
        order = np.argsort(distance, kind="stable")
        groups, first = np.unique(self.group[asking[order]], return_index=True)
        shorter = distance[order[first]] < self.length[groups]
        groups, best = groups[shorter], order[first[shorter]]
        self.length[groups] = distance[best]
        self.ends[groups] = np.column_stack([asking[best], among[found[best]]])
        return distance
