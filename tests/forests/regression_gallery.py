"""Regression forests as people write them: one that is right, its legitimate variants, and their mistakes."""

import math

import numpy as np

from forests import forest_gallery as classes
from forests.forest_gallery import forest, once


def squared_error(y):
    return len(y) * y.var()


class Tree:
    """CART that tries every cut in turn."""

    def __init__(self, depth=math.inf, leaf=1, cost=squared_error, value=np.mean, choose=lambda m: range(m), gain=-1):
        self.depth, self.leaf, self.cost, self.value, self.choose, self.gain = depth, leaf, cost, value, choose, gain

    def fit(self, X, y):
        self.root = self.grow(X, y, 0)
        return self

    def grow(self, X, y, depth):
        splits = list(self.splits(X, y)) if depth < self.depth and y.min() < y.max() else []
        if not splits or (self.gain > 0 and self.cost(y) - min(splits)[0][0] < self.gain):
            return self.value(y)
        _, feature, threshold = self.best(splits)
        left = X[:, feature] <= threshold
        return feature, threshold, self.grow(X[left], y[left], depth + 1), self.grow(X[~left], y[~left], depth + 1)

    def splits(self, X, y):
        for place, feature in enumerate(self.choose(X.shape[1])):
            order = X[:, feature].argsort()
            values, targets = X[order, feature], y[order]
            sizes = np.flatnonzero(values[1:] > values[:-1]) + 1
            sizes = sizes[(sizes >= self.leaf) & (sizes <= len(y) - self.leaf)]
            for size, cost in zip(sizes, self.costs(targets, sizes), strict=True):
                yield (cost, place), feature, self.threshold(values[size - 1], values[size])

    def costs(self, y, sizes):
        if self.cost is not squared_error:
            return [self.cost(y[:size]) + self.cost(y[size:]) for size in sizes]
        centred = y - y.mean()
        return centred @ centred - centred.cumsum()[sizes - 1] ** 2 * len(y) / (sizes * (len(y) - sizes))

    def best(self, splits):
        return min(splits)

    def threshold(self, below, above):
        return (below + above) / 2

    def predict(self, X):
        return np.array([self.answer(row) for row in X.tolist()])

    def answer(self, row):
        node = self.root
        while isinstance(node, tuple):
            node = node[2] if row[node[0]] <= node[1] else node[3]
        return node


class Forest(classes.Forest):
    def encode(self, y):
        return None, y

    def tree(self):
        return Tree()

    def combine(self, answers):
        return answers.mean(axis=0)

    def predict(self, X):
        return self.combine(np.array(self.votes(X)))


def with_trees(kind=Tree, **settings):
    return forest(Forest, tree=lambda self: kind(**settings))


def tree(**methods):
    return with_trees(type("Tree", (Tree,), methods))


def combined(rule):
    return forest(Forest, combine=lambda self, answers: rule(answers))


def rows(draw):
    return forest(Forest, rows=lambda self, n: draw(self.rng, n))


def targets(change):
    return forest(Forest, encode=lambda self, y: (None, change(y)))


class PerSplit(Forest):
    def member(self, X, y):
        drawn = self.rows(len(X))
        return Tree(choose=self.features).fit(X[drawn], y[drawn]), slice(None)


class OneSeedForAllTrees(Forest):
    def member(self, X, y):
        self.rng = self.generator()
        return super().member(X, y)


class RowsAndTargetsApart(Forest):
    def member(self, X, y):
        features = self.features(X.shape[1])
        return Tree().fit(X[self.rows(len(X))][:, features], y[self.rows(len(X))]), features


class KeepsOldTrees(Forest):
    def fit(self, X, y):
        self.trees = getattr(self, "trees", []) + super().fit(X, y).trees
        return self


class WithMembers(classes.WithMembers, Forest):
    pass


class HidesAMember(WithMembers):
    def fit(self, X, y):
        super().fit(X, y)
        self.estimators_[0] = self.estimators_[-1]
        return self


LEGITIMATE = {
    "plain": (Forest, {"criterion": "squared error", "threshold": "midpoint", "depth": "over 20", "leaf_rows": "1"}),
    "depth 3": (with_trees(depth=3), {"depth": "at most 3"}),
    "stumps": (with_trees(depth=1), {"depth": "at most 1", "criterion": "squared error"}),
    "leaves of 5": (with_trees(leaf=5), {"leaf_rows": "about 5", "depth": "over 20"}),
    "left thresholds": (tree(threshold=lambda self, below, above: below), {"threshold": "lower value"}),
    "absolute error": (
        with_trees(cost=lambda y: np.abs(y - np.median(y)).sum(), depth=2),
        {"criterion": "absolute error"},
    ),
    "with members": (WithMembers, {}),
}

