"""The vote. Hard: a tree gives its whole vote to its leaf's heaviest class. Soft: it shares it as the leaf does."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .nodes import Array, Nodes, join, leaves

#: So many trees and rows walk together, which keeps them in the processor's cache.
_TREES_AT_ONCE, _WALKERS = 8, 16_384


def tally(trees: Sequence[Nodes], features: Sequence[Array], X: Array, soft: bool) -> Array:
    """The votes that each row gives each class: [row, class]."""
    classes = trees[0].totals.shape[1]
    votes = np.zeros((len(X), classes))
    for first in range(0, len(trees), _TREES_AT_ONCE):
        group = slice(first, first + _TREES_AT_ONCE)
        nodes, roots = join(trees[group], features[group])
        ballots = nodes.shares() if soft else np.arange(classes) == winners(nodes.totals)[:, None]
        for start in range(0, len(X), step := _WALKERS // len(roots)):
            rows = slice(start, start + step)
            votes[rows] += ballots.take(leaves(nodes, roots, X[rows]), axis=0).sum(axis=0)
    return votes


def winners(votes: Array) -> Array:
    """Classes are sorted, and argmax takes the first maximum, so a tie goes to the smallest label."""
    first: Array = votes.argmax(axis=1)
    return first
