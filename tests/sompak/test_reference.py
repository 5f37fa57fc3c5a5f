"""Against the files that SOM_PAK 3.1 itself wrote."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from geosom_gis import sompak


@pytest.fixture
def folder(reference, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return reference / "som_pak"


def assert_same_map(som, path):
    theirs = sompak.read_cod(path)
    assert_allclose(som.codebook_, theirs.codebook_, atol=1e-3, rtol=0)
    assert som.neuron_labels_ == theirs.neuron_labels_


def assert_same_vis(som, data, path):
    sompak.write_vis(som, data, "ours.vis")
    ours, theirs = sompak.read_dat("ours.vis"), sompak.read_dat(path)
    assert_array_equal(ours.values[:, :2], theirs.values[:, :2])
    assert_allclose(ours.values[:, 2], theirs.values[:, 2], atol=1e-3)
    assert ours.labels == theirs.labels


def assert_same_shades(som, path):
    assert_allclose(np.trunc(100 * sompak.u_matrix(som)), np.loadtxt(path), atol=1)


def test_the_example_in_two_phases(folder):
    data = sompak.read_dat(folder / "ex.dat")
    som = sompak.random_init(data, shape=(10, 10), seed=123)
    assert_same_map(som, folder / "ex_init.cod")
    som = sompak.train(som, data, steps=1000, alpha=0.05, radius=10, seed=1, snapshot_every=500)
    assert_same_map(som, folder / "ex_phase1.cod")
    assert_same_map(sompak.read_cod("snapshot_00500.cod"), folder / "ex_snap_00500.cod")
    som = sompak.train(som, data, steps=2000, alpha=0.02, radius=3, seed=1)
    assert_same_map(som, folder / "ex_trained.cod")
    assert som.quantization_error(data) == pytest.approx(4.1975, abs=1e-4)
    assert_same_vis(som, data, folder / "ex_trained.vis")
    assert_same_shades(som, folder / "ex_trained_umat_pak.txt")
    sompak.write_cod(som, "ours.cod")
    assert Path("ours.cod").read_bytes() == (folder / "ex_trained.cod").read_bytes()


def test_the_animals(folder):
    data = sompak.read_dat(folder / "animal.dat")
    som = sompak.random_init(data, shape=(5, 5), seed=123)
    som = sompak.train(som, data, steps=1000, alpha=0.05, radius=5, seed=1)
    assert_same_map(som, folder / "animal.cod")
    assert_same_shades(som, folder / "animal_umat_pak.txt")
    som = sompak.calibrate(som, data)
    assert_same_map(som, folder / "animal_cal.cod")
    assert_same_vis(som, data, folder / "animal_cal.vis")
