"""How the trees' answers become one: by a vote for classes, and by their mean for numbers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .nodes import Array, Tree, join, leaves, take

#: So many pairs of a tree and a row walk together, which keeps them in the processor's cache.
_WALKERS = 16_384
#: Trees are copied to walk together, so at most this share of a forest does, or else so many trees.
_SHARE_TOGETHER, _FEW_TREES = 0.1, 10


class Grown(NamedTuple):
    trees: Sequence[Tree]
    #: The columns that each tree was given.
    features: Sequence[Array]


class _Arrivals(NamedTuple):
    """Where some rows end up in some trees."""

    rows: slice
    trees: Sequence[Tree]
    #: [tree, row]: the leaf, as its own tree numbers it, and that leaf's value.
    leaves: Array
    values: Array


def _walk(grown: Grown, X: Array) -> Iterator[_Arrivals]:
    for start in range(0, len(X), _WALKERS):
        rows = slice(start, start + _WALKERS)
        columns = np.ascontiguousarray(X[rows].T)
        together = min(_WALKERS // columns.shape[1], max(int(_SHARE_TOGETHER * len(grown.trees)), _FEW_TREES))
        for first in range(0, len(grown.trees), together):
            trees = grown.trees[first : first + together]
            nodes, roots = join([tree.nodes for tree in trees], grown.features[first : first + together])
            reached = leaves(nodes, roots, columns)
            yield _Arrivals(rows, trees, reached - roots[:, None], take(nodes.value, reached))


def average(grown: Grown, X: Array) -> Array:
    # Scaling by a power of two is exact, and keeps the sum finite.
    sums, scale = np.zeros(len(X)), 2.0 ** -(len(grown.trees) - 1).bit_length()
    for arrivals in _walk(grown, X):
        # Tree by tree, so that the rounding does not depend on how many rows there are.
        for values in arrivals.values * scale:
            sums[arrivals.rows] += values
    return sums / (len(grown.trees) * scale)


def vote(grown: Grown, X: Array, classes: int, soft: bool) -> Array:
    """Each class's share of the vote: [row, class].

    Hard: a tree gives its whole vote to its leaf's heaviest class. Soft: it shares it as the leaf does.
    """
    votes = np.zeros((len(X), classes))
    for arrivals in _walk(grown, X):
        own = votes[arrivals.rows]
        if soft:
            for tree, reached, labels in zip(arrivals.trees, arrivals.leaves, arrivals.values, strict=True):
                _add_shares(own, tree, reached, labels)
        else:
            np.add.at(own.ravel(), (arrivals.values + classes * np.arange(len(own))).ravel(), 1.0)
    votes /= len(grown.trees)
    return votes


def _add_shares(votes: Array, tree: Tree, reached: Array, labels: Array) -> None:
    assert tree.shares is not None
    # Each row's leaf has a run of entries in `shares`, which is empty if the leaf is pure.
    entries = np.bincount(tree.shares.node, minlength=len(tree.nodes.left))
    first, count = take(entries.cumsum() - entries, reached), take(entries, reached)
    pure = np.flatnonzero(count == 0)
    votes[pure, labels[pure]] += 1
    entry = np.arange(count.sum()) + (first - (count.cumsum() - count)).repeat(count)
    votes[np.arange(len(votes)).repeat(count), tree.shares.label[entry]] += tree.shares.share[entry]


def winners(votes: Array) -> Array:
    """Classes are sorted, and argmax takes the first maximum, so a tie goes to the smallest label."""
    first: Array = votes.argmax(axis=1)
    return first
