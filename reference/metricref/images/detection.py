"""Average precision of detections, as PASCAL VOC and COCO define it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import Rational, rounded
from .boxes import exact_corners, overlap_and_union, table_of_boxes
from .reading import Array

COCO_THRESHOLDS = tuple(percent / 100 for percent in range(50, 100, 5))
#: For each interpolation on a grid, the number of steps from recall 0 to recall 1.
GRID_STEPS = {"11 points": 10, "101 points": 100}
SCORE, CLASS = 4, -1


class Detection(NamedTuple):
    score: float
    image: int
    #: Its IoU with each true box of its class that it touches, by that box's row in the image.
    overlaps: dict[int, Rational]


class Ranking(NamedTuple):
    """One class: its number of true boxes, and its detections from the highest score down."""

    true_boxes: int
    detections: list[Detection]


def rankings(truth: Iterable[Array], prediction: Iterable[Array], inclusive: bool) -> dict[float, Ranking]:
    """For every class on either side. Tied scores keep the order of the input."""
    true_labels: list[float] = []
    found: dict[float, list[Detection]] = {}
    for image, (true, predicted) in enumerate(zip(truth, prediction, strict=True)):
        true_labels += true[:, CLASS].tolist()
        own = [Detection(score, image, {}) for score in predicted[:, SCORE].tolist()]
        for row, column, overlap in _overlaps(predicted, true, int(inclusive)):
            own[row].overlaps[column] = overlap
        for label, detection in zip(predicted[:, CLASS].tolist(), own, strict=True):
            found.setdefault(label, []).append(detection)
    return {
        label: Ranking(true_labels.count(label), sorted(found.get(label, []), key=lambda one: -one.score))
        for label in sorted({*true_labels, *found})
    }


def _overlaps(predicted: Array, true: Array, extra: int) -> list[tuple[int, int, Rational]]:
    a, b = predicted[:, None], true[None]
    may_touch = (np.minimum(a[..., 2:4], b[..., 2:4]) + extra >= np.maximum(a[..., :2], b[..., :2])).all(axis=2)
    rows, columns = np.nonzero(may_touch & (a[..., CLASS] == b[..., CLASS]))
    areas = overlap_and_union(exact_corners(predicted[rows]), exact_corners(true[columns]), extra)
    pairs = zip(rows.tolist(), columns.tolist(), *areas, strict=True)
    return [(row, column, overlap / union) for row, column, overlap, union in pairs if overlap]


def hits(detections: Sequence[Detection], threshold: Rational, matching: str, strict: bool) -> list[bool]:
    """Whether each detection finds a true box that no earlier one has taken."""
    taken: set[tuple[int, int]] = set()
    found = []
    for _, image, overlaps in detections:
        # Of boxes that overlap equally, VOC takes the first and COCO the last.
        boxes = (
            list(overlaps) if matching == "voc" else [box for box in reversed(overlaps) if (image, box) not in taken]
        )
        best = max(boxes, key=overlaps.__getitem__, default=-1)
        is_close = best >= 0 and (overlaps[best] > threshold if strict else overlaps[best] >= threshold)
        found.append(is_close and (image, best) not in taken)
        if found[-1]:
            taken.add((image, best))
    return found


def precisions_at(found: Sequence[bool], interpolated: bool = True) -> list[Rational]:
    """At each hit. Interpolated, it is the best precision at that recall or a higher one."""
    ranks = [rank for rank, is_hit in enumerate(found, 1) if is_hit]
    precisions = [mpq(count, rank) for count, rank in enumerate(ranks, 1)]
    for index in reversed(range(len(precisions) - 1 if interpolated else 0)):
        precisions[index] = max(precisions[index : index + 2])
    return precisions


def area_under(found: Sequence[bool], true_boxes: int, interpolation: str, raw: bool = False) -> Rational:
    """With `raw`, a grid's points take the precision as it is, and not the best from there on."""
    precisions = precisions_at(found, interpolation != "none" and not raw)
    if not (steps := GRID_STEPS.get(interpolation)):
        return sum(precisions, mpq(0)) / true_boxes
    # Each hit reaches the grid's points up to its recall. The first also reaches the point at recall 0.
    # Raw precision at recall 0 is that of the first detection, and so 0 if that is false.
    reached = [
        int(raw and not any(found[:1])),
        *(count * steps // true_boxes + 1 for count in range(1, len(precisions) + 1)),
    ]
    terms = (precision * (reached[index + 1] - reached[index]) for index, precision in enumerate(precisions))
    return sum(terms, mpq(0)) / (steps + 1)


def decimal_thresholds(iou_threshold: Any) -> list[Rational]:
    """A threshold is read as the decimal that it prints as, so that an IoU of 11/20 reaches 0.55."""
    thresholds = np.ravel(COCO_THRESHOLDS if isinstance(iou_threshold, str) else iou_threshold).tolist()
    return [mpq(Fraction(str(one))) for one in thresholds]


def detection_average_precision(
    y_true: Iterable[ArrayLike],
    y_pred: Iterable[ArrayLike],
    *,
    iou_threshold: float | Sequence[float] | str = 0.5,
    interpolation: str = "all points",
    matching: str = "coco",
    strict: bool = False,
    inclusive: bool = False,
) -> float:
    """The mean AP over the thresholds and over the classes that have a true box.

    Each side has a table for each image: rows of x1, y1, x2, y2, class, and rows of x1, y1, x2, y2, score, class.
    `iou_threshold` is one number, several, or "coco" for 0.5, 0.55, ..., 0.95. With `strict`, the IoU must exceed it.
    `interpolation` is "all points", "11 points", "101 points" or "none". If a detection's best box is already taken,
    "coco" matching tries the next, and "voc" does not. `inclusive` adds 1 to widths and heights.
    """
    inputs.choice("interpolation", interpolation, "all points", *GRID_STEPS, "none")
    inputs.choice("matching", matching, "coco", "voc")
    if isinstance(iou_threshold, str):
        inputs.choice("iou_threshold", iou_threshold, "coco")
    elif not all(inputs.number("iou_threshold", one, 0, 1) for one in np.ravel(iou_threshold).tolist() or [0]):
        raise InvalidInputError(f"iou_threshold is {iou_threshold!r}. Give one or more numbers above 0.")
    truth = _tables("y_true", y_true, "x1, y1, x2, y2, class")
    prediction = _tables("y_pred", y_pred, "x1, y1, x2, y2, score, class")
    if len(truth) != len(prediction):
        raise InvalidInputError(f"y_true has {len(truth)} images and y_pred has {len(prediction)}. Give equally many.")
    areas = [
        area_under(hits(detections, threshold, matching, strict), true_boxes, interpolation)
        for true_boxes, detections in rankings(truth, prediction, inclusive).values()
        if true_boxes
        for threshold in decimal_thresholds(iou_threshold)
    ]
    if not areas:
        raise UndefinedMetricError("no true box", "y_true is empty in every image, so there is no recall.")
    return rounded(sum(areas) / len(areas))


def _tables(name: str, images: Iterable[ArrayLike], columns: str) -> list[Array]:
    if not isinstance(images, Iterable):
        raise InvalidInputError(f"{name} is of type {type(images).__name__}. Give a table of boxes for each image.")
    tables = []
    for image, rows in enumerate(images):
        tables.append(table := table_of_boxes(f"image {image} of {name}", rows, columns).astype(float))
        if len(table) and np.ndim(rows) != 2:
            raise InvalidInputError(f"{name} is one table. Give a list that has a table of boxes for each image.")
    return tables
