"""Dice and IoU, from each class's counts of pixels."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import Rational, rounded
from .reading import Array, batches, foreground

#: A label map of 16 bits holds no more, and every class up to the largest is counted.
_MOST_CLASSES = 2**16

#: From the pixels that are in both masks, in the true one and in the predicted one: a numerator and a denominator.
type Ratio = Callable[[Any, Any, Any], tuple[Any, Any]]


def dice_ratio(shared: Any, true: Any, predicted: Any) -> tuple[Any, Any]:
    return 2 * shared, true + predicted


def iou_ratio(shared: Any, true: Any, predicted: Any) -> tuple[Any, Any]:
    return shared, true + predicted - shared


class Counts(NamedTuple):
    """Each has a row for each image and a column for each class."""

    shared: Array
    true: Array
    predicted: Array


def count_pixels(truth: Array, prediction: Array, counted: Array, fewest_classes: int = 2) -> Counts:
    image = np.nonzero(counted)[0]
    true, predicted = truth[counted].astype(np.int64), prediction[counted].astype(np.int64)
    classes = max(int(true.max(initial=0)) + 1, int(predicted.max(initial=0)) + 1, fewest_classes)
    true, predicted = true + image * classes, predicted + image * classes
    cells = (true[true == predicted], true, predicted)
    return Counts(*(np.bincount(one, minlength=len(truth) * classes).reshape(-1, classes) for one in cells))


def dice_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    average: str = "binary",
    images: str = "pooled",
    include_background: bool = True,
    ignore_index: int | None = None,
    empty: float | None = None,
) -> float:
    """Twice the overlap over the sum of the two areas, for one image (H, W) or a batch (N, H, W).

    "binary" scores a mask's foreground. "macro" is the mean over the classes of a label map; class 0 is its background.
    `images` is "pooled" to count over the whole batch, or "mean" for the mean of the images' scores.
    Pixels whose true label is `ignore_index` are left out, and so is that class.
    `empty` is the score of a class that is on neither side. By default such a class is left out.
    """
    return _overlap(dice_ratio, y_true, y_pred, average, images, include_background, ignore_index, empty)


def mean_iou(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    average: str = "macro",
    images: str = "pooled",
    include_background: bool = True,
    ignore_index: int | None = None,
    empty: float | None = None,
) -> float:
    """The overlap over the union, averaged over the classes. The keywords are those of `dice_score`."""
    return _overlap(iou_ratio, y_true, y_pred, average, images, include_background, ignore_index, empty)


def _overlap(
    ratio: Ratio,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    average: str,
    images: str,
    include_background: bool,
    ignore_index: int | None,
    empty: float | None,
) -> float:
    inputs.choice("average", average, "binary", "macro")
    inputs.choice("images", images, "pooled", "mean")
    fallback = None if empty is None else inputs.number("empty", empty, 0, 1)
    counts = _counts(*batches(y_true, y_pred), average == "binary", ignore_index)
    if images == "pooled":
        counts = Counts(*(one.sum(axis=0, keepdims=True) for one in counts))
    first = int(average == "binary" or not include_background)
    classes = [label for label in range(first, counts.true.shape[1]) if label != ignore_index]
    numerators, denominators = (one[:, classes].tolist() for one in ratio(*counts))
    means = [_mean_score(*row, fallback) for row in zip(numerators, denominators, strict=True)]
    if None in means:
        where = "every image" if images == "pooled" else f"image {means.index(None)}"
        raise UndefinedMetricError("empty masks", f"both sides are empty in {where}. Pass empty= to give that a score.")
    return rounded(sum(means) / len(means))


def _mean_score(numerators: list[int], denominators: list[int], fallback: Rational | None) -> Rational:
    """None if no class has a score."""
    scores = [mpq(above, below) if below else fallback for above, below in zip(numerators, denominators, strict=True)]
    defined = [score for score in scores if score is not None]
    return sum(defined, mpq(0)) / len(defined) if defined else fallback


def _counts(truth: Array, prediction: Array, are_masks: bool, ignore_index: int | None) -> Counts:
    counted = np.not_equal(truth, np.nan if ignore_index is None else ignore_index)
    if are_masks:
        return count_pixels(foreground("y_true", truth * counted), foreground("y_pred", prediction * counted), counted)
    for name, labels in (("y_true", truth[counted]), ("y_pred", prediction[counted])):
        if labels.size and (labels.min() < 0 or float(labels.max()) >= _MOST_CLASSES or (labels % 1).any()):
            raise InvalidInputError(
                f"{name} is no label map. Number the classes from 0, and name any other label in ignore_index=."
            )
    return count_pixels(truth, prediction, counted)
