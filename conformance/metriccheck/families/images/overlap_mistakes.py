"""Mistakes in Dice and IoU."""

import numpy as np

from metricref.images.overlap import Ratio

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from .layouts import CLASSES
from .shared import departure


def _ratio(identifier: str, cause: str, fix: str, ratio: Ratio) -> Mistake:
    return departure(identifier, cause, fix, {"ratio": ratio})


def _pixel_accuracy(right: Formula, d: Data, s: Settings) -> Bounded:
    return Bounded.given(d.case.truth == d.case.prediction, d.u).mean(None)


def _one_image_only(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(Data(d.case.take([s["image"]]), d.roundoff), s)


def _wrapped_index(right: Formula, d: Data, s: Settings) -> Bounded:
    classes = s["num_classes"]
    truth, prediction = np.divmod((d.case.truth.astype(np.int64) * classes + d.case.prediction) % 256, classes)
    return right(d.but(truth=truth, prediction=prediction), s)


def _summed_over_classes(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, s) * (CLASSES if s["average"] == "macro" else np.nan)


_OF_BOTH = (
    _ratio(
        "over-the-truth",
        "It divides the overlap by the true area alone, which is the recall.",
        "Count the predicted pixels in the denominator too.",
        lambda shared, true, predicted: (shared, true),
    ),
    _ratio(
        "over-the-prediction",
        "It divides the overlap by the predicted area alone, which is the precision.",
        "Count the true pixels in the denominator too.",
        lambda shared, true, predicted: (shared, predicted),
    ),
    Mistake(
        "pixel-accuracy",
        "It gives the share of pixels that are right, in which the background counts.",
        "Score each class's overlap.",
        _pixel_accuracy,
    ),
    departure(
        "last-class-dropped",
        "It leaves out the last class.",
        "Loop over range(num_classes).",
        {"classes_kept": slice(-1)},
    ),
    Mistake("classes-summed", "It adds up the classes' scores.", "Divide by their number.", _summed_over_classes),
    Mistake(
        "one-image-only",
        "Only the {which} image of the batch counts.",
        "Keep totals over all the images.",
        _one_image_only,
        variants=[{"image": 0, "which": "first"}, {"image": -1, "which": "last"}],
    ),
    departure(
        "ignored-pixels-counted",
        "What it predicts on ignored pixels counts against it.",
        "Drop those pixels from the prediction as well as from the truth.",
        {"counts_void": True},
    ),
    Mistake(
        "index-wraps",
        "It computes num_classes * truth + prediction in uint8, which wraps around at 256.",
        "Convert the labels to int64 first.",
        _wrapped_index,
        [Trigger.DTYPE],
    ),
)
OF_DICE = (
    _ratio(
        "factor-2-missing",
        "It does not double the overlap, so a perfect mask scores 0.5.",
        "Use 2 * overlap / (true + predicted).",
        lambda shared, true, predicted: (shared, true + predicted),
    ),
    _ratio(
        "over-the-union",
        "It divides by the union, in which the overlap counts only once.",
        "Divide by the sum of the two areas.",
        lambda shared, true, predicted: (2 * shared, true + predicted - shared),
    ),
    *_OF_BOTH,
)
OF_IOU = (
    _ratio(
        "overlap-counted-twice",
        "Its union is the sum of the two areas, in which the overlap counts twice.",
        "Subtract the overlap from that sum.",
        lambda shared, true, predicted: (shared, true + predicted),
    ),
    *_OF_BOTH,
)
