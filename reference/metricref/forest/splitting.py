"""The best split of many nodes at once. Of equal cuts, the lowest feature wins, and then the lowest threshold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .criteria import Criterion
from .levels import Level
from .nodes import Array, take

#: Weights are whole numbers whose sum in a node has at most this many bits, so that a product of two sums is exact.
#: Other weights are scaled to that, which rounds them up by under 3e-8 of the node's weight.
WEIGHT_BITS = 26
#: It lifts a cut that gains nothing above a place that is no cut, and is too small to change any other gain.
_ABOVE_NOTHING = 1e-300


@dataclass(frozen=True)
class Samples:
    """One entry for each pair of a tree and a row."""

    y: Array
    #: How many rows it counts as, towards `min_samples_leaf`.
    count: Array
    #: None if its weight is its count.
    weight: Array | None


class Cuts(NamedTuple):
    """One entry for each node."""

    exists: Array
    feature: Array
    #: The last position on its left.
    last: Array
    #: By how much it lowers the weighted impurity.
    gain: Array


def _whole_weights(level: Level, samples: Samples) -> tuple[Array, Array | int]:
    """In the first feature's order, and the power of two by which each node's were multiplied."""
    if samples.weight is None:
        return take(samples.count, level.order[0]), 0
    weights = take(samples.weight, level.order[0])
    shift = WEIGHT_BITS - np.frexp(level.total(weights))[1]
    return np.maximum(np.ceil(np.ldexp(weights, level.spread(shift))), 1).astype(np.int64), shift


def _is_cut(level: Level, samples: Samples, min_leaf: int) -> Array:
    """Whether the rows may be parted after each position."""
    allowed = np.empty(level.ranks.shape, dtype=bool)
    np.not_equal(level.ranks[:, :-1], level.ranks[:, 1:], out=allowed[:, :-1])
    allowed[:, level.ends] = False
    if min_leaf > 1:
        counts = take(samples.count, level.order[0])
        left = level.on_the_left(level.in_every_order(counts))
        allowed &= (left >= min_leaf) & (left <= level.spread(level.total(counts)) - min_leaf)
    return allowed


def best_cuts(level: Level, samples: Samples, criterion: Criterion, min_leaf: int) -> Cuts:
    """A node that has no cut gets its first position."""
    weights, shift = _whole_weights(level, samples)
    gains, unit = criterion.gains(level, samples.y, weights)
    gains += _ABOVE_NOTHING
    gains *= _is_cut(level, samples, min_leaf)
    by_position = gains.max(axis=0)
    best = np.maximum.reduceat(by_position, level.starts)
    positions = np.flatnonzero(by_position == level.spread(best))
    width = gains.shape[1]
    cells = gains.take(positions, axis=1).argmax(axis=0) * width + positions
    feature, last = np.divmod(np.minimum.reduceat(cells, positions.searchsorted(level.starts)), width)
    return Cuts(best > 0, feature, last, np.ldexp(np.where(best > _ABOVE_NOTHING, best, 0) * unit, -shift))
