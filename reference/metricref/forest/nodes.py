"""A grown tree as arrays, and the walk from its root to a leaf."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
#: Setting finished rows aside costs as much as several steps, so it waits for so many: at first, and from then on.
_FIRST_STEPS, _LATER_STEPS = 12, 6


class Nodes(NamedTuple):
    """Node 0 is the root. A row goes to `left` if its `feature` is at most `threshold`, and else to `left + 1`.

    A leaf has an infinite threshold and is its own `left`, so a row that has arrived stays put.
    """

    feature: Array
    threshold: Array
    left: Array
    #: What a leaf predicts: a mean, or the index of its heaviest class.
    value: Array


class Shares(NamedTuple):
    """Each class's share of the weight, in the leaves that hold several classes. It is sorted by node."""

    node: Array
    label: Array
    share: Array


class Tree(NamedTuple):
    nodes: Nodes
    #: None in a regression tree.
    shares: Shares | None
    #: By how much the splits on each feature lower the weighted impurity, in a unit that a forest's trees share.
    gains: Array


def join(trees: Sequence[Nodes], features: Sequence[Array]) -> tuple[Nodes, Array]:
    """Several trees as one set of nodes that speak of the whole table's columns, and where each root is."""
    roots = np.cumsum([0, *(len(tree.left) for tree in trees[:-1])])
    joined = Nodes(
        np.concatenate([columns[tree.feature] for tree, columns in zip(trees, features, strict=True)]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate([tree.left + root for tree, root in zip(trees, roots, strict=True)]),
        np.concatenate([tree.value for tree in trees]),
    )
    return joined, roots


def leaves(nodes: Nodes, roots: Array, columns: Array) -> Array:
    """The leaf that each row of `columns` [feature, row] reaches from each root: [root, row]."""
    rows = columns.shape[1]
    cells, column_start = columns.ravel(), nodes.feature * rows
    reached = at = np.repeat(roots, rows)
    row = np.tile(np.arange(rows), len(roots))
    walkers, steps = np.arange(len(at)), _FIRST_STEPS
    while len(at):
        for _ in range(steps):
            cell = take(column_start, at)
            cell += row
            goes_right = take(cells, cell) > take(nodes.threshold, at)
            at = take(nodes.left, at)
            at += goes_right
        reached[walkers], steps = at, _LATER_STEPS
        going = np.flatnonzero(take(nodes.left, at) != at)
        at, row, walkers = take(at, going), take(row, going), take(walkers, going)
    return reached.reshape(len(roots), rows)


def take(values: Array, indices: Array) -> Array:
    """For indices that are in range, this mode is the fastest. Others wrap around."""
    return values.take(indices, mode="wrap")


def indices_of(mask: Array) -> Array:
    """As np.flatnonzero, whose wrappers take longer than the work on a small array."""
    return mask.nonzero()[0]


def add_up(values: Array, index: Array, size: int) -> Array:
    """As np.bincount, but integers stay exact. Each row of an `index` that has several gets the same values."""
    if index.ndim > 1:
        values, index = values[None].repeat(len(index), axis=0).ravel(), index.ravel()
    sums = np.zeros(size, dtype=values.dtype)
    np.add.at(sums, index, values)
    return sums
