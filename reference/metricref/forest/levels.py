"""The nodes of one depth, of many trees, side by side, so that one NumPy call serves them all."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .nodes import Array, take


@dataclass(frozen=True)
class Level:
    """A sample is one row in one tree. Each node takes a run of positions, one for each of its samples."""

    #: [feature, position]: each node's samples, sorted by that feature.
    order: Array
    #: Laid out like `order`: numbers that are equal where the feature's values are.
    ranks: Array
    #: How many positions each node takes.
    sizes: Array
    #: Room for one integer for each sample of every tree.
    scratch: Array

    @cached_property
    def ends(self) -> Array:
        """Each node's last position."""
        ends: Array = np.cumsum(self.sizes) - 1
        return ends

    @cached_property
    def starts(self) -> Array:
        starts: Array = self.ends - self.sizes + 1
        return starts

    def spread(self, per_node: Array) -> Array:
        return per_node.repeat(self.sizes, axis=-1)

    def total(self, per_position: Array) -> Array:
        """Each node's sum."""
        return np.add.reduceat(per_position, self.starts)

    def cells(self, features: Array) -> Array:
        """The flat indices into `order` that list each node's samples by a feature of its own."""
        width = self.order.shape[1]
        cells: Array = self.spread(features * width) + np.arange(width)
        return cells

    def narrowed(self, features: Array) -> Level:
        """With only some features for each node: [feature, node]."""
        cells = self.cells(features)
        return Level(take(self.order, cells), take(self.ranks, cells), self.sizes, self.scratch)

    def in_every_order(self, per_position: Array) -> Array:
        """Integers that are given in the first feature's order, laid out like `order`."""
        self.scratch[self.order[0]] = per_position
        return take(self.scratch, self.order)

    def on_the_left(self, values: Array) -> Array:
        """Turns integers that are laid out like `order` into their running sums within each node."""
        return running_sums(values, self.starts, self.sizes)


def running_sums(values: Array, starts: Array, sizes: Array) -> Array:
    """In place, and afresh in each run of columns. Every row must have the same total in a run.

    The sum over all the runs may wrap around, which the subtraction undoes.
    """
    firsts = values[0].take(starts)
    values.cumsum(axis=1, out=values)
    values -= (values[0].take(starts) - firsts).repeat(sizes)
    return values
