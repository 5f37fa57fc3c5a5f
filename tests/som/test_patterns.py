import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

import geosom_gis as gg


def gap(pattern, model):
    return abs(pattern - model)


def blend(target, amount, model):
    return model + amount * (target - model)


@pytest.mark.parametrize(
    ("shape", "topology", "size"),
    [
        (5, "rectangular", 5),
        ((3, 4), "rectangular", 12),
        ((4, 3), "hexagonal", 12),
        (2, "hexagon", 7),
        (3, "hexagon", 19),
    ],
)
def test_each_model_moves_by_its_steps_from_the_winner(shape, topology, size):
    models = np.arange(size) * 1.0
    options = {"steps": 21, "learning_rate": (0.5, 0.1), "radius": (2, 0.5)}
    som = gg.PatternSOM(models, gap, blend, shape=shape, topology=topology, **options)
    steps = shortest_path(np.isclose(cdist(som.positions, som.positions), 1))
    for time, pattern in enumerate(np.random.default_rng(0).uniform(0, size, 21)):
        winner, done = abs(models - pattern).argmin(), time / 20
        assert som.classify_and_train(pattern) == winner
        amounts = 0.5 * 0.2**done * np.exp(-(steps[winner] ** 2) / (2 * (2 * 0.25**done) ** 2))
        models = blend(pattern, amounts, models)
    assert_allclose(som.models, models)


def test_classifying_changes_nothing_and_a_users_function_rules():
    som = gg.PatternSOM(
        [0, 10], gap, blend, shape=2, learning_function=lambda _, steps: 0.5 * (steps == 0)
    )
    assert (som.classify(8), som.differences(8), som.models, som.time) == (1, [8, 2], [0, 10], 0)
    assert som.train(8).train_many([2]).models == [1, 9]


@pytest.mark.parametrize("value", [np.nan, -1, None])
def test_a_bad_difference_is_refused(value):
    with pytest.raises(gg.GeoSOMError, match="difference must give"):
        gg.PatternSOM([0], lambda *_: value, blend, shape=2).train(1)
