"""The `geosom-gis` command."""
