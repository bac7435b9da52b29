"""How a case of images is made small enough to look at."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.case import Case
from ...core.schema import Schema, Simplification
from ..common.changes import mapped

#: A function may take an axis of length 1 for a channel, or drop it.
_FEWEST_LINES = 2
#: Clearing pixels one by one pays only on a case that will be drawn.
_MOST_CLEARED = 64


@dataclass(frozen=True)
class ImageSchema(Schema):
    has_labels: bool = True

    @property
    def is_dense(self) -> bool:
        """One row is a whole image, and shows a fault well enough."""
        return False

    @property
    def simplifications(self) -> Sequence[Simplification]:
        fewer_images, _, fewer_digits = super().simplifications
        return fewer_images, _cropped, _cleared if self.has_labels else fewer_digits


def _cropped(case: Case) -> Iterator[Case]:
    for share, axis in itertools.product((2, 4, np.inf), (1, 2)):
        length = case.truth.shape[axis]
        cut = max(1, int(length / share))
        for kept in (np.arange(cut, length), np.arange(length - cut)) if length - cut >= _FEWEST_LINES else ():
            yield case.but(truth=case.truth.take(kept, axis), prediction=case.prediction.take(kept, axis))


def _cleared(case: Case) -> Iterator[Case]:
    """With one pixel turned to background on both sides."""
    marked = np.flatnonzero((case.truth != 0) | (case.prediction != 0))
    for pixel in marked if len(marked) <= _MOST_CLEARED else ():
        kept = (np.arange(case.truth.size) != pixel).reshape(case.truth.shape)
        yield mapped(case, kept.__mul__)


@dataclass(frozen=True)
class BoxSchema(Schema):
    @property
    def is_dense(self) -> bool:
        return False

    @property
    def simplifications(self) -> Sequence[Simplification]:
        return _fewer_boxes, _smaller_boxes


def _fewer_boxes(case: Case) -> Iterator[Case]:
    """The two sides may differ in number."""
    for row in range(min(len(case.truth), len(case.prediction))) if case.repeats is None else ():
        yield case.but(truth=np.delete(case.truth, row, 0), prediction=np.delete(case.prediction, row, 0))


def _smaller_boxes(case: Case) -> Iterator[Case]:
    """Each coordinate becomes twice its rank, which keeps how the boxes lie and leaves their centres whole."""
    corners = np.concatenate([case.truth, case.prediction])
    ranks = np.empty_like(corners)
    for axis in (0, 1):
        ranks[:, axis::2] = 2 * np.unique(corners[:, axis::2], return_inverse=True)[1]
    if ranks.sum() < corners.sum():
        yield case.but(truth=ranks[: len(case.truth)], prediction=ranks[len(case.truth) :])
