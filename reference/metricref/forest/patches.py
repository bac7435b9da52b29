"""Drawing a tree's patch: rows with replacement, and features without."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .growing import Table
from .nodes import Array


class Patch(NamedTuple):
    #: One entry for each draw, so a row may stand several times.
    rows: Array
    #: In ascending order.
    features: Array
    #: For any draws that the tree makes as it grows.
    generator: np.random.Generator


@dataclass(frozen=True)
class Urn:
    """The rows laid end to end, each as long as its weight. A draw is a uniform point on that line."""

    rows: Array
    ends: Array
    width: int
    draws: int
    features: int

    @classmethod
    def of(cls, table: Table, weights: Array, draws: int, features: int) -> Urn:
        # Laid out by content, shuffled rows give the same forest, and a weight of 2 is the same as a repeated row.
        rows = table.order[weights[table.order] > 0]
        return cls(rows, np.cumsum(weights[rows]), table.X.shape[1], draws, features)

    def draw(self, seed: int) -> Patch:
        """A patch depends on its seed alone, so it can be drawn on any worker, and drawn again instead of stored."""
        generator = np.random.default_rng(seed)
        features = np.sort(generator.permutation(self.width)[: self.features])
        points = np.sort(generator.random(self.draws)) * self.ends[-1]
        return Patch(self.rows[np.searchsorted(self.ends[:-1], points, side="right")], features, generator)
