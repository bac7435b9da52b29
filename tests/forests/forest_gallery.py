"""Forests as people write them: one that is right, its legitimate variants, and one mistake after another."""

import math
from collections import Counter

import numpy as np


class Tree:
    """CART in plain Python, which counts a repeated row each time."""

    def __init__(self, depth=math.inf, leaf=1, split=2, choose=lambda features: features, first=False):
        self.depth, self.leaf, self.split, self.choose, self.first = depth, leaf, split, choose, first

    def fit(self, X, y):
        self.root = self.grow(list(zip(X.tolist(), y.tolist(), strict=True)), 0)
        return self

    def grow(self, rows, depth):
        counts, best = Counter(label for _, label in rows), None
        if len(counts) > 1 and depth < self.depth and len(rows) >= self.split:
            for feature in self.choose(range(len(rows[0][0]))):
                rows = sorted(rows, key=lambda row: row[0][feature])
                left = Counter()
                for size in range(1, len(rows)):
                    left[rows[size - 1][1]] += 1
                    below, above = rows[size - 1][0][feature], rows[size][0][feature]
                    if below < above and self.leaf <= size <= len(rows) - self.leaf:
                        score = self.score(left, counts, size, len(rows) - size)
                        if best is None or (score > best[0] and not self.first):
                            best = score, feature, self.threshold(below, above), rows[:size], rows[size:]
        if best is None:
            return {label: count / len(rows) for label, count in sorted(counts.items())}
        return best[1], best[2], self.grow(best[3], depth + 1), self.grow(best[4], depth + 1)

    def score(self, left, counts, size, rest):
        return sum(left[c] ** 2 / size + (n - left[c]) ** 2 / rest for c, n in counts.items())

    def threshold(self, below, above):
        return (below + above) / 2

    def shares(self, row):
        node = self.root
        while isinstance(node, tuple):
            node = node[2] if row[node[0]] <= node[1] else node[3]
        return node

    def predict(self, X):
        return [max(shares, key=shares.get) for shares in map(self.shares, X.tolist())]


class Forest:
    def __init__(self, n_estimators=5, random_state=None):
        self.n_estimators, self.random_state = n_estimators, random_state

    def fit(self, X, y):
        self.rng = self.generator()
        self.classes, y = self.encode(y)
        self.trees = [self.member(X, y) for _ in range(self.n_estimators)]
        return self

    def generator(self):
        return np.random.default_rng(self.random_state)

    def encode(self, y):
        return np.unique(y, return_inverse=True)

    def member(self, X, y):
        rows, features = self.rows(len(X)), self.features(X.shape[1])
        return self.tree().fit(X[rows][:, features], y[rows]), features

    def tree(self):
        return Tree()

    def rows(self, n):
        return self.rng.choice(n, n)

    def features(self, m):
        return self.rng.choice(m, math.isqrt(m), replace=False)

    def votes(self, X):
        return [tree.predict(X[:, features]) for tree, features in self.trees]

    def winner(self, votes):
        return np.bincount(votes).argmax()

    def predict(self, X):
        return self.classes[[self.winner(votes) for votes in zip(*self.votes(X), strict=True)]]


def forest(base=Forest, **methods):
    return type("Forest", (base,), methods)


def with_trees(base=Forest, **settings):
    return forest(base, tree=lambda self: Tree(**settings))


class Zeroing(Forest):
    def zeroed(self, X, features):
        return X * np.isin(np.arange(X.shape[1]), features)

    def member(self, X, y):
        rows = self.rows(len(X))
        return self.tree().fit(self.zeroed(X, self.features(X.shape[1]))[rows], y[rows]), slice(None)


class ZeroingInPlace(Zeroing):
    def zeroed(self, X, features):
        X[:] = super().zeroed(X, features)
        return X


class Soft(Forest):
    def predict_proba(self, X):
        shares = [[tree.shares(row) for row in X[:, features].tolist()] for tree, features in self.trees]
        return np.mean([[[s.get(c, 0) for c in range(len(self.classes))] for s in own] for own in shares], axis=0)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]


