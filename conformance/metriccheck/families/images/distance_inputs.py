"""The scenarios of distances between masks, and a domain for each shape in which a function may take them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from metricref.images.distances import points_of, squared_distances

from ...core.case import Case
from ...core.encoding import Array
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from ..common.changes import mapped
from . import layouts as sent
from .family import ONE_MASK, OUTLINES, POINT_SETS
from .layouts import layout
from .shared import QUORUM, as_type, painted, sampler, seeded_by_integers

_SQUARE = [(side, side) for side in (12, 13, 14, 12, 15, 13)]
_WIDE = [(8, 13), (9, 15), (7, 12), (10, 11)]
#: Down a row and across a column. They are exact in float32.
_SPACINGS = ([2.0, 1.0], [0.5, 1.25], [1.0, 3.0], [1.5, 0.75])


def _blob(random: Random, height: int, width: int) -> Array:
    """A rectangle with a thin tail of stray pixels, and an empty margin."""
    mask = np.zeros((height, width), bool)
    top, left = random.integers(1, (height - 4, width - 4))
    mask[top : min(top + random.integers(3, 7), height - 1), left : min(left + random.integers(3, 7), width - 1)] = True
    mask[random.integers(1, height - 1, 2), random.integers(1, width - 1, 2)] = True
    return mask


def paint(random: Random, height: int, width: int) -> Case:
    return Case(_blob(random, height, width)[None], _blob(random, height, width)[None])


def _farthest(case: Case, points: str) -> tuple[int, int]:
    a, b = points_of(case.truth[0], points), points_of(case.prediction[0], points)
    return squared_distances(a, b).max(), squared_distances(b, a).max()


def _one_way_farther(random: Random, height: int, width: int) -> Case:
    """A directed distance is wrong on half of these."""
    cases = (paint(random, height, width) for _ in itertools.count())
    return next(case for case in cases if len(set(_farthest(case, "all"))) == 2)


def _hollow(random: Random, height: int, width: int) -> Case:
    """A filled rectangle against its own outline. Their surfaces are equal."""
    filled = np.pad(np.ones((height - 2, width - 2), bool), 1)
    outline = points_of(filled, "surface")
    outline[2, random.integers(2, width - 2)] = True
    return Case(*(mask[None] for mask in random.permutation([filled, outline])))


def _pierced(random: Random, height: int, width: int) -> Case:
    """A rectangle with a hole of one pixel, against one without. A thick surface has the hole's corners too."""
    filled = np.pad(np.ones((height - 2, width - 2), bool), 1)
    pierced = filled.copy()
    pierced[height // 2, width // 2] = False
    cross = points_of(pierced, "surface")
    return Case(*(mask[None] for mask in random.permutation([pierced, cross])))


def _at_the_edge(random: Random, height: int, width: int) -> Case:
    rows = np.indices((1, height, width))[1]
    return Case(rows < random.integers(2, 4), np.flip(rows < random.integers(4, height - 1), axis=1).copy())


def _emptied(random: Random) -> Iterator[Case]:
    """Of one size, since the image's diagonal is a usual answer."""
    for truth, prediction in [(False, True), (True, False), (False, False)] * 2:
        case = paint(random, 8, 8)
        yield Case(case.truth & truth, case.prediction & prediction)


def _spaced(draw: Callable[[Random], Iterator[Case]]) -> Callable[[Random], Iterator[Case]]:
    return lambda random: (
        case.with_options({"spacing": spacing}) for case, spacing in zip(draw(random), itertools.cycle(_SPACINGS))
    )


def _scenarios(counts: Sequence[int], are_grids: bool) -> list[Scenario]:
    drawn = partial(painted, paint, counts=counts)
    of_grids = [
        Scenario(
            "edges", Trigger.ZERO, "when a mask reaches the image's edge", painted(_at_the_edge, _SQUARE[:4], counts)
        ),
        Scenario("spacing", Trigger.SCALE, "when pixels are not square", _spaced(drawn(_SQUARE))),
        Scenario("uint8", Trigger.DTYPE, "on uint8", drawn(_SQUARE[:4], change=as_type("uint8")), Tier.UNUSUAL),
        Scenario("int64", Trigger.DTYPE, "on integers", drawn(_SQUARE[:2], change=as_type("int64")), Tier.UNUSUAL),
    ]
    return [
        Scenario(
            "agreement", Trigger.ORDINARY, "on ordinary input", painted(_one_way_farther, _SQUARE, counts), plain=True
        ),
        Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", drawn(_SQUARE * 2), plain=True),
        Scenario("hollow", Trigger.ORDINARY, "on a shape against its outline", painted(_hollow, _SQUARE[:3], counts)),
        Scenario("holes", Trigger.ORDINARY, "on a shape with a hole", painted(_pierced, _SQUARE[:3], counts)),
        Scenario("wide", Trigger.SHAPE, "on masks that are wider than tall", drawn(_WIDE)),
        Scenario("tall", Trigger.SHAPE, "on masks that are taller than wide", drawn([size[::-1] for size in _WIDE])),
        Scenario("empty", Trigger.DEGENERATE, "when a mask is empty", _emptied),
        *(of_grids if are_grids else ()),
    ]


def _tier(case: Case) -> Tier:
    return Tier.ORDINARY if all(side.any(axis=(1, 2)).all() for side in case.arrays().values()) else Tier.UNUSUAL


def _domain(name: str, is_batch: bool, layouts: Sequence[Layout]) -> Domain:
    scenarios, sample = _scenarios((2,) if is_batch else (1,), name != POINT_SETS), sampler(paint, (9, 9), is_batch)

    def admits(case: Case) -> bool:
        return is_batch or case.rows == 1

    return Domain(
        OUTLINES, name, sample, scenarios, seeded_by_integers(sample), admits, _tier, layouts=layouts, quorum=QUORUM
    )


def padded(case: Case) -> Case:
    return mapped(case, lambda masks: np.pad(masks, ((0, 0), (2, 1), (0, 3))))


_INTEGERS = sent.recast(np.bool, np.int64)
MASK = _domain(ONE_MASK, False, [layout("(H, W)", sent.alone), layout("(H, W) integers", _INTEGERS, sent.alone)])
POINTS = _domain(POINT_SETS, False, [layout("tables of coordinates", sent.alone, sent.coordinates)])
BATCH_OF_MASKS = _domain(
    "masks",
    True,
    [
        layout("(N, H, W)"),
        layout("(N, 1, H, W)", _INTEGERS, sent.CHANNEL_FIRST),
        layout("(N, 1, H, W), with a value for each", _INTEGERS, sent.CHANNEL_FIRST, sent.averaged, reads_lists=True),
        layout("one-hot (N, 2, H, W)", _INTEGERS, sent.WITH_BACKGROUND),
    ],
)
