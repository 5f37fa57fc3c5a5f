"""Whole calls, from polygons to labels, beside pygeoda and scikit-learn. Needs pygeoda."""

import numpy as np
import pygeoda
from libpysal.graph import Graph
from region_sets import areas, columns, ours, r2, z_scores
from sklearn.cluster import AgglomerativeClustering
from timing import side_by_side, timed


def geoda_input(name):
    return pygeoda.rook_weights(pygeoda.open(areas(name))), areas(name)[columns(name)]


def redcap(count, weights, data):
    # On several threads it is no faster, and now and then corrupts its memory.
    return pygeoda.redcap(count, weights, data, "fullorder-wardlinkage", cpu_threads=1)["Clusters"]


def ward(name, count):
    graph = Graph.build_contiguity(areas(name), rook=True)
    return AgglomerativeClustering(count, connectivity=graph.sparse).fit_predict(z_scores(name))


def compare(name, count, peer, rounds):
    contenders = {
        effort: lambda e=effort: ours(name, count, effort=e) for effort in ("quick", "normal")
    }
    results = side_by_side({"peer": peer} | contenders, rounds)
    for who, (seconds, labels) in results.items():
        ratio = seconds / results["peer"][0]
        print(f"  {who:<7}{seconds:7.2f} s ({ratio:.2f} times)  R2 {r2(name, labels):.4f}")


def annealing(name, count):
    """Time pygeoda's two annealings, and our least effort that reaches the better one's R2."""
    weights, data = geoda_input(name)
    runs = [
        timed(lambda: pygeoda.azp_sa(count, weights, data, 0.85)),
        timed(
            lambda: pygeoda.azp_sa(
                count, weights, data, 0.85, init_regions=redcap(count, weights, data)
            )
        ),
    ]
    target, theirs = max(
        (r2(name, np.array(found["Clusters"])), seconds) for seconds, found in runs
    )
    for effort in "quick", "normal", "thorough":
        mine = {"ours": lambda e=effort: ours(name, count, spatial_weight=0, effort=e)}
        seconds, labels = side_by_side(mine, 5)["ours"]
        if r2(name, labels) >= target:
            break
    print(
        f"{name}, {count}: annealing R2 {target:.4f} in {theirs:.2f} s; {effort} "
        f"{r2(name, labels):.4f} in {seconds:.2f} s ({seconds / theirs:.3f} times)"
    )


def main():
    ours("chicago", 5)
    weights, data = geoda_input("us_counties")
    for count in 10, 50:
        print(f"us_counties, {count}; the peer is REDCAP, with its neighbours already built")
        compare("us_counties", count, lambda count=count: redcap(count, weights, data), 7)
    print("lsoa, 50; the peer is libpysal's contiguity and constrained Ward")
    compare("lsoa", 50, lambda: ward("lsoa", 50), 3)
    for case in ("chicago", 12), ("us_counties", 50):  # for 10, one annealing takes many minutes
        annealing(*case)


if __name__ == "__main__":
    main()
