"""Connected regions that obey the rules, or an error."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import numpy as np

from geosom_gis.compiled.draws import stream
from geosom_gis.diagnostics.fit import sums_of_squares
from geosom_gis.errors import GeoSOMError, check_choice
from geosom_gis.model.labels import Labels
from geosom_gis.progress import bar
from geosom_gis.regions.exact import MOST_AREAS
from geosom_gis.regions.merging import merge
from geosom_gis.regions.most import most_regions
from geosom_gis.regions.network import contract
from geosom_gis.regions.search import Plan, Search
from geosom_gis.regions.solutions import Solution, solution_of
from geosom_gis.solver.count import candidate_counts, choose_count
from geosom_gis.solver.districts import hold_districts, whole_districts
from geosom_gis.solver.feasibility import Room, check_parts, check_totals, describe_miss, excused
from geosom_gis.solver.naming import name_regions
from geosom_gis.solver.objective import one_of_each, search_for
from geosom_gis.solver.problem import Problem
from geosom_gis.solver.rules import Rules
from geosom_gis.solver.undersized import settle_undersized

_FEW_COUNTS = 12  # if the rules leave no more to choose from, "auto" tries them all
# Trials times areas, the fewest and the most trials, and the sweeps per level.
EFFORTS = {
    "quick": (25_000, 2, 8, 20),
    "normal": (200_000, 6, 96, 30),
    "thorough": (1_000_000, 24, 480, 60),
}


@dataclass(frozen=True)
class Zoning:
    """A request that arithmetic allows."""

    problem: Problem
    rules: Rules
    room: Room
    plan: Plan

    def solve(self, neurons: np.ndarray) -> Labels:
        """Label each area, starting from the pieces of the map or from the user's own."""
        found = None
        for zoning, count in self._attempts(neurons):
            found = zoning._draw(neurons, count)
            if found and found.rank[0] == 0:
                return name_regions(found.labels, zoning.rules)
        can_search_on = len(self.problem) > MOST_AREAS and self.plan.sweeps < EFFORTS["thorough"][3]
        raise GeoSOMError(describe_miss(self.rules, found.labels if found else None, can_search_on))

    def _attempts(self, neurons: np.ndarray) -> Iterator[tuple["Zoning", int | None]]:
        """Give what to try in turn; no count means the most."""
        rules, geography = self.rules, self.problem.layers.geography
        if isinstance(rules.count, str):
            counts = self._counts(neurons) if rules.count == "auto" else [None]
            yield from ((self, count) for count in counts)
            return
        if rules.start is not None:
            held = hold_districts(rules, rules.start, geography.points)
            with suppress(GeoSOMError):  # holding them is a wish, not one of the user's rules
                yield (
                    replace(self, rules=held, room=check_parts(geography, held, rules.count)),
                    rules.count,
                )
        yield self, rules.count

    def _draw(self, neurons: np.ndarray, count: int | None) -> Solution | None:
        if count is None:
            labels = self._most()
            with self._search(count := int(labels.max()) + 1, self.plan) as search:
                return search.from_regions(labels, count)
        with self._search(count, self.plan) as search:
            if count == self.rules.parts.max() + 1:
                return solution_of(search.network, self.rules.parts.astype(np.int32))
            if self.rules.start is None:
                # Merging keeps minimums, so every count up to what "max" finds is in reach.
                rescue = self._most if self.rules.minimums else None
                return search.from_pieces(neurons, count, rescue)
            return search.from_regions(whole_districts(self.rules, self.rules.start), count)

    def _most(self) -> np.ndarray:
        attempts = max(2, self.plan.width * self.plan.generations // 3)
        with self._search(self.room.most, Plan(attempts, 1, self.plan.sweeps)) as search:
            return most_regions(search, self.room.most).labels

    def _counts(self, neurons: np.ndarray) -> list[int]:
        """Give the fit curve's choice, and then counts at which the rules are easier to meet."""
        fewest, most = self.room
        counts = candidate_counts(fewest, len(self.problem))[: most - fewest + 1]
        free = replace(self, rules=replace(self.rules, bounds=[], ties=0 * self.rules.ties - 1))
        with free._search(counts[-1], Plan(2, 1, 20)) as search:
            found = search.from_pieces(neurons, counts[-1])
        assert found is not None
        labels, layers, within = found.labels, self.problem.layers, []
        network = contract(search.network, labels, counts[-1])
        fitted = layers.attributes if layers.attributes.size else layers.coordinates
        for count in reversed(counts):
            blocks = np.zeros(len(network.mass), np.int32)
            network, place = merge(network, blocks, count, 0.0, stream(0))
            labels = place[labels]
            within.append(sums_of_squares(fitted, labels, layers.weights)[0])
        best = choose_count(counts, np.array(within[::-1])).n_groups
        has_maximum = any(bound.most < np.inf for bound in self.rules.bounds)
        safest = min((fewest + most + 1) // 2, 2 * fewest) if has_maximum else fewest
        others = counts if len(counts) <= _FEW_COUNTS else []
        return list(dict.fromkeys([best, (best + safest) // 2, safest, *others]))

    @contextmanager
    def _search(self, count: int, plan: Plan) -> Iterator[Search]:
        problem, rules = self.problem, self.rules
        bounds = [bound._replace(amounts=excused(rules, bound)) for bound in rules.bounds]
        anchors = one_of_each(np.where(rules.ties >= 0, rules.fixed, -1))
        search = search_for(problem, rules.graph, bounds, anchors, count, plan)
        with bar("Drawing regions", plan.width * plan.generations, problem.progress) as steps:
            yield replace(search, ties=rules.ties, tick=steps.update)


def plan_zoning(problem: Problem, rules: Rules, effort: str) -> Zoning:
    """Refuse at once what cannot be done, and set the amount of work for the rest."""
    check_choice("effort", effort, EFFORTS)
    count = rules.count
    if count == "max" and (rules.start is not None or not rules.minimums):
        raise GeoSOMError(
            'n_regions="max" needs a minimum size and no start. '
            "Set min_total or min_areas, or give a number of regions."
        )
    geography, number = problem.layers.geography, count if isinstance(count, int) else None
    check_totals(geography, rules, number)
    rules = settle_undersized(problem, rules, number)
    room = check_parts(geography, rules, number)
    work, fewest, most, sweeps = EFFORTS[effort]
    trials = int(np.clip(work // len(problem), fewest, most))
    width = 2 if trials < 24 else 4 if trials < 64 else 8 if trials < 256 else 16
    return Zoning(problem, rules, room, Plan(width, trials // width, sweeps))
