"""`max_coverage` against spopt's MCLP with CBC, model building included. Needs spopt and pulp."""

import pulp
from region_sets import areas
from scipy.spatial.distance import cdist
from spopt.locate import MCLP
from timing import timed

import geosom_gis as gg

N_SITES, RADIUS = 20, 150_000


def main():
    counties = areas("us_counties")
    people = counties["population"].to_numpy()

    def theirs():
        xy = counties.centroid.get_coordinates()
        model = MCLP.from_cost_matrix(cdist(xy, xy), people, RADIUS, N_SITES)
        return model.solve(pulp.PULP_CBC_CMD(msg=False), results=False).problem.objective.value()

    def ours():
        options = {"weight_by": "population", "crs": counties.crs}  # spopt's own distances
        found = gg.max_coverage(counties, counties, n_sites=N_SITES, radius=RADIUS, **options)
        return found.share * people.sum()

    for name, function in {"geosom_gis": ours, "spopt": theirs}.items():
        seconds, covered = timed(function)
        print(f"{name:<11}{seconds:7.2f} s, {covered:,.0f} people covered", flush=True)


if __name__ == "__main__":
    main()