#: Each faulty forest, the finding that must name its fault, and whether that is a fault in any forest.
FAULTY = {
    "sum of the trees": (combined(lambda answers: answers.sum(axis=0)), "divisor", True),
    "divided by one tree more": (combined(lambda answers: answers.sum(axis=0) / (len(answers) + 1)), "divisor", True),
    "median of the trees": (combined(lambda answers: np.median(answers, axis=0)), "median-of-trees", True),
    "running mean of two": (
        combined(lambda answers: np.average(answers, 0, 2.0 ** np.maximum(np.arange(len(answers)), 1))),
        "tree-count",
        True,
    ),
    "later trees weigh more": (
        combined(lambda answers: np.average(answers, 0, np.sqrt(1 + np.arange(len(answers))))),
        "mean-of-trees",
        False,
    ),
    "one tree dropped": (combined(lambda answers: answers[len(answers) > 1 :].mean(axis=0)), "tree-count", True),
    "only the last tree": (combined(lambda answers: answers[-1]), "identical-trees", True),
    "at most 50 trees": (combined(lambda answers: answers[:50].mean(axis=0)), "tree-cap", True),
    "predictions rounded": (combined(lambda answers: answers.mean(axis=0).round(2)), "fractional-targets", True),
    "predictions clipped": (combined(lambda answers: answers.mean(axis=0).clip(0)), "negative-targets", True),
    "targets cast to integers": (targets(lambda y: y.astype(int)), "fractional-targets", True),
    "targets in float32": (targets(lambda y: y.astype(np.float32)), "target-offset", True),
    "leaves in the targets' type": (with_trees(value=lambda y: y.dtype.type(y.mean())), "integer-targets", True),
    "median leaves": (with_trees(value=np.median), "leaf-values", False),
    "a leaf's first row": (with_trees(value=lambda y: y[0]), "leaf-values", False),
    "a leaf's largest target": (with_trees(value=np.max), "leaf-values", True),
    "a leaf's distinct targets": (with_trees(value=lambda y: np.unique(y).mean()), "leaf-values", True),
    "a leaf's sum": (with_trees(value=np.sum), "pure-leaves", True),
    "an unsplit tree says 0": (
        tree(answer=lambda self, row: Tree.answer(self, row) * isinstance(self.root, tuple)),
        "constant-target",
        True,
    ),
    "unweighted variances": (with_trees(cost=np.var, depth=3), "split-unweighted", True),
    "standard deviations": (with_trees(cost=lambda y: len(y) * y.std(), depth=3), "split-deviations", False),
    "the worst split": (tree(best=lambda self, splits: max(splits)), "split-choice", True),
    "the first split": (tree(best=lambda self, splits: splits[0]), "split-choice", False),
    "a fixed least gain": (with_trees(gain=1e-7), "target-unit", True),
    "no bootstrap": (rows(lambda rng, n: np.arange(n)), "bootstrap", False),
    "no replacement": (rows(lambda rng, n: rng.permutation(n)[: math.ceil(0.6 * n)]), "bootstrap", False),
    "repeated draws dropped": (rows(lambda rng, n: np.unique(rng.choice(n, n))), "repeats-dropped", True),
    "one draw short": (rows(lambda rng, n: rng.choice(n, n - 1)), "sample-size", False),
    "last row left out": (rows(lambda rng, n: rng.choice(n - 1, n)), "row-never-drawn", True),
    "at most 1,000 draws": (rows(lambda rng, n: rng.choice(n, min(n, 1000))), "row-cap", False),
    "only the first 2,000 rows": (rows(lambda rng, n: rng.choice(min(n, 2000), n)), "row-cap", True),
    "never splits": (with_trees(depth=0), "learning", True),
    "rows and targets apart": (RowsAndTargetsApart, "rows-and-labels", True),
    "one sample for all trees": (forest(Forest, rows=once(Forest.rows)), "shared-rows", True),
    "one subset for all trees": (forest(Forest, features=once(Forest.features)), "shared-features", True),
    "one seed for all trees": (OneSeedForAllTrees, "identical-trees", True),
    "features per split": (PerSplit, "features-per-split", False),
    "a third of the features": (
        forest(Forest, features=lambda self, m: self.rng.permutation(m)[: max(1, m // 3)]),
        "feature-count",
        False,
    ),
    "columns not remapped": (
        forest(Forest, votes=lambda self, X: [tree.predict(X) for tree, _ in self.trees]),
        "columns",
        True,
    ),
    "refit keeps old trees": (KeepsOldTrees, "refit", True),
    "exposes other members": (HidesAMember, "member-mean", True),
}
