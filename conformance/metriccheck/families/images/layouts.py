"""The shapes in which functions take masks and pictures. A case is always drawn as a batch of images."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.case import Case, Reduction
from ...core.encoding import Array
from ...core.scenarios import Layout
from ..common.changes import mapped

#: Gives None for a case that it cannot hold.
type Step = Callable[[Case], Case | None]

#: Two remain when the background is left out. No batch has this many images, so lists of the two kinds differ.
CLASSES = 3
#: The brightest level of a picture.
WHITE = 255.0
#: A sigmoid or a softmax of this rounds to 0 or 1 in float64.
_CERTAIN = 50.0


def layout(name: str, *steps: Step, reads_lists: bool = False) -> Layout:
    def convert(case: Case) -> Case | None:
        converted: Case | None = case
        for step in steps:
            converted = converted and step(converted)
        return converted

    return Layout(name, convert, outranks_a_wrong_value=True, reads_lists=reads_lists)


def each(change: Callable[[Array], Array]) -> Step:
    return partial(mapped, change=change)


def only_one(case: Case) -> Case | None:
    return case.expanded() if case.rows == 1 and "batches" not in case.stream else None


def alone(case: Case) -> Case | None:
    """Without the batch's axis."""
    single = only_one(case)
    return single and mapped(single, lambda images: images[0])


def averaged(case: Case) -> Case:
    return case.but(reduction=Reduction.MEAN_OF_ROWS)


def recast(drawn: type, wanted: type) -> Step:
    """Cases of any other type than the drawn one are meant to have it."""
    return each(lambda values: values.astype(wanted) if values.dtype == drawn else values)


FLAT = each(np.ravel)
CHANNEL_FIRST, CHANNEL_LAST = each(lambda images: images[:, None]), each(lambda images: images[..., None])
COLOURS_FIRST = each(lambda images: np.moveaxis(images, -1, 1).copy())


def as_labels(case: Case) -> Case | None:
    return case if case.truth.ndim == 3 else None


def _encoded(labels: Array, case: Case) -> Array:
    return np.equal(labels[:, None], np.arange(case.options.get("num_classes", CLASSES))[:, None, None])


def one_hot(case: Case) -> Case | None:
    """A case that has a channel for each class already is sent as it is. An ignored label has no channel."""
    if case.truth.ndim == 4:
        return case
    encoded = mapped(case, lambda labels: _encoded(labels, case).astype(labels.dtype))
    return encoded if encoded.truth.any(axis=1).all() else None


CLASSES_LAST = each(lambda images: np.moveaxis(images, 1, -1).copy())
WITH_BACKGROUND = each(lambda masks: np.stack([masks == 0, masks != 0], axis=1).astype(masks.dtype))


def class_scores(case: Case) -> Case:
    """The prediction is a score for each class, and the truth stays a label map."""
    return case.but(prediction=np.where(_encoded(case.prediction, case), _CERTAIN, -_CERTAIN))


def logits(case: Case) -> Case:
    return case.but(prediction=np.where(case.prediction, _CERTAIN, -_CERTAIN))


def coordinates(case: Case) -> Case:
    return mapped(case, lambda mask: np.argwhere(mask).astype(float))


def up_to_one(case: Case) -> Case | None:
    if case.truth.dtype != np.float64:
        return None
    scaled = {name: value / WHITE for name, value in case.options.items() if name == "data_range"}
    return mapped(case, lambda levels: levels / WHITE).with_options(scaled)


def as_bytes(case: Case) -> Case | None:
    levels = np.concatenate([case.truth, case.prediction])
    fits = (levels == np.clip(levels.round(), 0, WHITE)).all()
    return mapped(case, lambda values: values.astype(np.uint8)) if fits else None
