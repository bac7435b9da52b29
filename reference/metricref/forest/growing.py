"""Grows CART trees, many at once and a level at a time. Each feature is sorted once, and no data is copied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .criteria import Criterion
from .levels import Level
from .nodes import Array, Nodes, Shares, Tree, take
from .splitting import WEIGHT_BITS, Cuts, Samples, best_cuts

#: Where a sample goes after a level.
_LEFT, _RIGHT, _LEAF = np.arange(3, dtype=np.int8)


@dataclass(frozen=True)
class Table:
    """The training data, which every tree shares."""

    X: Array
    criterion: Criterion
    #: [feature, position]: the rows in that feature's order, and the rank of each one's value.
    order: Array
    ranks: Array

    @classmethod
    def of(cls, X: Array, criterion: Criterion) -> Table:
        order, ranks = np.zeros((2, *X.T.shape), dtype=np.min_scalar_type(len(X)))
        for feature, column in enumerate(X.T):
            order[feature] = by_value = column.argsort()
            values = column[by_value]
            ranks[feature, 1:] = np.cumsum(values[1:] != values[:-1])
        return cls(X, criterion, order, ranks)

    def ranks_by_row(self) -> Array:
        """[feature, row]. They sort as the values do, and faster."""
        ranks = np.empty_like(self.ranks)
        np.put_along_axis(ranks, self.order, self.ranks, axis=1)
        return ranks


class Limits(NamedTuple):
    max_depth: int | None
    min_samples_leaf: int


class SplitDraws(NamedTuple):
    """Each split tries only so many features, which its tree's generator draws."""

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
    trees, rows = counts.shape
    if weights is None and counts[0].sum() >> WEIGHT_BITS:
        weights = counts.astype(float)
    samples = Samples(np.tile(table.criterion.y, trees), counts.ravel(), None if weights is None else weights.ravel())
    node_of = np.arange(trees).repeat(rows)
    level, nodes, made = _roots(table, features, counts, samples), np.arange(trees), trees
    mixed = _mixed(take(samples.y, level.order[0]), level.starts)
    level = _regroup(level, level.order[0], level.sizes, np.where(mixed, _LEFT, _LEAF))
    nodes = nodes[mixed]
    splits = [_Splits(*np.zeros((5, 0), dtype=np.intp))]
    while len(nodes):
        cuts = _cuts(level, samples, table, limits, draws)
        in_order = take(level.order, level.cells(cuts.feature))
        parents, last = np.flatnonzero(cuts.exists), cuts.last[cuts.exists]
        splits.append(
            _Splits(nodes[parents], cuts.feature[parents], in_order[last], in_order[last + 1], cuts.gain[parents])
        )
        # [node, side]. Both parts of a node that has no cut stay in that node.
        children = np.column_stack([nodes, nodes])
        children[parents] = np.arange(made, made + 2 * len(parents)).reshape(-1, 2)
        made += 2 * len(parents)
        starts = np.column_stack([level.starts, cuts.last + 1]).ravel()
        sizes = np.column_stack([cuts.last + 1 - level.starts, level.ends - cuts.last])
        node_of[in_order] = children.repeat(sizes.ravel())
        if len(splits) - 1 == limits.max_depth:
            break
        goes_on = _mixed(take(samples.y, in_order), starts).reshape(-1, 2) & cuts.exists[:, None]
        level = _regroup(level, in_order, sizes.ravel(), np.where(goes_on, (_LEFT, _RIGHT), _LEAF).ravel())
        nodes = children.T[goes_on.T]
    every_split = _Splits(*map(np.concatenate, zip(*splits, strict=True)))
    return _separate(table, features, samples, every_split, node_of)


def _roots(table: Table, features: Array, counts: Array, samples: Samples) -> Level:
    """Each tree's drawn rows in each of its features' orders. Sample t·rows + r is row r in tree t."""
    trees, rows = counts.shape
    order = table.order[features.T] + rows * np.arange(trees)[:, None]
    drawn = np.flatnonzero(take(counts > 0, order)).reshape(len(order), -1)
    sizes, scratch = np.count_nonzero(counts, axis=1), np.empty(len(samples.y), dtype=np.int64)
    return Level(take(order, drawn), take(table.ranks[features.T], drawn), sizes, scratch)


def _mixed(y: Array, starts: Array) -> Array:
    """Whether each run of targets holds two that differ."""
    differs = np.empty(len(y), dtype=bool)
    np.not_equal(y[1:], y[:-1], out=differs[1:])
    differs[starts] = False
    mixed: Array = np.logical_or.reduceat(differs, starts)
    return mixed


def _regroup(level: Level, samples: Array, sizes: Array, sides: Array) -> Level:
    """Drops the leaves, and moves all left children before all right ones, which keeps every node's rows sorted."""
    side_of = np.empty(len(level.scratch), dtype=np.int8)
    side_of[samples] = sides.repeat(sizes)
    goes = take(side_of, level.order)
    kept = np.hstack([np.flatnonzero(goes == side).reshape(len(goes), -1) for side in (_LEFT, _RIGHT)])
    sizes = np.concatenate([sizes[sides == side] for side in (_LEFT, _RIGHT)])
    return Level(take(level.order, kept), take(level.ranks, kept), sizes, level.scratch)


def _cuts(level: Level, samples: Samples, table: Table, limits: Limits, draws: SplitDraws | None) -> Cuts:
    if draws is None:
        return best_cuts(level, samples, table.criterion, limits.min_samples_leaf)
    tree = level.order[0, level.starts] // len(table.X)
    lots = np.empty((len(tree), len(level.order)))
    for index in np.unique(tree):
        own = np.flatnonzero(tree == index)
        lots[own] = draws.generators[index].random((len(own), len(level.order)))
    # A feature that is constant in a node cannot split it, so it is drawn last.
    is_constant = level.ranks[:, level.starts] == level.ranks[:, level.ends]
    tried = np.sort((lots.T + is_constant).argsort(axis=0)[: draws.features], axis=0)
    cuts = best_cuts(level.narrowed(tried), samples, table.criterion, limits.min_samples_leaf)
    return cuts._replace(feature=tried[cuts.feature, np.arange(len(tree))])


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
        for own, gain in zip(map(slice, roots.tolist(), (roots + sizes).tolist()), gains, strict=True)
    ]


def _shares_in(shares: Shares, nodes: slice) -> Shares:
    own = slice(*shares.node.searchsorted([nodes.start, nodes.stop]))
    return Shares(shares.node[own] - nodes.start, shares.label[own], shares.share[own])
