"""Why forests are grown. Each claim is a sign test over splits of the breast cancer data, or of Auto MPG."""

from functools import cache

import numpy as np
import pytest

from metriccheck.forests.study import divide, sign_test

SPLITS, TREES = 24, 15
#: A vote that is no better than its trees passes once in a hundred times. A real forest wins nearly every split.
SIGNIFICANCE = 0.01


@cache
def scores(forest, trees):
    return [forest.scores(divide(seed, forest.is_regressor), trees, seed) for seed in range(SPLITS)]


def assert_mostly_positive(leads):
    wins, losses, p_value = sign_test(leads)
    assert p_value < SIGNIFICANCE, f"{wins} wins and {losses} losses on {SPLITS} splits"


def test_the_ensemble_beats_its_mean_tree(forest):
    splits = scores(forest, TREES)
    if not all(trees for _, trees in splits):
        pytest.skip("it does not show its trees")
    assert_mostly_positive(vote - np.mean(trees) for vote, trees in splits)


def test_the_ensemble_beats_a_single_tree(forest):
    splits = zip(scores(forest, TREES), scores(forest, 1), strict=True)
    assert_mostly_positive(vote - single for (vote, _), (single, _) in splits)
