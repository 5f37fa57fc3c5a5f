from layouts import grid

from geosom_gis.files.reading import read_areas


def test_a_latin_1_shapefile_without_its_code_page(tmp_path):
    grid(1, 2, name="Évora").to_file(tmp_path / "in.shp", encoding="latin1")
    (tmp_path / "in.cpg").unlink()
    assert read_areas(tmp_path / "in.shp")["name"].tolist() == ["Évora"] * 2


def test_feature_ids_are_kept(tmp_path):
    gdf = grid(1, 2).to_crs(4326).set_axis([1000, 1007])
    text = gdf.to_json().replace('"1000"', "1000").replace('"1007"', "1007")
    (tmp_path / "in.geojson").write_text(text)
    assert read_areas(tmp_path / "in.geojson").index.tolist() == [1000, 1007]
