"""Forests whose constructors are not scikit-learn's."""

import numpy as np
import pytest

from forests import forest_gallery, regression_gallery
from forests.judging import ids, judge
from metriccheck.errors import UsageError
from metriccheck.worker.models import bind_factory


def other_names(num_trees=5, seed=None):
    return regression_gallery.Forest(num_trees, seed)


class Seedless(regression_gallery.Forest):
    def __init__(self, n_trees, max_depth, min_samples_split):
        self.n_estimators, self.depth = n_trees, max_depth

    def generator(self):
        return np.random

    def tree(self):
        return regression_gallery.Tree(depth=self.depth)


class Unrepeatable(Seedless):
    def generator(self):
        return np.random.default_rng()


@pytest.mark.parametrize(
    ("factory", "call"),
    [
        (other_names, "other_names(num_trees={trees}, seed={seed}{keywords})"),
        (Seedless, "Seedless(n_trees={trees}, max_depth=100, min_samples_split=2{keywords})"),
    ],
)
def test_the_call_follows_the_signature(factory, call):
    assert bind_factory(factory, factory.__name__, "forest").template == call


def test_a_forest_without_a_seed_is_seeded_through_the_global_generator():
    result = judge(Seedless)
    assert (result.verdict, result.left_out) == ("conforms", [])
    assert result.conventions.items() >= {"randomness": "global generator", "rows": "bootstrap"}.items()


def test_a_forest_that_cannot_be_seeded_is_not_blamed_and_what_was_left_out_is_said():
    result = judge(Unrepeatable)
    assert (result.verdict, result.conventions["randomness"]) == ("conforms", "unrepeatable")
    assert "rows" not in result.conventions and any("the bootstrap" in note for note in result.left_out)


@pytest.mark.slow
def test_endless_recursion_on_equal_rows_is_one_finding():
    def grow(self, rows, depth):
        labels, places = {label for _, label in rows}, {tuple(row) for row, _ in rows}
        return (
            grow(self, rows, depth) if len(labels) > len(places) == 1 else forest_gallery.Tree.grow(self, rows, depth)
        )

    endless = type("Tree", (forest_gallery.Tree,), {"grow": grow})
    result = judge(forest_gallery.forest(tree=lambda self: endless()), "forest")
    assert (result.verdict, ids(result)) == ("error", ["equal-rows"])


@pytest.mark.parametrize(
    ("factory", "kind", "reason"),
    [
        (lambda n_trees, temperature: None, "forest", "it needs temperature"),
        (lambda n_trees, n_feats: None, "random_patches", "it needs n_feats"),
        (lambda n_trees: regression_gallery.targets(lambda y: y.iloc)(n_trees), "forest", "it needs pandas"),
        (lambda n_trees, max_depth: 1 / 0, "forest", "no value that was tried for max_depth works"),
    ],
)
def test_what_cannot_be_called_is_not_judged(factory, kind, reason):
    with pytest.raises(UsageError, match=reason):
        judge(factory, kind)
