"""`python -m geosom_gis` is the `geosom-gis` command."""

from geosom_gis.cli.commands import app

if __name__ == "__main__":
    app(prog_name="geosom-gis")
