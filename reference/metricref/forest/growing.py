"""Grows CART trees, many at once and a level at a time. Each feature is sorted once, and no data is copied."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .nodes import Array, Nodes
from .splitting import Level, Samples, best_cuts


@dataclass(frozen=True)
class Table:
    """The training data, which every tree shares."""

    X: Array
    #: Class indices.
    y: Array
    classes: int
    #: [feature, position]: the rows in that feature's order, and the rank of each one's value.
    order: Array
    ranks: Array

    @classmethod
    def of(cls, X: Array, y: Array, classes: int) -> Table:
        order, ranks = np.zeros((2, *X.T.shape), dtype=np.min_scalar_type(len(X)))
        for feature, column in enumerate(X.T):
            order[feature] = np.argsort(column)
            values = column[order[feature]]
            ranks[feature, 1:] = np.cumsum(values[1:] != values[:-1])
        return cls(X, y, classes, order, ranks)


def grow(
    table: Table, features: Array, counts: Array, weights: Array, max_depth: int | None, min_leaf: int
) -> list[Nodes]:
    """Tree t sees the columns `features[t]`, and row r `counts[t, r]` times, with the total weight `weights[t, r]`.

    A node is split, even for no gain, unless it is pure, `max_depth` deep, or has no cut that leaves `min_leaf` rows
    on both sides. A tree numbers its features by their place in `features[t]`.
    """
    trees, rows = counts.shape
    samples = Samples(np.tile(table.y, trees), weights.ravel(), counts.ravel())
    order, ranks = _roots(table, features, counts)
    # Each pass makes the nodes of one depth. `node` says which of them holds each sample in order[0].
    tree, node, made = np.arange(trees), order[0] // rows, 0
    levels: list[tuple[Array, Nodes]] = []
    while len(tree):
        cells = node * table.classes + samples.label.take(order[0])
        totals = np.bincount(cells, samples.weight.take(order[0]), len(tree) * table.classes).reshape(len(tree), -1)
        nodes = Nodes(np.zeros_like(tree), np.full(len(tree), np.inf), made + np.arange(len(tree)), totals)
        made += len(tree)
        mixed = (np.count_nonzero(totals, axis=1) > 1) & (len(levels) != max_depth)
        levels.append((tree, nodes))
        if not mixed.any():
            break
        level, ids = _regroup(order, ranks, node, mixed, totals, len(samples.label), siblings=len(levels) > 1)
        can_split, feature, last = best_cuts(level, samples, min_leaf)
        parents, feature, cut = ids[can_split], feature[can_split], last[can_split]
        columns = features[tree[parents], feature]
        below, above = (table.X[level.order[feature, position] % rows, columns] for position in (cut, cut + 1))
        nodes.feature[parents], nodes.threshold[parents] = feature, _between(below, above)
        nodes.left[parents] = made + 2 * np.arange(len(parents))
        order, ranks, node = _descend(level, can_split, feature, cut, len(samples.label))
        tree = np.repeat(tree[parents], 2)
    return _separate(levels, trees)


def _roots(table: Table, features: Array, counts: Array) -> tuple[Array, Array]:
    """Each tree's drawn rows in each of its features' orders. Sample t·rows + r is row r in tree t."""
    trees, rows = counts.shape
    order = table.order[features.T] + rows * np.arange(trees)[:, None]
    drawn = np.flatnonzero((counts > 0).take(order)).reshape(len(order), -1)
    return order.take(drawn), table.ranks[features.T].take(drawn)


def _between(below: Array, above: Array) -> Array:
    """The midpoint, unless it rounds to the upper value."""
    middle = below / 2 + above / 2
    return np.where((below <= middle) & (middle < above), middle, below)


def _regroup(
    order: Array, ranks: Array, node: Array, mixed: Array, totals: Array, samples: int, siblings: bool
) -> tuple[Level, Array]:
    """Drops the leaves, and moves all left children before all right ones, which keeps every node's rows sorted."""
    side = np.where(mixed, np.arange(len(mixed)) % 2 if siblings else 0, -1).astype(np.int8)
    by_sample = np.empty(samples, dtype=np.int8)
    by_sample[order[0]] = side.take(node)
    sides = by_sample.take(order)
    kept = np.hstack([np.flatnonzero(sides == which).reshape(len(order), -1) for which in (0, 1)])
    ids = np.concatenate([np.flatnonzero(side == which) for which in (0, 1)])
    return Level(order.take(kept), ranks.take(kept), np.bincount(node)[ids], totals[ids].sum(axis=1)), ids


def _descend(level: Level, can_split: Array, feature: Array, cut: Array, samples: int) -> tuple[Array, Array, Array]:
    """The samples of the nodes that were split, and the child that each goes to."""
    order, ranks, sizes, starts = level.order, level.ranks, level.sizes[can_split], level.starts[can_split]
    if not can_split.all():
        kept = level.spread(can_split)
        order, ranks = order.compress(kept, axis=1), ranks.compress(kept, axis=1)
    on_the_left = cut + 1 - starts
    children = np.repeat(np.arange(2 * len(sizes)), np.column_stack([on_the_left, sizes - on_the_left]).ravel())
    by_sample = np.empty(samples, dtype=np.intp)
    by_sample[order.take(np.repeat(feature * len(children), sizes) + np.arange(len(children)))] = children
    return order, ranks, by_sample.take(order[0])


def _separate(levels: list[tuple[Array, Nodes]], trees: int) -> list[Nodes]:
    """From nodes listed by depth to one set of nodes for each tree."""
    tree = np.concatenate([tree for tree, _ in levels])
    feature, threshold, left, totals = (np.concatenate(parts) for parts in zip(*(n for _, n in levels), strict=True))
    own = np.split(np.argsort(tree, kind="stable"), np.cumsum(np.bincount(tree, minlength=trees))[:-1])
    renumbered = np.empty(len(tree), dtype=np.int32)
    for ids in own:
        renumbered[ids] = np.arange(len(ids))
    return [Nodes(feature[ids].astype(np.int32), threshold[ids], renumbered[left[ids]], totals[ids]) for ids in own]
