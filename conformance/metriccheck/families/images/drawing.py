"""Reads a finding's case, as it was sent, back into masks and boxes that a view can draw."""

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, is_ragged
from ...core.pictures import Grid, Picture, Scene
from .box_layouts import CORNERS, FORMATS, SCORE_FIRST, TABLE_OF_ALL, Format
from .layouts import CLASSES

#: More does not fit side by side in a terminal, or be taken in at a glance.
_MOST_IMAGES, _LONGEST_SIDE = 4, 16


def _titled(what: str, image: int, count: int) -> str:
    return what if count == 1 else f"{what} {image}"


def _label_maps(sent: Array, is_batch: bool) -> Array:
    """As (N, H, W). A channel axis is one that holds a class for each pixel, or else has length 1."""
    images = np.atleast_2d(sent) if is_batch else np.atleast_2d(sent)[None]
    images = images.reshape(len(images), *images.shape[-3:]) if images.ndim == 5 else images
    if images.min(initial=0) < 0:
        images = (images > 0).astype(int)  # They are logits.
    if images.ndim != 4:
        return images
    for axis in (1, 3):
        if images.shape[axis] == 1:
            return images.squeeze(axis)
        if images.shape[axis] <= CLASSES and (images.sum(axis) == 1).all():
            return np.asarray(images.argmax(axis))
    return images


def grids(case: Case, is_batch: bool) -> list[Picture]:
    sides = {"truth": _label_maps(case.truth, is_batch), "prediction": _label_maps(case.prediction, is_batch)}
    if any(one.ndim != 3 or len(one) > _MOST_IMAGES or max(one.shape) > _LONGEST_SIDE for one in sides.values()):
        return []
    return [
        Grid(_titled(side, image, len(maps)), maps[image].astype(int).tolist())
        for image in range(min(map(len, sides.values())))
        for side, maps in sides.items()
    ]


def _format_in(layout: str) -> Format:
    return next((one for one in FORMATS if layout.endswith(one.name)), CORNERS)


def scene_of_boxes(case: Case, layout: str) -> list[Picture]:
    true, predicted = (_format_in(layout).read(side.reshape(-1, 4)).tolist() for side in (case.truth, case.prediction))
    return [Scene("boxes", true, predicted)] if max(len(true), len(predicted)) <= _MOST_IMAGES else []


def scenes_of_detections(case: Case, layout: str) -> list[Picture]:
    if layout.startswith(TABLE_OF_ALL):
        tables = [side.reshape(-1, 7) for side in (case.truth, case.prediction)]
        numbers = np.unique(np.concatenate(tables)[:, 0])
        true, predicted = ([_format_in(layout).read(t[t[:, 0] == image, 3:]) for image in numbers] for t in tables)
    else:
        true, predicted = (list(side) if is_ragged(side) else [side] for side in (case.truth, case.prediction))
        predicted = [table[..., 1:] for table in predicted] if layout.endswith(SCORE_FIRST) else predicted
    scenes: list[Picture] = [
        Scene(_titled("image", image, len(true)), a[..., :4].tolist(), b[..., :4].tolist())
        for image, (a, b) in enumerate(zip(true, predicted, strict=True))
        if len(a) or len(b)
    ]
    return scenes if len(scenes) <= _MOST_IMAGES else []
