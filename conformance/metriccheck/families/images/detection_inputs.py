"""The scenarios of detections, and a domain for each shape in which a function may take them.

True boxes are squares, each in a cell of its own. A detection covers a part of one, or lies in an empty cell.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, flattened, ragged
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from . import box_layouts
from .family import DETECTIONS
from .layouts import CLASSES
from .shared import QUORUM, seeded_by_integers

#: An IoU is a width over this. An odd width keeps it off every usual threshold, even if 1 is added to the sides.
_SIDE = 40
_CELL, _CELLS_ACROSS = 60, 4
_HITS, _NEAR_MISSES = range(21, 40, 2), range(9, 18, 2)
#: With this many true boxes, no recall but 1 lies on an interpolation's grid.
_TRUE_BOXES = (3, 7)


class _Object(NamedTuple):
    """What one cell holds. A box is its left and right edge within the cell, and each has the full height."""

    true: Sequence[tuple[float, float]]
    predicted: Sequence[tuple[float, float]]
    label: int = 0
    predicted_label: int | None = None
    #: The detections rank in their order here, and above all others.
    is_first: bool = False


_WHOLE = (0, _SIDE)


def _part(random: Random, widths: Sequence[int]) -> tuple[float, float]:
    width = int(random.choice(widths))
    left = int(random.integers(_SIDE - width + 1))
    return left, left + width


def _objects(random: Random, label: int, count: int) -> list[_Object]:
    """Some are found, one is missed narrowly, and some detections find nothing."""
    found = [_Object([_WHOLE], [_part(random, _HITS)], label) for _ in range(count - 1 - count // 7)]
    missed = [
        _Object([_WHOLE], [_part(random, _NEAR_MISSES)] * (index == 0), label) for index in range(count - len(found))
    ]
    return [*found, *missed, *[_Object([], [_WHOLE], label)] * (1 + count // 4)]


def _case(random: Random, objects: Sequence[_Object], images: Sequence[int]) -> Case:
    """Each object goes into its image's next cell, so that boxes of different images lie on each other."""
    scores = iter((1 + random.permutation(240)) / 256)
    first = iter(np.arange(255, 240, -1) / 256)
    true: list[list[list[float]]] = [[] for _ in range(max(images) + 1)]
    predicted: list[list[list[float]]] = [[] for _ in true]
    for index, (one, image) in enumerate(zip(objects, images, strict=True)):
        y, x = (_CELL * place + 10 for place in divmod(list(images[:index]).count(image), _CELLS_ACROSS))
        label = one.label if one.predicted_label is None else one.predicted_label
        true[image] += [[x + left, y, x + right, y + _SIDE, one.label] for left, right in one.true]
        predicted[image] += [
            [x + left, y, x + right, y + _SIDE, next(first if one.is_first else scores), label]
            for left, right in one.predicted
        ]
    return Case(_tables(true, 5), _tables(predicted, 6))


def _tables(images: Sequence[Sequence[Sequence[float]]], width: int) -> Array:
    return ragged(np.reshape(rows, (-1, width)).astype(float) for rows in images)


def _drawn(classes: int, images: int, random: Random, special: Sequence[_Object] = (), apart: bool = False) -> Case:
    """Every image has a box that is found. With `apart`, the special objects get an image of their own."""
    counts = [_TRUE_BOXES[classes == 1 or label == 1] for label in range(classes)]
    counts[0] -= sum(len(one.true) for one in special if one.label == 0) * (counts[0] > 3)
    objects = [one for label, count in enumerate(counts) for one in _objects(random, label, count)]
    objects += [_Object([_WHOLE], [_part(random, _HITS)]) for _ in range(images * (images > 4))]
    hits = [index for index, one in enumerate(objects) if one.true and one.predicted]
    places = random.integers(images, size=len(objects))
    places[hits[:images]] = np.arange(images)
    order = random.permutation(len(objects))
    where = [*places[order].tolist(), *[images if apart else 0] * len(special)]
    return _case(random, [*(objects[index] for index in order), *special], where)


