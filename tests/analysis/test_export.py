import sqlite3
import subprocess
import sys
from contextlib import closing
from xml.etree import ElementTree

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from layouts import frame, grid, squares
from matplotlib.colors import to_hex

import geosom_gis as gg
from geosom_gis.files.writing import check_output, write_table

SUFFIXES = [".gpkg", ".shp", ".geojson", ".parquet", ".csv", ".xlsx"]
pytestmark = pytest.mark.filterwarnings("ignore::geosom_gis.GeoSOMWarning")


def halves(gdf):
    return gg.evaluate(gdf, ["a"], np.arange(len(gdf)) * 2 // len(gdf))


def as_read(path, layer=None):
    """Give a frame that says where it came from."""
    gdf = grid(2, 2)
    gdf.attrs = {"source": [str(path)], "layer": layer}
    return gdf


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def fills(style):
    """Give a QGIS style's field, and the colour of each value."""
    renderer = ElementTree.fromstring(style).find("renderer-v2")
    colors = {
        symbol.get("name"): symbol.find(".//Option[@name='color']").get("value").split(",")
        for symbol in renderer.iter("symbol")
    }
    return renderer.get("attr"), {
        one.get("value"): to_hex(np.array(colors[one.get("symbol")], float) / 255)
        for one in renderer.iter("category")
    }


def all_text(folder):
    """Give the files' bytes, with what the compressed ones hold."""
    unpack = {
        ".parquet": lambda file: pd.read_parquet(file).to_csv(),
        ".xlsx": lambda file: "".join(
            sheet.to_csv() for sheet in pd.read_excel(file, None, engine="openpyxl").values()
        ),
    }
    raw = lambda file: file.read_bytes().decode("latin-1")  # noqa: E731
    return "".join(unpack.get(file.suffix, raw)(file) for file in folder.iterdir())


def test_the_styles_have_the_colours_of_the_plot(tmp_path):
    result = gg.regionalize(grid(10, 10, Region=1), ["a"], n_regions=25, effort="quick")
    drawn = result.plot().findobj(lambda artist: artist.get_gid() == "areas")[0].get_facecolors()
    expected = {str(label): to_hex(color) for label, color in enumerate(drawn)}
    result.to_file(tmp_path / "out.shp")
    (path,) = result.to_file(tmp_path / "out.gpkg")
    styles = dict(query(path, "SELECT f_table_name, styleQML FROM layer_styles WHERE useAsDefault"))
    assert list(styles) == ["areas", "regions"]
    beside = [(tmp_path / name).read_text() for name in ("out.qml", "out_regions.qml")]
    for field, colors in map(fills, [*styles.values(), *beside]):
        assert field == "region_1"
        assert colors.pop("") not in expected.values()
        assert colors == expected


def test_other_styles_stay_and_ours_are_replaced(tmp_path):
    (path,) = halves(grid(2, 2)).to_file(tmp_path / "out.gpkg")
    query(path, "UPDATE layer_styles SET styleName = 'mine' WHERE f_table_name = 'areas'")
    gg.evaluate(grid(1, 3), ["a"], ["x", "<y>", 'z"']).to_file(path, overwrite=True)
    rows = query(path, "SELECT f_table_name, styleName, useAsDefault, styleQML FROM layer_styles")
    assert [row[:3] for row in rows] == [
        ("areas", "mine", 0),
        ("areas", "geosom_gis", 1),
        ("regions", "geosom_gis", 1),
    ]
    assert set(fills(rows[1][3])[1]) == {"x", "<y>", 'z"', ""}


def test_an_export_opens_no_window_library(tmp_path):
    script = (
        "import sys, geosom_gis as gg; counties = gg.datasets.georgia();"
        "gg.evaluate(counties, ['PctPov'], counties.index % 2).to_file(sys.argv[1]);"
        "sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "out.gpkg"], check=True)


def test_a_workbook_has_a_sheet_for_each_table(tmp_path, georgia_regions):
    (path,) = georgia_regions.to_file(tmp_path / "out.xlsx")
    sheets = pd.read_excel(path, None, engine="openpyxl")
    assert list(sheets) == ["areas", "regions", "diagnostics"]
    assert sheets["areas"].region.tolist() == georgia_regions.labels.tolist()
    assert "geometry" not in sheets["regions"]


def test_a_profiles_long_names_are_looked_up_and_the_change_recorded(tmp_path):
    gdf = grid(2, 2, income_median_2010=[1, 2, 3, 4], income_median_2020=[5, 6, 7, 9])
    result = gg.evaluate(gdf, list(gdf.filter(like="income")), [0, 0, 1, 1])
    result.to_file(tmp_path / "out.shp", profile=result.profile())
    lookup = gpd.read_file(tmp_path / "out_columns.dbf").query("layer == 'regions'")
    names = dict(zip(lookup.short, lookup.original, strict=True))
    regions = gpd.read_file(tmp_path / "out_regions.shp").rename(columns=names)
    assert regions.income_median_2020.tolist() == [5.5, 8]
    assert "shortened" in " ".join(gpd.read_file(tmp_path / "out_diagnostics.dbf").note.dropna())


class TestRegionsAlone:
    @pytest.fixture(scope="class")
    @staticmethod
    def result():
        cells = [*squares(3, 3), *squares(1, 1, origin=(501_000, 5e6)), None, squares(1, 1)[0]]
        cells[1] = shapely.force_3d(cells[1])
        ids = [f"secret{at}" + ["", "'s (a): b c", '")'][at % 3] for at in range(12)]
        gdf = frame(cells, name="secret", people=[np.nan, *range(11)]).set_axis(ids)
        gdf.loc[ids[2], "a"] = np.nan
        rules = {"exclude": [ids[8]], "fixed": {ids[0]: 0}}
        rules |= {"links": [ids[5:7]], "min_total": {"people": 1}}
        return gg.regionalize(gdf, ["a"], n_regions=2, **rules)

    @pytest.mark.parametrize("suffix", SUFFIXES)
    def test_nothing_of_an_area_is_written_or_left_behind(self, tmp_path, result, suffix):
        path = tmp_path / f"out{suffix}"
        result.to_file(path)
        assert "secret" in all_text(tmp_path)
        with pytest.raises(gg.GeoSOMError, match="overwrite=True"):
            result.to_file(path, level="regions")
        files = result.to_file(path, level="regions", overwrite=True)
        assert all(file.exists() for file in files)
        assert "secret" not in all_text(tmp_path)
        assert "Withheld, as they can name areas" in all_text(tmp_path)

    def test_a_geopackage_stays_sound(self, tmp_path, result):
        (path,) = result.to_file(tmp_path / "out.gpkg")
        result.to_file(path, level="regions", overwrite=True)
        assert set(pyogrio.list_layers(path)[:, 0]) == {"regions", "diagnostics", "layer_styles"}
        assert not query(path, "SELECT * FROM sqlite_master WHERE name LIKE '%areas%'")
        assert not query(path, "PRAGMA foreign_key_check")
        assert len(gpd.read_file(*result.to_file(path, overwrite=True), layer="areas")) == 12

    def test_someone_elses_areas_are_kept_with_a_warning(self, tmp_path, result):
        grid(1, 3).to_file(path := tmp_path / "project.gpkg", layer="areas")
        with pytest.warns(gg.GeoSOMWarning, match="'areas' is not marked as ours"):
            result.to_file(path, level="regions", overwrite=True)
        assert len(gpd.read_file(path, layer="areas")) == 3

    def test_points_and_lone_areas_are_not_given_away(self, tmp_path):
        points = frame(shapely.centroid(squares(1, 7)), a=[1, 2, 3, 9, 7, np.nan, np.nan])
        result = gg.evaluate(points, ["a"], [0, 0, 0, 1, 2, 2, 2])
        (path,) = result.to_file(tmp_path / "out.gpkg", level="regions", profile=result.profile())
        regions = gpd.read_file(path, layer="regions")
        assert regions.geometry.isna().all()
        assert regions.a[0] == 2
        assert regions.loc[1:, ["a", "description"]].isna().all(axis=None)


class TestTheInput:
    @pytest.mark.parametrize("suffix", [".shp", ".geojson", ".parquet"])
    @pytest.mark.parametrize("stem", ["out", "out_regions"])
    def test_is_never_replaced(self, tmp_path, monkeypatch, suffix, stem):
        source = write_table(grid(2, 2), tmp_path / f"{stem}{suffix}", False)[0]
        monkeypatch.chdir(tmp_path)
        gdf = as_read(source)
        with pytest.raises(gg.GeoSOMError, match="would replace the input"):
            halves(gdf).to_file(f"out{suffix}", overwrite=True)
        with pytest.raises(gg.GeoSOMError, match="would replace the input"):
            write_table(gdf, source.name, True)

    @pytest.mark.parametrize("level", ["areas", "regions"])
    def test_geopackage_takes_our_layers_beside_the_one_read(self, tmp_path, level):
        grid(2, 2).to_file(path := tmp_path / "project.gpkg", layer="tracts")
        for _ in range(2):
            halves(as_read(path, "tracts")).to_file(path, overwrite=True)
        assert len(gpd.read_file(path, layer="tracts")) == 4
        with pytest.raises(gg.GeoSOMError, match="replace the input, the layer 'areas'"):
            halves(as_read(path, "areas")).to_file(path, overwrite=True, level=level)

    @pytest.mark.parametrize("suffix", SUFFIXES)
    def test_leaves_no_trace_of_its_path(self, tmp_path, suffix):
        gdf = grid(2, 2)
        gdf.attrs = {"source": ["/home/private/tracts.gpkg"], "layer": "private"}
        files = halves(gdf).to_file(tmp_path / f"out{suffix}")
        assert set(files) <= set(check_output(files[0], True))
        assert not any(b"private" in file.read_bytes() for file in tmp_path.iterdir())
        assert gdf.attrs["layer"] == "private"


@pytest.mark.parametrize("name", ["Cases", "cases", " CASES"])
@pytest.mark.parametrize("columns", [["x0"], ["cases_total"]])
def test_a_lone_total_is_withheld_however_its_column_is_spelt(name, columns, tmp_path):
    areas = gg.datasets.planted(100, 2).assign(Cases=[137] + [0] * 99, cases_total=lambda x: x.x0)
    result = gg.evaluate(areas, columns, np.arange(100) // 50)
    result.to_file(tmp_path / "out.csv", level="regions", profile=result.profile(totals=name))
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.iloc[:, -2].isna().tolist() == [True, False]
    assert not (table == 137).any(axis=None)
