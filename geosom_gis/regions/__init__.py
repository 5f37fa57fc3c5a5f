"""The optimizer of connected regions, on arrays and a sparse graph."""
