"""The arrangement of the neurons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

TOPOLOGIES = ("hexagonal", "rectangular")
NEIGHBORHOODS = ("gaussian", "bubble")
_SLACK = 1e-9


@dataclass(frozen=True)
class Lattice:
    """Neuron ``row * cols + col`` lies one unit from its neighbours; row 0 is at the bottom.

    On a hexagonal lattice the odd rows are shifted half a unit to the right.
    """

    rows: int
    cols: int
    topology: str

    def __len__(self) -> int:
        return self.rows * self.cols

    @cached_property
    def positions(self) -> np.ndarray:
        """The x and y of each neuron."""
        return np.column_stack(self._place(*np.divmod(np.arange(len(self)), self.cols)))

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each two adjacent neurons, once."""
        one = np.repeat(np.arange(len(self)), 4)
        other = one + np.tile([1, self.cols - 1, self.cols, self.cols + 1], len(self))
        pairs = np.unique(np.column_stack([one, other])[other < len(self)], axis=0)
        return pairs[self.adjacent(*pairs.T)]

    def adjacent(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Mark the neurons that share a side."""
        distance = np.linalg.norm(self.positions[one] - self.positions[other], axis=1)
        return np.abs(distance - 1) < _SLACK

    def influence(self, neighborhood: str, radius: float) -> np.ndarray:
        """Tabulate the neighbourhood by a neuron's row parity and the rows and columns to another.

        The table grows with the number of neurons, not with its square.
        """
        parity, rows, cols = np.ogrid[:2, 1 - self.rows : self.rows, 1 - self.cols : self.cols]
        (x0, y0), (x1, y1) = self._place(parity, 0 * cols), self._place(parity + rows, cols)
        squared = (x1 - x0) ** 2 + (y1 - y0) ** 2
        if neighborhood == "bubble" or radius == 0:
            return (squared <= radius**2 + _SLACK).astype(float)
        table = np.exp(-squared / (2 * radius**2))
        table[table < 1e-250] = 0  # subnormal numbers are slow
        return table

    def _place(self, row: np.ndarray, col: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.topology == "hexagonal":
            return col + row % 2 / 2, row * np.sqrt(0.75)
        return col + 0.0 * row, row + 0.0
