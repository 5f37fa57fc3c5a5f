"""The arrangement of the neurons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geosom_gis.compiled.jit import inner_kernel
from geosom_gis.errors import GeoSOMError, check_choice, check_count

TOPOLOGIES = ("hexagonal", "rectangular")
NEIGHBORHOODS = ("gaussian", "bubble")
MOST_NEURONS = 250_000
SLACK = 1e-9


@dataclass(frozen=True)
class Lattice:
    """Neuron ``row * cols + col`` lies one unit from its neighbours; row 0 is at the bottom.

    On a hexagonal lattice the odd rows are shifted half a unit to the right. On a torus the
    opposite edges meet. *Tables* are indexed by a neuron's row parity and by the rows and columns
    to another, so they grow with the number of neurons, not with its square.
    """

    rows: int
    cols: int
    topology: str
    toroidal: bool = False

    def __len__(self) -> int:
        return self.rows * self.cols

    @property
    def row_height(self) -> float:
        """The distance between rows."""
        return np.sqrt(0.75) if self.topology == "hexagonal" else 1.0

    @cached_property
    def positions(self) -> np.ndarray:
        """The x and y of each neuron."""
        row, col = np.divmod(np.arange(len(self)), self.cols)
        return np.column_stack([col + self._shift(row), row * self.row_height])

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each two adjacent neurons, once."""
        one = np.arange(len(self))[:, None]
        row, col = one // self.cols + [0, 1, 1, 1], one % self.cols + [1, -1, 0, 1]
        other = row % self.rows * self.cols + col % self.cols
        pairs = np.column_stack([np.repeat(one, 4), other.ravel()])
        return np.unique(np.sort(pairs[self.adjacent(*pairs.T)], axis=1), axis=0)

    @cached_property
    def flat_pairs(self) -> np.ndarray:
        """The `pairs` that do not go round the torus."""
        return Lattice(self.rows, self.cols, self.topology).pairs

    @cached_property
    def offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Tables of the distance across, and of the number of rows, to another neuron."""
        parity, rows, cols = np.ogrid[:2, 1 - self.rows : self.rows, 1 - self.cols : self.cols]
        across, down = abs(cols + self._shift(parity + rows) - self._shift(parity)), abs(rows)
        if self.toroidal:
            across, down = (
                np.minimum(across, self.cols - across),
                np.minimum(down, self.rows - down),
            )
        return across, np.broadcast_to(down, across.shape)

    @cached_property
    def steps(self) -> np.ndarray:
        """The table of steps from neighbour to neighbour."""
        across, down = self.offsets
        return (
            np.maximum(down, across + down / 2) if self.topology == "hexagonal" else across + down
        )

    @cached_property
    def _squares(self) -> np.ndarray:
        across, down = self.offsets
        return across**2 + (down * self.row_height) ** 2

    def spans(self, table: np.ndarray) -> bool:
        """Tell whether a table, which falls with distance, is true for every two neurons."""
        corners = [0, self.cols - 1, min(2 * self.cols, len(self)) - 1, len(self) - 1]
        return all(self.between(table, one, np.arange(len(self))).all() for one in corners)

    def between(self, table: np.ndarray, one: np.ndarray | int, other: np.ndarray) -> np.ndarray:
        """Look pairs of neurons up in a table."""
        (row, col), (to_row, to_col) = np.divmod(one, self.cols), np.divmod(other, self.cols)
        return table[row % 2, self.rows - 1 + to_row - row, self.cols - 1 + to_col - col]

    def adjacent(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Mark the neurons that share a side."""
        return self.between(self.steps, one, other) == 1

    def influence(self, neighborhood: str, radius: float) -> np.ndarray:
        """Tabulate the neighbourhood."""
        if neighborhood == "bubble" or radius < SLACK:
            return (self._squares <= radius**2 + SLACK).astype(float)
        table = np.exp(self._squares / (-2 * radius**2))
        table[table < 1e-250] = 0  # subnormal numbers are slow
        return table

    def _shift(self, row: np.ndarray) -> np.ndarray:
        return row % 2 / 2 * (self.topology == "hexagonal")


def lattice_of(shape: object, topology: str, toroidal: bool = False) -> Lattice:
    """Check the options that describe a lattice."""
    check_choice("topology", topology, TOPOLOGIES)
    if not isinstance(shape, tuple | list | np.ndarray) or len(shape) != 2:
        raise GeoSOMError(f"shape must be (rows, cols), as in (1, 9) for a line; got {shape!r}.")
    rows, cols = (check_count("Each side of shape", side) for side in shape)
    if rows * cols > MOST_NEURONS:
        raise GeoSOMError(
            f"shape={shape!r} has {rows * cols:,} neurons; use at most {MOST_NEURONS:,}."
        )
    if toroidal not in (True, False):
        raise GeoSOMError(f"toroidal must be True or False; got {toroidal!r}.")
    if toroidal and topology == "hexagonal" and rows % 2 and rows > 1:
        raise GeoSOMError(f"A hexagonal torus needs an even number of rows; shape has {rows}.")
    return Lattice(rows, cols, topology, bool(toroidal))


@inner_kernel
def look_up(table: np.ndarray, neuron: int, out: np.ndarray) -> None:
    """Fill `out` with a table's value from `neuron` to every neuron."""
    rows, cols = (table.shape[1] + 1) // 2, (table.shape[2] + 1) // 2
    row, col = neuron // cols, neuron % cols
    for other_row in range(rows):
        source = table[row % 2, rows - 1 + other_row - row, cols - 1 - col :]
        target = out[other_row * cols :]
        for other_col in range(np.uintp(cols)):
            target[other_col] = source[other_col]
