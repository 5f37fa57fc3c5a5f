"""The kernels among processes, threads, read-only installs and long sessions."""

import gc
import multiprocessing
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from layouts import grid
from numba.core.caching import CacheImpl

import geosom_gis as gg
from geosom_gis.compiled import jit


def labels(seed):
    return gg.regionalize(grid(6, 6), ["a"], n_regions=3, random_state=seed).labels.tolist()


def python(script):
    return subprocess.run([sys.executable, "-c", script], check=True, capture_output=True).stdout


def test_kernels_compile_with_nowhere_to_keep_them(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert jit.kernel(lambda x: x + 1)(2) == 3


def test_kernels_that_regroup_sums_still_see_blanks(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert jit.summing_kernel(lambda x: np.isnan(x))(np.nan)


def test_runs_in_threads_equal_runs_in_turn():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(labels, range(4))) == [labels(seed) for seed in range(4)]


@pytest.mark.skipif(sys.platform != "linux", reason="forking is unsafe or absent")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_children_forked_after_a_run_can_run():
    expected = [labels(0), labels(1)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(labels, [0, 1]).get(timeout=60) == expected


def test_any_memory_layout_gives_the_same_map_and_a_wrong_width_an_error():
    rows = np.random.default_rng(0).normal(size=(50, 3))
    frozen = np.asfortranarray(rows)
    frozen.flags.writeable = False
    som = gg.SOM((3, 3)).fit(rows)
    assert np.array_equal(gg.SOM((3, 3)).fit(frozen).codebook_, som.codebook_)
    with pytest.raises(gg.GeoSOMError):
        som.predict(rows[:, :2])


def test_a_hundred_fits_agree_and_keep_no_memory():
    gdf = grid(5, 5)

    def fits(count):
        runs = (gg.regionalize(gdf, ["a"], n_regions=3, effort="quick") for _ in range(count))
        assert len({tuple(run.labels) for run in runs}) == 1
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    fits(70)
    tracemalloc.start()
    try:
        before, after = fits(10), fits(20)
    finally:
        tracemalloc.stop()
    assert after - before < 200_000  # bytes; twenty results take 770,000


LARGE = """
import resource, sys

reached, network = [], ("socket.connect", "socket.getaddrinfo")
sys.addaudithook(lambda event, _: event in network and reached.append(event))
import geopandas as gpd, numpy as np, shapely, geosom_gis as gg

def run(side):
    y, x = np.divmod(np.arange(side * side), side)
    cells = gpd.GeoDataFrame({"a": np.sin(x * y)}, geometry=shapely.box(x, y, x + 1, y + 1))
    for areas in (cells, cells.set_geometry(cells.centroid)):
        repr(gg.regionalize(areas, ["a"], n_regions=8, crs="planar", effort="quick", n_jobs=2))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

small = run(10)
print((run(100) - small) // 1024, *reached, *{"libpysal", "esda", "matplotlib"} & set(sys.modules))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the peak of memory is read as Linux gives it")
def test_ten_thousand_areas_need_no_square_matrix_no_network_and_no_slow_imports():
    megabytes, *unwanted = python(LARGE).split()
    assert int(megabytes) < 90  # one byte for each pair would be 95
    assert not unwanted


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_in_a_kernel_that_returns_arrays_is_only_an_interrupt():
    script = """
import os, signal, threading
import numpy as np
from geosom_gis.compiled.jit import kernel

halves, caught = kernel(lambda n: (np.ones(n), np.ones(n, np.int32))), 0
halves(1)
for _ in range(40):
    try:
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        while True:
            halves(1_000_000)
    except KeyboardInterrupt:
        caught += 1
print(caught, signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    handled = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    assert python(handled + script).split() == [b"40", b"True"]
