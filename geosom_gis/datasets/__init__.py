"""Data to try things on: one real census file, and seeded generators."""

from geosom_gis.datasets.census import georgia
from geosom_gis.datasets.synthetic import four_corners, planted, squareville

__all__ = ["four_corners", "georgia", "planted", "squareville"]
