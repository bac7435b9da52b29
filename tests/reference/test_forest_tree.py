"""Every split of the reference's trees, against a brute-force search in fractions."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from sklearn.base import is_regressor
from sklearn.datasets import load_breast_cancer, load_diabetes

from metricref import DecisionTreeClassifier, DecisionTreeRegressor, RandomPatchesClassifier, RandomPatchesRegressor


def gini(rows, y, weights):
    totals = Counter()
    for row in rows:
        totals[y[row]] += Fraction(float(weights[row]))
    whole = sum(totals.values())
    return whole - sum(total**2 for total in totals.values()) / whole


def mean(rows, y, weights):
    return sum(Fraction(weights[row]) * Fraction(y[row]) for row in rows) / sum(map(Fraction, weights[rows]))


def squared_error(rows, y, weights):
    middle = mean(rows, y, weights)
    return sum(Fraction(weights[row]) * (Fraction(y[row]) - middle) ** 2 for row in rows)


def every_split(impurity, X, y, weights, rows, min_leaf):
    for feature in range(X.shape[1]):
        for below, above in pairwise(sorted(set(X[rows, feature]))):
            left, right = rows[X[rows, feature] <= below], rows[X[rows, feature] > below]
            if min(len(left), len(right)) >= min_leaf:
                yield impurity(left, y, weights) + impurity(right, y, weights), feature, (below + above) / 2


def assert_right_leaf(tree, X, y, weights, rows):
    if is_regressor(tree):
        assert tree.predict(X[rows[:1]])[0] == pytest.approx(float(mean(rows, y, weights)), rel=1e-14, abs=1e-15)
    else:
        shares = [weights[rows][y[rows] == label].sum() / weights[rows].sum() for label in tree.classes_]
        assert tree.predict_proba(X[rows[:1]])[0] == pytest.approx(shares, rel=1e-12, abs=0)


def assert_best_everywhere(tree, X, y, weights, slack=0, tried=None):
    """Returns how many splits it checked. If only so many features were tried, the others may be better."""
    nodes, pending, checked = tree.tree_.nodes, [(0, np.flatnonzero(weights), 0)], 0
    impurity, gains = squared_error if is_regressor(tree) else gini, [0] * X.shape[1]
    for node, rows, depth in pending:
        finished = depth == tree.max_depth or len(set(y[rows])) == 1
        splits = [] if finished else sorted(every_split(impurity, X, y, weights, rows, tree.min_samples_leaf))
        assert (nodes.left[node] == node) == (not splits)
        if not splits:
            assert_right_leaf(tree, X, y, weights, rows)
            continue
        chosen = next(s for s in splits if s[1:] == (nodes.feature[node], nodes.threshold[node]))
        if tried:
            worse = {s[1] for s in splits} - {s[1] for s in splits if s < chosen}
            assert len(worse) >= min(tried, len({s[1] for s in splits}))
            splits = [s for s in splits if s[1] == chosen[1]]
        assert chosen == splits[0] or chosen[0] - splits[0][0] < slack * weights[rows].sum()
        gains[chosen[1]] += impurity(rows, y, weights) - chosen[0]
        right = X[rows, chosen[1]] > chosen[2]
        pending += [(nodes.left[node] + side, rows[right == side], depth + 1) for side in (0, 1)]
        checked += 1
    if not slack:
        assert tree.feature_importances_ == pytest.approx([float(gain / sum(gains)) for gain in gains])
    return checked


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
@pytest.mark.parametrize("seed", range(24))
def test_every_split_is_the_first_of_the_best(seed, kind):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, rng.choice([-1, 3, 30]), (40, 3)) / 4, rng.integers(0, 2 + seed % 4, 40)
    weights = rng.integers(0, 5, 40) / 2 if seed % 2 else np.ones(40)
    if kind is DecisionTreeRegressor:
        X, y, weights = X[:24], y[:24] / 4 - 0.5, weights[:24]
    tree = kind([None, None, 3][seed % 3], [1, 1, 2, 5][seed // 3 % 4]).fit(X, y, weights)
    assert assert_best_everywhere(tree, X, y, weights)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-8, 0), (1e-300, 0), (1e300, 0), (1, 1e12)])
def test_targets_in_any_unit_or_at_any_offset_get_the_best_splits(unit, offset):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 3)), rng.normal(size=20) * unit + offset
    tree = DecisionTreeRegressor().fit(X, y)
    assert assert_best_everywhere(tree, X, y, np.ones(20))
    assert (tree.predict(X) == y).all()


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
@pytest.mark.parametrize("orders", [1, 30, 250])
def test_fractional_weights_of_any_size_give_splits_within_rounding_of_the_best(orders, kind):
    rng = np.random.default_rng(orders)
    X, y, weights = rng.normal(size=(24, 2)), rng.integers(0, 3, 24), 10 ** rng.uniform(-orders, orders, 24)
    tree = kind().fit(X, y * 1.0, weights)
    assert assert_best_everywhere(tree, X, y * 1.0, weights, slack=1e-6)
    assert (tree.predict(X) == y).all()


@pytest.mark.parametrize("kind", [RandomPatchesClassifier, RandomPatchesRegressor])
@pytest.mark.parametrize(("min_leaf", "per"), [(1, "tree"), (4, "tree"), (1, "split")])
def test_trees_grown_together_are_each_the_best_on_their_own_patch(min_leaf, per, kind):
    if kind is RandomPatchesRegressor:
        X, y = (part[::22] for part in load_diabetes(return_X_y=True))
    else:
        X, y = (part[::16] for part in load_breast_cancer(return_X_y=True))
        X, y[::7] = X[:, :10], 2
    forest = kind(3, min_samples_leaf=min_leaf, features_per=per, random_state=0).fit(X, y)
    members = zip(forest.estimators_, forest.estimators_samples_, forest.estimators_features_, strict=True)
    for tree, rows, features in members:
        tried = 3 if per == "split" else None
        assert assert_best_everywhere(tree, X[rows][:, features], y[rows], np.ones(len(rows)), tried=tried)


@pytest.mark.parametrize("kind", [RandomPatchesClassifier, RandomPatchesRegressor])
@pytest.mark.parametrize(("values", "width", "per"), [(2, 5, "tree"), (4, 1, "tree"), (3, 4, "split")])
def test_rows_that_share_a_bin_get_the_best_splits(values, width, per, kind):
    rng = np.random.default_rng(values)
    X, y = rng.integers(0, values, (30, width)) * 1.0, rng.integers(0, 6, 30) * 1.0
    tried = 2 if per == "split" else None
    forest = kind(2, max_features=tried, features_per=per, random_state=0).fit(X, y)
    for tree, rows in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        assert assert_best_everywhere(tree, X[rows], y[rows], np.ones(len(rows)), tried=tried)


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1.0, 2)), (0.0, 5e-324), (5e-324, 1e-323), (1.6e308, 1.7e308)])
@pytest.mark.filterwarnings("ignore:overflow")
def test_neighbouring_and_extreme_values_are_told_apart(pair):
    X = np.array(pair)[:, None]
    assert DecisionTreeClassifier().fit(X, [1, 0]).predict(X).tolist() == [1, 0]


def test_a_split_without_gain_is_taken_because_the_next_may_gain():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y
