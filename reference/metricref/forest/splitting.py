"""The best Gini split of many nodes at once.

Let a node hold the weight n, of which t is in some class, and let a cut put l of n and a of t on its left. The cut
lowers the weighted Gini impurity by

    Σ over classes of (a·n − t·l)²  /  (l · (n − l) · n)

and a·n − t·l is a running sum over the sorted rows, which returns to zero at the node's end. So one cumulative sum
serves every cut of every node. Of equal cuts, the lowest feature wins, and then the lowest threshold.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .nodes import Array

#: A node's weights are scaled to whole numbers with a sum of this many bits, so that the running sums are exact.
#: That leaves whole weights as they are, and rounds others up by under 3e-8 of the node's weight.
_WEIGHT_BITS = 26


@dataclass(frozen=True)
class Samples:
    """One entry for each pair of a tree and a row."""

    label: Array
    weight: Array
    #: How many rows it counts as, towards `min_samples_leaf`.
    count: Array


@dataclass(frozen=True)
class Level:
    """The nodes that are still to be split, side by side."""

    #: [feature, position]: each node's samples, sorted by that feature.
    order: Array
    #: Laid out like `order`: numbers that are equal where the feature's values are.
    ranks: Array
    #: How many positions each node takes, and its weight.
    sizes: Array
    weights: Array

    @cached_property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.sizes) - self.sizes
        return starts

    def spread(self, per_node: Array) -> Array:
        return np.repeat(per_node, self.sizes)

    def total(self, per_position: Array) -> Array:
        """Each position's node's sum."""
        return self.spread(np.add.reduceat(per_position, self.starts))

    def running(self, per_position: Array, scratch: Array) -> Array:
        """Cumulative sums, in every feature's order, of values given in the first feature's."""
        scratch[self.order[0]] = per_position
        gathered: Array = scratch.take(self.order)
        return np.cumsum(gathered, axis=1, out=gathered)

    def on_the_left(self, per_position: Array, scratch: Array) -> Array:
        """As `running`, but from each node's own start."""
        restarting = self.running(per_position, scratch)
        restarting -= self.spread(restarting[0, self.starts] - per_position[self.starts])
        return restarting


def _gains(level: Level, samples: Samples, scratch: Array) -> Array:
    """For the cut after each position, a number that ranks it within its node."""
    labels = samples.label.take(level.order[0])
    exponents = level.spread(_WEIGHT_BITS - np.frexp(level.weights)[1])
    weights = np.maximum(np.ceil(np.ldexp(samples.weight.take(level.order[0]), exponents)), 1).astype(np.int64)
    whole = level.total(weights)
    classes = np.flatnonzero(np.bincount(labels))
    gains = None
    # Of two classes, one's term equals the other's.
    for label in classes[:1] if len(classes) == 2 else classes:
        own = weights * (labels == label)
        term = np.square(level.running(own * whole - level.total(own) * weights, scratch), dtype=float)
        gains = term if gains is None else np.add(gains, term, out=gains)
    assert gains is not None
    left = level.on_the_left(weights, scratch)
    left *= whole - left
    left[:, level.starts + level.sizes - 1] = 1  # No cut follows a node's last row.
    # One division of exact terms, so that equal gains come out equal.
    gains /= left
    return gains


def best_cuts(level: Level, samples: Samples, min_leaf: int) -> tuple[Array, Array, Array]:
    """For each node: whether it has a cut, the best one's feature, and the last position on its left."""
    scratch = np.empty(len(samples.label), dtype=np.int64)
    gains = _gains(level, samples, scratch)
    gains[:, level.starts + level.sizes - 1] = -1
    np.copyto(gains[:, :-1], -1, where=level.ranks[:, :-1] == level.ranks[:, 1:])
    if min_leaf > 1:
        counts = samples.count.take(level.order[0])
        left = level.on_the_left(counts, scratch)
        gains[(left < min_leaf) | (left > level.total(counts) - min_leaf)] = -1
    by_feature = np.maximum.reduceat(gains, level.starts, axis=1)
    feature, best = by_feature.argmax(axis=0), by_feature.max(axis=0)
    width = gains.shape[1]
    winners = np.flatnonzero(gains.take(level.spread(feature * width) + np.arange(width)) == level.spread(best))
    return best >= 0, feature, winners[np.searchsorted(winners, level.starts)]
