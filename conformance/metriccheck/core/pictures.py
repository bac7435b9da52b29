"""What a view needs to draw a small case."""

from collections.abc import Sequence
from typing import NamedTuple

#: The corners x1, y1, x2 and y2.
type Box = Sequence[float]


class Grid(NamedTuple):
    """A mask or a label map. 0 is the background."""

    title: str
    labels: Sequence[Sequence[int]]


class Scene(NamedTuple):
    """The boxes of one image."""

    title: str
    true: Sequence[Box]
    predicted: Sequence[Box]

    @property
    def frame(self) -> Box:
        """The smallest box that holds them all."""
        x1, y1, x2, y2 = zip(*self.true, *self.predicted, strict=True)
        return min(x1), min(y1), max(x2), max(y2)


type Picture = Grid | Scene
