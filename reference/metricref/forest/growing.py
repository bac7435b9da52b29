"""Grows CART trees, many at once and a level at a time. They see only the ranks of the features' values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .criteria import Criterion
from .histograms import Histogram
from .levels import Level
from .nodes import Array, Nodes, Shares, Tree, indices_of, take
from .splitting import WEIGHT_BITS, Cuts, Samples, Weights, best_cuts


@dataclass(frozen=True)
class Table:
    """The training data, which every tree shares."""

    X: Array
    criterion: Criterion
    #: [feature, row]: how many distinct values of that feature are smaller.
    ranks: Array
    #: The rows sorted by their content, so that nothing depends on the order in which they came.
    order: Array

    @classmethod
    def of(cls, X: Array, criterion: Criterion) -> Table:
        ranks = np.empty(X.T.shape, dtype=np.min_scalar_type(len(X)))
        for feature, column in enumerate(X.T):
            ranks[feature] = np.unique(column, return_inverse=True)[1]
        return cls(X, criterion, ranks, np.lexsort((criterion.y, *ranks)))


class Limits(NamedTuple):
    max_depth: int | None
    min_samples_leaf: int


class SplitDraws(NamedTuple):
    """Each split tries only so many features, which its tree's generator draws. Such trees see every column."""

    features: int
    generators: Sequence[np.random.Generator]


class _Splits(NamedTuple):
    """Nodes that were split. The children of the i-th, counted over all levels, are the nodes trees + 2i and 2i + 1."""

    node: Array
    feature: Array
    #: The samples on either side of the cut.
    below: Array
    above: Array
    gain: Array


def grow(
    table: Table,
    features: Array,
    counts: Array,
    limits: Limits,
    weights: Array | None = None,
    draws: SplitDraws | None = None,
) -> list[Tree]:
    """Tree t sees the columns `features[t]`, and row r `counts[t, r]` times, with the total weight `weights[t, r]`.

    A node is split, even for no gain, unless it is pure, `max_depth` deep, or has no cut that leaves
    `min_samples_leaf` rows on both sides. A tree numbers its features by their place in `features[t]`.
    """
    trees = len(counts)
    if weights is None and counts[0].sum() >> WEIGHT_BITS:
        weights = counts.astype(float)
    samples = Samples(np.tile(table.criterion.y, trees), counts.ravel(), None if weights is None else weights.ravel())
    splits, leaf_of = _split(table, features, samples, limits, draws)
    return _separate(table, features, samples, splits, leaf_of)


def _split(
    table: Table, features: Array, samples: Samples, limits: Limits, draws: SplitDraws | None
) -> tuple[_Splits, Array]:
    """Every split, and the node in which each sample ends."""
    trees = made = len(features)
    level, nodes, node_of = _roots(table, samples), np.arange(trees), np.arange(trees).repeat(len(table.X))
    histogram, is_right, may_split = None, np.zeros(len(level.sample), dtype=bool), np.ones(trees, dtype=bool)
    splits = [_Splits(*np.zeros((5, 0), dtype=np.intp))]
    while len(splits) - 1 != limits.max_depth:
        goes_on = may_split & level.varies(take(samples.y, level.sample))
        (level, kept), nodes = level.only(goes_on, is_right), nodes[goes_on]
        if not level.nodes:
            break
        weights = Weights.of(level, samples)
        if histogram is None or draws:
            tried = _draw_features(table, level, draws) if draws else np.arange(features.shape[1])[:, None]
            histogram = _histogram(table, features, level, tried, weights)
        else:
            histogram.descend(kept, take(is_right, kept), weights.of_samples)
        del kept
        cuts = best_cuts(level, histogram, samples, weights, table.criterion, limits.min_samples_leaf)
        is_right, below, above = _sides(level, histogram, cuts)
        feature = tried[cuts.feature, np.arange(level.nodes)] if draws else cuts.feature
        parents = indices_of(cuts.exists)
        splits.append(_Splits(*(take(part, parents) for part in (nodes, feature, below, above, cuts.gain))))
        # The left children, and then the right ones. Both parts of a node that has no cut stay in that node.
        nodes, may_split = np.concatenate([nodes, nodes]), np.concatenate([cuts.exists, cuts.exists])
        nodes[parents] = lefts = np.arange(made, made + 2 * len(parents), 2)
        nodes[parents + level.nodes] = lefts + 1
        made += 2 * len(parents)
        level = Level(level.sample, level.node + is_right * level.nodes, 2 * level.nodes)
        node_of[level.sample] = level.spread(nodes)
    return _Splits(*map(np.concatenate, zip(*splits, strict=True))), node_of


