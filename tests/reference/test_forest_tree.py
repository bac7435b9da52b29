"""Every split of the reference's trees, against a brute-force search in fractions."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from metricref import DecisionTreeClassifier, RandomPatchesClassifier


def impurity(rows, y, weights):
    totals = Counter()
    for row in rows:
        totals[y[row]] += Fraction(float(weights[row]))
    whole = sum(totals.values())
    return whole - sum(total**2 for total in totals.values()) / whole


def every_split(X, y, weights, rows, min_leaf):
    for feature in range(X.shape[1]):
        for below, above in pairwise(sorted(set(X[rows, feature]))):
            left, right = rows[X[rows, feature] <= below], rows[X[rows, feature] > below]
            if min(len(left), len(right)) >= min_leaf:
                yield impurity(left, y, weights) + impurity(right, y, weights), feature, (below + above) / 2


def assert_best_everywhere(tree, X, y, weights, slack=0):
    """Returns how many splits it checked."""
    nodes, pending, checked = tree.tree_, [(0, np.flatnonzero(weights), 0)], 0
    for node, rows, depth in pending:
        totals = [weights[rows][y[rows] == label].sum() for label in tree.classes_]
        assert nodes.totals[node] == pytest.approx(totals, rel=1e-12, abs=0)
        finished = depth == tree.max_depth or len(set(y[rows])) == 1
        splits = [] if finished else list(every_split(X, y, weights, rows, tree.min_samples_leaf))
        assert (nodes.left[node] == node) == (not splits)
        if splits:
            chosen = next(s for s in splits if s[1:] == (nodes.feature[node], nodes.threshold[node]))
            assert chosen == min(splits) or chosen[0] - min(splits)[0] < slack * weights[rows].sum()
            right = X[rows, chosen[1]] > chosen[2]
            pending += [(nodes.left[node] + side, rows[right == side], depth + 1) for side in (0, 1)]
            checked += 1
    return checked


@pytest.mark.parametrize("seed", range(24))
def test_every_split_is_the_first_of_the_best(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, rng.choice([-1, 3, 30]), (40, 3)) / 4, rng.integers(0, 2 + seed % 4, 40)
    weights = rng.integers(0, 5, 40) / 2 if seed % 2 else np.ones(40)
    tree = DecisionTreeClassifier([None, None, 3][seed % 3], [1, 1, 2, 5][seed // 3 % 4]).fit(X, y, weights)
    assert assert_best_everywhere(tree, X, y, weights)


@pytest.mark.parametrize("orders", [1, 30, 250])
def test_fractional_weights_of_any_size_give_splits_within_rounding_of_the_best(orders):
    rng = np.random.default_rng(orders)
    X, y, weights = rng.normal(size=(24, 2)), rng.integers(0, 3, 24), 10 ** rng.uniform(-orders, orders, 24)
    tree = DecisionTreeClassifier().fit(X, y, weights)
    assert assert_best_everywhere(tree, X, y, weights, slack=1e-6)
    assert (tree.predict(X) == y).all()


@pytest.mark.parametrize("min_leaf", [1, 4])
def test_trees_grown_together_are_each_the_best_on_their_own_patch(min_leaf):
    X, y = (part[::12] for part in load_breast_cancer(return_X_y=True))
    y[::7] = 2
    forest = RandomPatchesClassifier(4, min_samples_leaf=min_leaf, random_state=0).fit(X, y)
    members = zip(forest.estimators_, forest.estimators_samples_, forest.estimators_features_, strict=True)
    for tree, rows, features in members:
        assert assert_best_everywhere(tree, X[rows][:, features], y[rows], np.ones(len(rows)))


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1.0, 2)), (0.0, 5e-324), (5e-324, 1e-323), (1.6e308, 1.7e308)])
@pytest.mark.filterwarnings("ignore:overflow")
def test_neighbouring_and_extreme_values_are_told_apart(pair):
    X = np.array(pair)[:, None]
    assert DecisionTreeClassifier().fit(X, [1, 0]).predict(X).tolist() == [1, 0]


def test_a_split_without_gain_is_taken_because_the_next_may_gain():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y
