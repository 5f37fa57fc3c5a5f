import numpy as np
import pytest
from zonings import RULES, assert_obeys, optimum, random_areas, random_rules

import geosom_gis as gg
from geosom_gis.regions import exact


def some_rules(rng):
    return [name for name in RULES if rng.random() < 0.4]


@pytest.mark.parametrize("seed", range(36))
def test_small_graphs_get_the_optimum_found_by_enumeration(seed):
    rng = np.random.default_rng(seed)
    gdf, graph = random_areas(rng, rng.integers(7, 13))
    k = int(rng.integers(2, 6))
    names = [[], [RULES[seed % len(RULES)]], some_rules(rng)][seed % 3]
    rules = random_rules(rng, gdf, graph, k, names)

    result = gg.regionalize(gdf, ["a", "b"], n_regions=k, spatial_weight=0, **rules)

    assert_obeys(gdf, result.labels, graph, rules)
    assert result.scores["within_ss"] == pytest.approx(optimum(gdf, graph, rules)[k])


@pytest.mark.parametrize("seed", range(12))
def test_max_gives_the_most_regions_and_then_the_best_fit(seed):
    rng = np.random.default_rng(seed)
    gdf, graph = random_areas(rng, rng.integers(7, 13))
    rules = random_rules(rng, gdf, graph, 3, some_rules(rng) * (seed % 2))
    rules.setdefault("min_areas", 1 if seed % 2 else 2)
    rules |= {} if seed % 2 else {"min_total": {"people": gdf["people"].sum() / 4.5}}

    result = gg.regionalize(gdf, ["a", "b"], n_regions="max", spatial_weight=0, **rules)

    most, squares = max(optimum(gdf, graph, rules).items())
    assert result.labels.nunique() == most
    assert result.scores["within_ss"] == pytest.approx(squares, abs=1e-9)


@pytest.mark.parametrize("weight", [0, 1])
def test_the_search_for_larger_graphs_mostly_finds_the_exact_regions(weight, monkeypatch):
    def solve(seed):
        rng = np.random.default_rng(seed)
        gdf, graph = random_areas(rng, 12)
        rules = random_rules(rng, gdf, graph, 4, some_rules(rng))
        result = gg.regionalize(gdf, ["a", "b"], n_regions=4, spatial_weight=weight, **rules)
        return result.labels.factorize()[0].tolist()

    best = [solve(seed) for seed in range(20)]
    monkeypatch.setattr(exact, "MOST_AREAS", 0)
    assert sum(solve(seed) == labels for seed, labels in enumerate(best)) >= 18


@pytest.mark.parametrize("seed", range(40))
def test_every_result_is_connected_and_obeys_every_rule(seed):
    rng = np.random.default_rng(seed)
    gdf, graph = random_areas(rng, rng.integers(15, 150))
    k = int(rng.integers(2, 9))
    rules = random_rules(rng, gdf, graph, k, some_rules(rng))
    gdf.loc[rng.random(len(gdf)) < 0.1 * (seed % 2), "a"] = np.nan
    columns, weight = [None, ["a"], ["a", "b"]][seed % 3], rng.choice([0, 1, 5])

    result = gg.regionalize(
        gdf, columns, n_regions=k, spatial_weight=weight, effort="quick", **rules
    )

    assert result.labels.nunique() == k
    assert_obeys(gdf, result.labels, graph, rules)
