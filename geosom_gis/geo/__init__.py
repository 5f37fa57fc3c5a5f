"""Geometry: the working CRS, centroids, neighbours and dissolving."""