class PerSplit(Forest):
    def member(self, X, y):
        rows, tree = self.rows(len(X)), Tree(choose=lambda features: self.features(len(features)))
        return tree.fit(X[rows], y[rows]), slice(None)


class RowsAndLabelsApart(Forest):
    def member(self, X, y):
        features = self.features(X.shape[1])
        return Tree().fit(X[self.rows(len(X))][:, features], y[self.rows(len(X))]), features


class OneSeedForAllTrees(Forest):
    def member(self, X, y):
        self.rng = self.generator()
        return super().member(X, y)


class SeedPerTree(Forest):
    def fit(self, X, y):
        self.seeds = iter(range(1000 * self.random_state, 2**32))
        return super().fit(X, y)

    def member(self, X, y):
        self.rng = np.random.RandomState(next(self.seeds))
        return super().member(X, y)


class KeepsOldTrees(Forest):
    def fit(self, X, y):
        old = getattr(self, "trees", [])
        self.trees = old + super().fit(X, y).trees
        return self


class SharedTrees(Forest):
    def fit(self, X, y):
        type(self).trees = vars(super().fit(X, y)).pop("trees")
        return self


class TreesPileUp(Forest):
    def fit(self, X, y):
        type(self).trees = getattr(self, "trees", []) + vars(super().fit(X, y)).pop("trees")
        return self


class SortsItsArguments(Forest):
    def fit(self, X, y):
        order = np.argsort(y, kind="stable")
        super().fit(X, y)
        X[:], y[:] = X[order], y[order]
        return self


class WeightedByAccuracy(Forest):
    def fit(self, X, y):
        super().fit(X, y)
        self.skill = [np.mean(self.classes[votes] == y) + 1e-9 for votes in self.votes(X)]
        return self

    def winner(self, votes):
        return np.bincount(votes, self.skill).argmax()


class MisalignedClasses(Forest):
    def member(self, X, y):
        rows, features = self.rows(len(X)), self.features(X.shape[1])
        return Tree().fit(X[rows][:, features], np.unique(y[rows], return_inverse=True)[1]), features


class UpperThreshold(Tree):
    def threshold(self, below, above):
        return above


class Unweighted(Tree):
    def score(self, left, counts, size, rest):
        return sum((left[c] / size) ** 2 + ((n - left[c]) / rest) ** 2 for c, n in counts.items())


class WithMembers(Forest):
    def fit(self, X, y):
        self.estimators_, self.estimators_features_, self.estimators_samples_ = [], [], []
        return super().fit(X, y)

    def rows(self, n):
        self.estimators_samples_.append(super().rows(n))
        return self.estimators_samples_[-1]

    def member(self, X, y):
        tree, features = super().member(X, y)
        tree.n_features_in_ = len(features)
        self.estimators_.append(tree)
        self.estimators_features_.append(features)
        return tree, features


class WithOptions(Forest):
    def __init__(self, n_estimators, random_state, oob_score=False):
        super().__init__(n_estimators, random_state)

    def fit(self, X, y):
        self.oob_score_ = np.mean(super().fit(X, y).predict(X) == y)
        return self


def once(draw):
    """The draw is made once for each fit."""

    def shared(self, size):
        if getattr(self, "drawn", (None,))[0] is not self.rng:
            self.drawn = self.rng, draw(self, size)
        return self.drawn[1]

    return shared


def draws(count, base=Forest):
    return forest(base, rows=lambda self, n: self.rng.choice(n, max(1, int(count(n)))))


def width(count, replace=False):
    return forest(features=lambda self, m: self.rng.choice(m, max(1, min(m, int(count(m)))), replace=replace))


def winner(rule):
    return forest(winner=lambda self, votes: rule(votes))


def largest(votes):
    return max(sorted(set(votes), reverse=True), key=votes.count)


def first_seen(y):
    classes = np.array(list(dict.fromkeys(y.tolist())))
    return classes, (y[:, None] == classes).argmax(axis=1)


def seed_globally(self):
    np.random.seed(self.random_state)
    return np.random