def _scenarios(classes: int, counts: Sequence[int]) -> list[Scenario]:
    def drawn(count: int, *special: _Object, apart: bool = False) -> Callable[[Random], Iterator[Case]]:
        return lambda random: (_drawn(classes, counts[i % len(counts)], random, special, apart) for i in range(count))

    def first(true: Sequence[tuple[float, float]], *predicted: tuple[float, float]) -> _Object:
        return _Object(true, predicted, is_first=True)

    def numbered_from_0(random: Random) -> Iterator[Case]:
        return (case.with_options({"first_box_id": 0}) for case in drawn(8)(random))

    def without_a_class(sides: Sequence[str], random: Random) -> Iterator[Case]:
        for case in drawn(3)(random):
            yield case.but(**{side: ragged(t[t[:, -1] != 2] for t in case.arrays()[side]) for side in sides})

    scenarios = [
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", drawn(6), varied=3, plain=True),
        Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", drawn(8), plain=True),
        Scenario(
            "duplicates", Trigger.TIES, "when a box is detected twice", drawn(4, first([_WHOLE], (0, 39), (3, 40)))
        ),
        Scenario(
            "crowded", Trigger.TIES, "when true boxes overlap", drawn(4, first([_WHOLE, (0, 30)], (0, 39), (0, 37)))
        ),
        Scenario("on-threshold", Trigger.TIES, "when an IoU equals the threshold", drawn(4, first([_WHOLE], (0, 20)))),
        Scenario(
            "near-threshold", Trigger.TIES, "when an IoU is near the threshold", drawn(4, first([_WHOLE], (0, 19.75)))
        ),
        Scenario("ids-from-0", Trigger.ZERO, "when the true boxes are numbered from 0", numbered_from_0),
    ]
    of_images = [
        Scenario(
            "background", Trigger.DEGENERATE, "when an image has no true box", drawn(4, first([], _WHOLE), apart=True)
        ),
        Scenario(
            "undetected", Trigger.DEGENERATE, "when an image has no detection", drawn(4, first([_WHOLE]), apart=True)
        ),
    ]
    confused = _Object([_WHOLE], [(0, 39)], 1, 0, is_first=True)
    of_classes = [
        Scenario("confused", Trigger.ORDINARY, "when a box is found under another class", drawn(4, confused)),
        Scenario(
            "only-true", Trigger.DEGENERATE, "when a class is never detected", partial(without_a_class, ["prediction"])
        ),
        Scenario(
            "only-predicted", Trigger.DEGENERATE, "when a class has no true box", partial(without_a_class, ["truth"])
        ),
        Scenario(
            "absent-class",
            Trigger.DEGENERATE,
            "when a class is absent",
            partial(without_a_class, ["truth", "prediction"]),
        ),
    ]
    return [*scenarios, *(of_images if max(counts) > 1 else ()), *(of_classes if classes > 1 else ())]


def _domain(name: str, classes: int, counts: Sequence[int], layouts: Sequence[Layout]) -> Domain:
    is_one_image = max(counts) == 1

    def sample(random: Random, rows: int) -> Case:
        return _drawn(classes, 1 if is_one_image else rows, random)

    def admits(case: Case) -> bool:
        """Libraries sort tied scores in any order, so no case has them."""
        true, predicted = flattened(case.truth), flattened(case.prediction)
        has_areas = all((boxes[:, 2:4] > boxes[:, :2]).all() for boxes in (true, predicted))
        return has_areas and len(set(predicted[:, 4])) == len(predicted) and (case.rows == 1 or not is_one_image)

    def tier(case: Case) -> Tier:
        """Many functions refuse an empty table, and they differ where a class is missing."""
        sides = case.truth, case.prediction
        is_full = all(all(map(len, side)) and len(set(flattened(side)[:, -1])) == classes for side in sides)
        return Tier.ORDINARY if is_full else Tier.EDGE

    scenarios = _scenarios(classes, counts)
    return Domain(
        DETECTIONS, name, sample, scenarios, seeded_by_integers(sample), admits, tier, layouts=layouts, quorum=QUORUM
    )


WITH_CLASSES = _domain("several classes", CLASSES, (2, 4, 3), box_layouts.WITH_CLASSES)
ONE_CLASS = _domain("one class", 1, (2, 4, 3), box_layouts.ONE_CLASS)
ONE_IMAGE = _domain("one image", 1, (1,), box_layouts.ONE_IMAGE)