def _roots(table: Table, samples: Samples) -> Level:
    """Each tree's drawn rows."""
    rows = len(table.X)
    every = (table.order + np.arange(0, len(samples.y), rows)[:, None]).ravel()
    drawn = take(every, indices_of(take(samples.count, every) > 0))
    return Level(drawn, drawn // rows, len(samples.y) // rows)


def _sides(level: Level, histogram: Histogram, cuts: Cuts) -> tuple[Array, Array, Array]:
    """Whether each sample goes right, and for each node a sample just below its cut and one just above."""
    bins_past_cut = histogram.bins_of(level.spread(cuts.feature)) - level.spread(cuts.last)
    below, above = (level.one_of(level.sample, indices_of(bins_past_cut == bins)) for bins in (0, 1))
    return bins_past_cut > 0, below, above


def _draw_features(table: Table, level: Level, draws: SplitDraws) -> Array:
    """[feature, node]: the columns that each node tries, in ascending order."""
    rows, width = table.X.shape
    starts = level.node.searchsorted(np.arange(level.nodes))
    tree = take(level.sample, starts) // rows
    lots = np.empty((level.nodes, width))
    for index in np.unique(tree):
        own = indices_of(tree == index)
        lots[own] = draws.generators[index].random((len(own), width))
    # A feature that is constant in a node cannot split it, so it is drawn last.
    ranks = table.ranks.take(level.sample % rows, axis=1)
    is_constant = np.minimum.reduceat(ranks, starts, axis=1) == np.maximum.reduceat(ranks, starts, axis=1)
    drawn: Array = (lots.T + is_constant).argsort(axis=0)[: draws.features]
    return np.sort(drawn, axis=0)


def _histogram(table: Table, features: Array, level: Level, tried: Array, weights: Weights) -> Histogram:
    """Counted afresh. `tried` [feature, node] says which of its tree's `features` each node tries."""
    rows, criterion = len(table.X), table.criterion
    columns = features[level.one_of(level.sample) // rows, tried]
    row = level.sample % rows
    ranks = take(table.ranks, (columns * rows).take(level.node, axis=1) + row)
    labels = take(criterion.y, row) if criterion.counts_classes_apart else None
    return Histogram(level, ranks, weights.of_samples, labels)


def _between(below: Array, above: Array) -> Array:
    """The midpoint, unless it rounds to the upper value."""
    middle = below / 2 + above / 2
    return np.where((below <= middle) & (middle < above), middle, below)


def _separate(table: Table, features: Array, samples: Samples, splits: _Splits, node_of: Array) -> list[Tree]:
    """From nodes numbered by depth to one set of nodes for each tree."""
    trees, width = features.shape
    split_tree, below = np.divmod(splits.below, len(table.X))
    tree = np.concatenate([np.arange(trees), split_tree.repeat(2)])
    # Each node's place when they are listed tree by tree.
    place = np.empty_like(tree)
    place[tree.astype(np.min_scalar_type(trees)).argsort(kind="stable")] = np.arange(len(tree))
    sizes = np.bincount(tree)
    roots, parents = place[:trees], place[splits.node]
    feature, threshold = np.zeros(len(tree), dtype=np.int32), np.full(len(tree), np.inf)
    feature[parents], columns = splits.feature, features[split_tree, splits.feature]
    threshold[parents] = _between(table.X[below, columns], table.X[splits.above % len(table.X), columns])
    left = np.arange(len(tree), dtype=np.int32)
    left[parents] = place[trees::2]
    left -= roots.repeat(sizes)
    drawn = np.flatnonzero(samples.count)
    weights = (samples.count if samples.weight is None else samples.weight).take(drawn)
    value, shares = table.criterion.leaves(place[node_of[drawn]], samples.y[drawn], weights, len(tree))
    gains = np.bincount(split_tree * width + splits.feature, splits.gain, features.size).reshape(features.shape)
    return [
        Tree(Nodes(feature[own], threshold[own], left[own], value[own]), shares and _shares_in(shares, own), gain)
        for own, gain in zip(map(slice, roots.tolist(), (roots + sizes).tolist(), strict=True), gains, strict=True)
    ]


def _shares_in(shares: Shares, nodes: slice) -> Shares:
    own = slice(*shares.node.searchsorted([nodes.start, nodes.stop]))
    return Shares(shares.node[own] - nodes.start, shares.label[own], shares.share[own])
