"""The nodes of one depth, of many trees, side by side, so that one NumPy call serves them all."""

from typing import NamedTuple

import numpy as np

from .nodes import Array, add_up, indices_of, take


class Level(NamedTuple):
    """A sample is one row in one tree. A level holds those that have not reached a leaf."""

    #: Sample t·rows + r is row r in tree t.
    sample: Array
    #: Its node, of so many.
    node: Array
    nodes: int

    def spread(self, per_node: Array) -> Array:
        """Gives each sample its node's value."""
        return take(per_node, self.node)

    def total(self, per_sample: Array) -> Array:
        """Each node's sum."""
        return add_up(per_sample, self.node, self.nodes)

    def one_of(self, per_sample: Array, where: Array | slice = slice(None)) -> Array:
        """For each node, the value of one of its samples, or 0 if it has none."""
        chosen = np.zeros(self.nodes, dtype=per_sample.dtype)
        chosen[self.node[where]] = per_sample[where]
        return chosen

    def varies(self, per_sample: Array) -> Array:
        """Whether each node holds two values that differ."""
        differs = per_sample != self.spread(self.one_of(per_sample))
        return self.one_of(differs, indices_of(differs))

    def only(self, chosen: Array, is_right: Array) -> tuple[Level, Array]:
        """With the nodes that this mask picks, and where their samples were.

        The samples of left children move before those of right ones, which keeps them sorted by node.
        """
        goes_on, numbers = self.spread(chosen), chosen.cumsum() - 1
        kept = np.concatenate([indices_of(goes_on & ~is_right), indices_of(goes_on & is_right)])
        return Level(take(self.sample, kept), take(numbers, take(self.node, kept)), int(numbers[-1]) + 1), kept
