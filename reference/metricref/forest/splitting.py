"""The best split of many nodes at once. Of equal cuts, the lowest feature wins, and then the lowest threshold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .criteria import Criterion
from .histograms import Histogram
from .levels import Level
from .nodes import Array, indices_of, take

#: Weights are whole numbers whose sum in a node has at most this many bits, so that a product of two sums is exact.
#: Other weights are scaled to that, which rounds them up by under 3e-8 of the node's weight.
WEIGHT_BITS = 26
#: Below the gain of any cut.
_NO_CUT = -1.0


@dataclass(frozen=True)
class Samples:
    """One entry for each pair of a tree and a row."""

    y: Array
    #: How many rows it counts as, towards `min_samples_leaf`.
    count: Array
    #: None if its weight is its count.
    weight: Array | None


class Weights(NamedTuple):
    """A level's weights as whole numbers."""

    of_samples: Array
    of_nodes: Array
    #: The power of two by which each node's were multiplied.
    shift: Array | int

    @classmethod
    def of(cls, level: Level, samples: Samples) -> Weights:
        if samples.weight is None:
            weights = take(samples.count, level.sample)
            return cls(weights, level.total(weights), 0)
        weights = take(samples.weight, level.sample)
        shift = WEIGHT_BITS - np.frexp(level.total(weights))[1]
        weights = np.maximum(np.ceil(np.ldexp(weights, level.spread(shift))), 1).astype(np.int64)
        return cls(weights, level.total(weights), shift)


class Cuts(NamedTuple):
    """One entry for each node."""

    exists: Array
    feature: Array
    #: The last bin on its left.
    last: Array
    #: By how much it lowers the weighted impurity.
    gain: Array


def best_cuts(
    level: Level, histogram: Histogram, samples: Samples, weights: Weights, criterion: Criterion, min_leaf: int
) -> Cuts:
    y = take(samples.y, level.sample)
    gains, unit, offset = criterion.gains(level, histogram, y, weights.of_samples, weights.of_nodes)
    gains[histogram.by_value.ends] = _NO_CUT
    if min_leaf > 1:
        counts = take(samples.count, level.sample)
        whole = level.total(counts)
        left = histogram.on_the_left(histogram.add_up(counts), whole)
        gains[np.minimum(left, histogram.spread(whole) - left) < min_leaf] = _NO_CUT
    best = np.maximum.reduceat(gains, histogram.starts)
    winners = indices_of(gains == histogram.spread(best))
    last = take(winners, winners.searchsorted(histogram.starts))
    feature = histogram.by_value.ends.searchsorted(last) % histogram.features
    gain = np.ldexp(np.maximum(best * unit - offset, 0), -weights.shift)
    return Cuts(best != _NO_CUT, feature, last, gain)
