"""The vote. Hard: a tree gives its whole vote to its leaf's heaviest class. Soft: it shares it as the leaf does."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .nodes import Array, Nodes, join, leaves

#: So many pairs of a tree and a row walk together, which keeps them in the processor's cache.
_WALKERS = 16_384


def tally(trees: Sequence[Nodes], features: Sequence[Array], X: Array, soft: bool) -> Array:
    """The votes that each row gives each class: [row, class]."""
    classes = trees[0].totals.shape[1]
    votes = np.zeros((len(X), classes))
    for start in range(0, len(X), _WALKERS):
        rows = slice(start, start + _WALKERS)
        columns = np.ascontiguousarray(X[rows].T)
        together = _WALKERS // columns.shape[1]
        for first in range(0, len(trees), together):
            nodes, roots = join(trees[first : first + together], features[first : first + together])
            reached = leaves(nodes, roots, columns)
            if soft:
                # Tree by tree, so that the rounding does not depend on how many rows there are.
                for shares in nodes.shares().take(reached, axis=0):
                    votes[rows] += shares
            else:
                chosen = winners(nodes.totals).take(reached) + classes * np.arange(columns.shape[1])
                votes[rows] += np.bincount(chosen.ravel(), minlength=votes[rows].size).reshape(-1, classes)
    return votes


def winners(votes: Array) -> Array:
    """Classes are sorted, and argmax takes the first maximum, so a tie goes to the smallest label."""
    first: Array = votes.argmax(axis=1)
    return first
