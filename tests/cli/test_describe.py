import geopandas as gpd
import numpy as np
import pytest
import typer
from shapely import box
from typer.testing import CliRunner

from geosom_gis.cli import describe


@pytest.mark.parametrize(("command", "text"), [(describe.profile, "'=1"), (describe.lisa, "spot")])
def test_a_table_and_a_picture_are_made(command, text, tmp_path):
    x, y = np.divmod(np.arange(144), 12)
    data = {"a": x + y, "zone": np.where(x < 6, "=1", "b")}
    gpd.GeoDataFrame(data, geometry=box(x, y, x + 1, y + 1), crs=3857).to_file(tmp_path / "a.gpkg")
    app = typer.Typer()
    app.command()(command)
    options = ["-c", "a", "--labels", "zone", "--plot", str(tmp_path / "a.png")]
    run = CliRunner().invoke(app, [str(tmp_path / "a.gpkg"), *options], catch_exceptions=False)
    assert text in run.output
    assert (tmp_path / "a.png").exists()
