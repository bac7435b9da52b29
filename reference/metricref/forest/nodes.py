"""A grown tree as arrays, and the walk from its root to a leaf."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: Setting finished rows aside costs about as much as a step, so it is not done at every one.
_STEPS_BETWEEN_SWEEPS = 4


class Nodes(NamedTuple):
    """Node 0 is the root. A row goes to `left` if its `feature` is at most `threshold`, and else to `left + 1`.

    A leaf has an infinite threshold and is its own `left`, so a row that has arrived stays put.
    """

    feature: Array
    threshold: Array
    left: Array
    #: The weight of each class among the training rows that reached the node: [node, class].
    totals: Array

    def shares(self) -> Array:
        shares: Array = self.totals / self.totals.sum(axis=1, keepdims=True)
        return shares


def join(trees: Sequence[Nodes], features: Sequence[Array]) -> tuple[Nodes, Array]:
    """Several trees as one set of nodes that speak of the whole table's columns, and where each root is."""
    roots = np.cumsum([0, *(len(tree.left) for tree in trees[:-1])])
    joined = Nodes(
        np.concatenate([columns[tree.feature] for tree, columns in zip(trees, features, strict=True)]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate([tree.left + root for tree, root in zip(trees, roots, strict=True)]),
        np.concatenate([tree.totals for tree in trees]),
    )
    return joined, roots


def leaves(nodes: Nodes, roots: Array, X: Array) -> Array:
    """The leaf that each row reaches from each root: [root, row]. All of them step down together."""
    cells = X.ravel()
    reached = at = np.repeat(roots, len(X))
    row_start = np.tile(np.arange(0, X.size, X.shape[1]), len(roots))
    walkers = np.arange(len(at))
    while len(at):
        for _ in range(_STEPS_BETWEEN_SWEEPS):
            goes_right = cells.take(nodes.feature.take(at) + row_start) > nodes.threshold.take(at)
            at = nodes.left.take(at) + goes_right
        reached[walkers] = at
        going = np.flatnonzero(nodes.left.take(at) != at)
        at, row_start, walkers = at.take(going), row_start.take(going), walkers.take(going)
    return reached.reshape(len(roots), len(X))
