"""Lattices and the kernels that train a map, on plain arrays."""
