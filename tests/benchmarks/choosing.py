"""How often "auto" and a sweep find a planted count, and a sweep's time. Needs pygeoda."""

import numpy as np
from region_sets import areas, columns, r2
from region_speed import geoda_input, redcap
from timing import timed

import geosom_gis as gg

COLUMNS = ["x0", "x1", "x2"]


def rates():
    cases = [(count, seed) for count in range(3, 13) for seed in range(100, 104)]
    found = {"regions": 0, "clusters": 0}
    for count, seed in cases:
        planted = gg.datasets.planted(900, count, noise=0.5, random_state=seed)
        found["regions"] += (
            gg.regionalize(planted, COLUMNS, effort="quick").labels.nunique() == count
        )
        found["clusters"] += gg.cluster(planted, COLUMNS).labels.nunique() == count
    print(f"auto finds the planted count, of {len(cases)}: {found}")
    clear = 0
    for seed in range(10):
        noise = gg.datasets.planted(400, 1, random_state=seed)
        clear += gg.sweep(noise, COLUMNS, n_regions=range(2, 13)).is_clear
    print(f"sweeps of pure noise that report a clear choice: {clear} of 10")


def speed():
    name, counts = "us_counties", range(2, 31)
    gg.sweep(areas("guerry"), columns("guerry"), n_regions=[2, 3])
    weights, data = geoda_input(name)
    theirs, found = timed(lambda: [redcap(count, weights, data) for count in counts])
    ours, swept = timed(lambda: gg.sweep(areas(name), columns(name), n_regions=counts))
    ratios = swept.table["r2"] / [r2(name, np.array(labels)) for labels in found]
    print(f"sweep {ours:.1f} s, REDCAP {theirs:.1f} s ({ours / theirs:.2f} times)")
    print(f"R2 over REDCAP's: {ratios.min():.3f} to {ratios.max():.3f}")


if __name__ == "__main__":
    rates()
    speed()