LEAVES_OF_5, DEPTH_3 = with_trees(leaf=5), with_trees(depth=3)
LEGITIMATE = {
    "plain": Forest,
    "zeroing": Zeroing,
    "leaves of 5": LEAVES_OF_5,
    "leaves of 2": with_trees(leaf=2),
    "leaves of 15": with_trees(leaf=15),
    "nodes of 4": with_trees(split=4),
    "nodes of 10": with_trees(split=10),
    "depth 3": DEPTH_3,
    "stumps": with_trees(depth=1),
    "soft": Soft,
    "soft with leaves of 5": with_trees(Soft, leaf=5),
    "seed per tree": SeedPerTree,
    "with members": WithMembers,
}

#: Each faulty forest, and the finding that must name its fault.
FAULTY = {
    "no bootstrap": (forest(rows=lambda self, n: np.arange(n)), "bootstrap"),
    "no replacement": (forest(rows=lambda self, n: self.rng.permutation(n)[: round(0.632 * n)]), "bootstrap"),
    "no bootstrap, depth 3": (forest(DEPTH_3, rows=lambda self, n: np.arange(n)), "bootstrap"),
    "no bootstrap, leaves of 5": (forest(LEAVES_OF_5, rows=lambda self, n: np.arange(n)), "bootstrap-law"),
    "repeated draws dropped": (forest(rows=lambda self, n: np.unique(self.rng.choice(n, n))), "bootstrap-law"),
    "half the draws": (draws(lambda n: n / 2), "sample-size"),
    "0.8 of the draws, depth 3": (draws(lambda n: 0.8 * n, DEPTH_3), "sample-size"),
    "0.8 of the draws, leaves of 5": (draws(lambda n: 0.8 * n, LEAVES_OF_5), "bootstrap-law"),
    "one draw short": (draws(lambda n: n - 1), "sample-size"),
    "twice the draws": (draws(lambda n: 2 * n), "sample-size"),
    "at most 100 draws": (draws(lambda n: min(n, 100)), "sample-size"),
    "last row left out": (forest(rows=lambda self, n: self.rng.choice(n - 1, n)), "row-never-drawn"),
    "first row left out": (forest(rows=lambda self, n: self.rng.integers(1, n, n)), "row-never-drawn"),
    "rounded row indices": (
        forest(rows=lambda self, n: np.rint(self.rng.random(n) * (n - 1)).astype(int)),
        "row-bias",
    ),
    "rows and labels apart": (RowsAndLabelsApart, "rows-and-labels"),
    "one sample for all trees": (forest(rows=once(Forest.rows)), "shared-rows"),
    "one subset for all trees": (forest(features=once(Forest.features)), "shared-features"),
    "one seed for all trees": (OneSeedForAllTrees, "identical-trees"),
    "one seed, leaves of 5": (with_trees(OneSeedForAllTrees, leaf=5), "identical-trees"),
    "only the last tree votes": (winner(lambda votes: votes[-1]), "identical-trees"),
    "features with replacement": (width(math.sqrt, replace=True), "features-replacement"),
    "root rounded up": (width(lambda m: math.ceil(m**0.5)), "feature-count"),
    "a third of the features": (width(lambda m: m / 3), "feature-count"),
    "all features": (width(lambda m: m), "feature-count"),
    "features per split": (PerSplit, "features-per-split"),
    "last feature left out": (
        forest(features=lambda self, m: self.rng.permutation(max(1, m - 1))[: math.isqrt(m)]),
        "feature-never-drawn",
    ),
    "the first features": (forest(features=lambda self, m: np.arange(math.isqrt(m))), "feature-never-drawn"),
    "a window of features": (
        forest(features=lambda self, m: (self.rng.choice(m) + np.arange(math.isqrt(m))) % m),
        "feature-bias",
    ),
    "columns not remapped": (forest(votes=lambda self, X: [tree.predict(X) for tree, _ in self.trees]), "columns"),
    "columns sorted in predict": (
        forest(votes=lambda self, X: [tree.predict(X[:, np.sort(features)]) for tree, features in self.trees]),
        "columns",
    ),
    "features cast to integers": (
        forest(member=lambda self, X, y: Forest.member(self, X.astype(int), y)),
        "feature-values",
    ),
    "splits on any feature": (
        forest(tree=lambda self: Tree(first=True)),
        "split-choice",
    ),
    "unweighted impurities": (forest(tree=lambda self: Unweighted()), "split-unweighted"),
    "at most 100 trees": (winner(lambda votes: np.bincount(votes[:100]).argmax()), "tree-cap"),
    "at most 1,000 draws": (draws(lambda n: min(n, 1000)), "row-cap"),
    "threshold on the wrong side": (forest(tree=lambda self: UpperThreshold()), "threshold-side"),
    "labels averaged": (winner(lambda votes: round(np.mean(votes))), "labels-averaged"),
    "median label": (winner(lambda votes: sorted(votes)[(len(votes) - 1) // 2]), "labels-median"),
    "any tree can say 1": (winner(max), "vote"),
    "least votes": (winner(lambda votes: np.bincount(votes, minlength=2).argmin()), "learning"),
    "a plurality is not enough": (
        winner(lambda votes: next((label for label in votes if 2 * votes.count(label) > len(votes)), min(votes))),
        "vote",
    ),
    "one tree dropped": (winner(lambda votes: np.bincount(votes[1:] or votes).argmax()), "tree-count"),
    "one tree counted twice": (winner(lambda votes: np.bincount([votes[0], *votes]).argmax()), "tree-count"),
    "always ten trees": (
        forest(__init__=lambda self, n_estimators, random_state: Forest.__init__(self, 10, random_state)),
        "tree-count",
    ),
    "votes counted in a byte": (winner(lambda votes: np.bincount(votes).astype(np.uint8).argmax()), "many-trees"),
    "weighted by accuracy": (WeightedByAccuracy, "weighted-vote"),
    "ties to the largest": (winner(largest), "tie-rule"),
    "ties to the first tree": (winner(lambda votes: Counter(votes).most_common(1)[0][0]), "tie-rule"),
    "ties to the label seen first": (forest(encode=lambda self, y: first_seen(y)), "tie-rule"),
    "classes misaligned": (MisalignedClasses, "missing-class"),
    "indices for labels": (
        forest(encode=lambda self, y: (np.arange(len(set(y))), np.unique(y, return_inverse=True)[1])),
        "label-indices",
    ),
    "labels as indices": (forest(encode=lambda self, y: (np.arange(len(set(y))), y)), "labels-refused"),
    "seed ignored": (forest(generator=lambda self: np.random.default_rng()), "repeatability"),
    "fixed seed": (forest(generator=lambda self: np.random.default_rng(42)), "seed-ignored"),
    "zero is no seed": (forest(generator=lambda self: np.random.default_rng(self.random_state or None)), "seed-zero"),
    "global generator": (forest(generator=lambda self: np.random), "global-generator"),
    "seeds the global generator": (forest(generator=seed_globally), "global-reseed"),
    "refit keeps old trees": (KeepsOldTrees, "refit"),
    "trees shared by instances": (SharedTrees, "shared-state"),
    "trees pile up in the class": (TreesPileUp, "shared-state"),
    "sorts its arguments": (SortsItsArguments, "mutation"),
    "zeroes in place": (ZeroingInPlace, "mutation"),
    "one label for each tree": (forest(predict=lambda self, X: [own[0] for own in self.votes(X)]), "prediction-count"),
    "only 1,000 rows predicted": (
        forest(predict=lambda self, X: np.resize(Forest.predict(self, X[:1000]), len(X))),
        "batch",
    ),
    "counts for probabilities": (
        forest(Soft, predict_proba=lambda self, X: Soft.predict_proba(self, X) * self.n_estimators),
        "probabilities",
    ),
    "weights ignored": (forest(fit=lambda self, X, y, sample_weight=None: Forest.fit(self, X, y)), "weights"),
    "scored in bag": (WithOptions, "oob-score"),
    "states other rows": (
        forest(WithMembers, rows=lambda self, n: (WithMembers.rows(self, n), Forest.rows(self, n))[1]),
        "member-rows",
    ),
}
