"""Each node's histogram of each feature. Every distinct value has a bin of its own, so no cut is lost.

Only the counting takes a step for each sample. Gains take one for each bin, and features with few values have few bins.
A child's bins are those of its parent's that it fills, so they stay in order and nothing is sorted again.
"""

import numpy as np

from .levels import Level
from .nodes import Array, add_up, indices_of, take

#: With more possible bins than this for each item, sorting the items is quicker than counting into them all.
_MOST_BINS_PER_ITEM = 3


class Bins:
    """Groups of bins, end to end, and the items that were counted into them. No bin is empty."""

    def __init__(self, group: Array, rank: Array, weights: Array) -> None:
        """One bin for each pair of a group and a rank that some item has."""
        ranks = int(rank.max()) + 1
        span = (int(group.max()) + 1) * ranks
        #: Each item's bin.
        self.index = group * ranks + rank
        if span <= _MOST_BINS_PER_ITEM * self.index.size:
            #: Each group's last bin.
            self.ends = np.arange(ranks - 1, span, ranks)
        else:
            distinct, index = np.unique(self.index, return_inverse=True)
            self.index = index.reshape(self.index.shape)
            self.ends = indices_of(np.diff(distinct // ranks, append=-1) != 0)
        self.count(weights)

    def __len__(self) -> int:
        return int(self.ends[-1]) + 1

    def add_up(self, per_item: Array) -> Array:
        """Each bin's sum."""
        return add_up(per_item, self.index, len(self))

    def double(self) -> None:
        """Adds an empty copy of every group, after the last."""
        self.ends = np.concatenate([self.ends, self.ends + len(self)])
        del self.weight

    def count(self, weights: Array) -> Array:
        """Weighs the bins and drops the empty ones. It gives the former numbers of the rest."""
        sums = self.add_up(weights)
        is_filled = sums != 0
        filled = indices_of(is_filled)
        self.weight: Array = take(sums, filled)
        numbers = sums  # The largest array of all is used twice.
        numbers[:] = is_filled
        numbers[0] -= 1
        np.add.accumulate(numbers, out=numbers)
        self.index, ends = take(numbers, self.index), take(numbers, self.ends)
        self.ends = take(ends, indices_of(steps(ends + 1) != 0))
        return filled


class Histogram:
    """It counts cells. A cell is one feature of one sample: [feature, sample]."""

    def __init__(self, level: Level, ranks: Array, weights: Array, labels: Array | None) -> None:
        """`ranks` sort as the cells' values do. With `labels`, it also counts each class apart."""
        self.features = len(ranks)
        feature = np.arange(self.features)[:, None]
        group = level.node * self.features + feature
        #: A group for each node and class, which holds one feature's bins after another's.
        self.by_class = None
        if labels is not None:
            classes, values = int(labels.max()) + 1, int(ranks.max()) + 1
            self.by_class = Bins(level.node * classes + labels, feature * values + ranks, weights)
            one_cell = np.empty_like(self.by_class.weight)
            one_cell[self.by_class.index.ravel()] = np.arange(ranks.size)
            group, ranks, weights = take(group, one_cell), take(ranks, one_cell), self.by_class.weight
        #: A group for each node and feature. Its items are the bins of `by_class`, or else the cells.
        self.by_value = Bins(group, ranks, weights)
        self._find_nodes()

    def descend(self, kept: Array, goes_right: Array, weights: Array) -> None:
        """Becomes that of the children, left ones first. The `kept` samples go on, with these sides and weights."""
        of_cells, by_value = self.by_class or self.by_value, self.by_value
        of_cells.index = of_cells.index.take(kept, axis=1, mode="wrap")
        of_cells.index += goes_right * (left_bins := len(of_cells))
        of_cells.double()
        filled = of_cells.count(weights)
        if self.by_class:
            by_value.index = take(by_value.index, filled)  # The numbers of right bins wrap around to their parents'.
            by_value.index[filled.searchsorted(left_bins) :] += len(by_value)
            del filled
            by_value.double()
            by_value.count(self.by_class.weight)
        self._find_nodes()

    def _find_nodes(self) -> None:
        stops = self.by_value.ends[self.features - 1 :: self.features] + 1
        #: How many bins of `by_value` each node has, and its first.
        self.sizes = steps(stops)
        self.starts = stops - self.sizes

    def spread(self, per_node: Array) -> Array:
        """Gives each bin its node's value."""
        return per_node.repeat(self.sizes)

    def bins_of(self, feature: Array) -> Array:
        """Each sample's bin, in a feature of its own."""
        bins = take((self.by_class or self.by_value).index, feature * len(feature) + np.arange(len(feature)))
        return take(self.by_value.index, bins) if self.by_class else bins

    def add_up(self, per_sample: Array) -> Array:
        """Each bin's sum."""
        return self.by_value.add_up(self.by_class.add_up(per_sample) if self.by_class else per_sample)

    def on_the_left(self, per_bin: Array, per_node: Array) -> Array:
        """Turns integers, which have this sum in each node, into their sum to the left of the cut after each bin.

        That is 0 after a feature's last bin, where there is no cut.
        """
        per_bin[self.by_value.ends] -= per_node.repeat(self.features)
        return np.add.accumulate(per_bin, out=per_bin)


def steps(running: Array) -> Array:
    """Undoes a running sum, even one that has wrapped around."""
    differences = running.copy()
    differences[1:] -= running[:-1]
    return differences
