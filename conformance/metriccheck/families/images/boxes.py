"""The IoU of boxes: its scenarios, its conventions and its mistakes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

import metricref
from metricref.images.boxes import area, overlap_and_union

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Formula, Metric, Mistake, Support, Task
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from ..common import claims, laws
from ..common.changes import mapped, scaled
from ..common.conventions import FLOOR, PERCENT, UNPLACED, epsilon, guarded_ratio, in_denominator, smoothing
from .box_layouts import BOX_TABLES, FORMATS, ONE_BOX
from .family import BOXES
from .shared import QUORUM, as_type, joined, on_every_task, ordinary, roundoff_of, seeded_by_integers

#: How two boxes lie along one axis: which of four rising coordinates each starts and ends at.
_CROSSING, _NESTED, _APART, _TOUCHING, _FLAT = (0, 2, 1, 3), (0, 3, 1, 2), (0, 1, 2, 3), (0, 1, 1, 2), (1, 1, 1, 1)
type _Lie = tuple[int, int, int, int]
#: From two boxes and what is added to a side: the overlap and the union.
type _Areas = Callable[[Bounded, Bounded, int], tuple[Bounded, Bounded]]


def _pair(random: Random, across: _Lie = _CROSSING, down: _Lie = _CROSSING) -> Case:
    """Coordinates are even, so that a centre is whole too."""
    ends = [np.cumsum(2 * random.integers(1, 9, 4))[list(lie)].reshape(2, 2) for lie in (across, down)]
    sides = np.stack([random.permutation(one) for one in ends], axis=2).reshape(2, 1, 4).astype(float)
    return Case(*sides)


def _pairs(
    count: int, *lies: _Lie, change: Callable[[Case], Case] = lambda case: case
) -> Callable[[Random], Iterator[Case]]:
    return lambda random: (change(_pair(random, *lies[:: 1 if index % 2 else -1])) for index in range(count))


def _several(random: Random, rows: int) -> Case:
    return joined(
        [_pair(random, *(_CROSSING if random.random() < 0.7 else _NESTED for _ in "xy")) for _ in range(rows)]
    )


def _unequal(random: Random) -> Iterator[Case]:
    for true, predicted in ((2, 3), (4, 2), (3, 5)):
        yield Case(_several(random, true).truth, _several(random, predicted).prediction)


_OF_ONE_PAIR = (
    Scenario("agreement", Trigger.ORDINARY, "on ordinary input", _pairs(6), plain=True),
    Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", _pairs(16, _CROSSING, _NESTED), plain=True),
    Scenario("nested", Trigger.ORDINARY, "when one box may hold the other", _pairs(8, _NESTED, _NESTED)),
    Scenario("side-by-side", Trigger.SIGN, "on boxes side by side", _pairs(6, _APART, _CROSSING)),
    Scenario("apart", Trigger.SIGN, "on boxes that are apart along both axes", _pairs(6, _APART, _APART)),
    Scenario("touching", Trigger.TIES, "on boxes that touch", _pairs(4, _TOUCHING, _CROSSING)),
    Scenario("origin", Trigger.ZERO, "on a box at the origin", _pairs(4, change=lambda c: _moved(c, -_corner_of(c)))),
    Scenario(
        "negative", Trigger.SIGN, "on negative coordinates", _pairs(4, change=lambda c: _moved(c, -24)), Tier.UNUSUAL
    ),
    Scenario(
        "few-counts",
        Trigger.SCALE,
        "on coordinates from 0 to 1",
        _pairs(6, change=lambda c: scaled(c, 1 / 64)),
        Tier.UNUSUAL,
    ),
    Scenario("integers", Trigger.DTYPE, "on integers", _pairs(4, change=as_type("int64")), Tier.EDGE),
    Scenario("float32", Trigger.DTYPE, "on float32", _pairs(2, change=as_type("float32")), Tier.UNUSUAL),
    Scenario("flat", Trigger.DEGENERATE, "on boxes without area", _pairs(4, _FLAT, _CROSSING), Tier.UNUSUAL),
)
_OF_SEVERAL = (
    Scenario(
        "several", Trigger.SIZE, "on several boxes", lambda r: (_several(r, n) for n in (2, 3, 4, 5, 6)), Tier.EDGE
    ),
    Scenario("unequal", Trigger.SHAPE, "when the sides differ in number", _unequal, Tier.EDGE),
)


def _corner_of(case: Case) -> Array:
    return np.tile(np.minimum(case.truth, case.prediction)[0, :2], 2)


def _moved(case: Case, by: Array | float) -> Case:
    return mapped(case, lambda corners: corners + by)


def _domain(name: str, is_table: bool, layouts: Sequence[Layout]) -> Domain:
    def sample(random: Random, rows: int) -> Case:
        return _several(random, rows if is_table else 1)

    def admits(case: Case) -> bool:
        counts = {len(case.truth), len(case.prediction)}
        has_size = (case.truth[:, 2:] > case.truth[:, :2]).any(axis=1).all()
        return bool(has_size) and (0 not in counts if is_table else counts == {1})

    scenarios = (*_OF_ONE_PAIR, *(_OF_SEVERAL if is_table else ()))
    return Domain(
        BOXES, name, sample, scenarios, seeded_by_integers(sample), admits, ordinary, layouts=layouts, quorum=QUORUM
    )


def _iou(d: Data, s: Settings) -> Bounded:
    a, b = (Bounded.given(side, roundoff_of(d)) for side in (d.case.truth, d.case.prediction))
    if s["pairs"] in ("all", "transposed"):
        a, b = (a[:, None], b[None]) if s["pairs"] == "all" else (a[None], b[:, None])
    elif len(a) != len(b):
        raise ValueError("the rows cannot be paired")
    areas: _Areas = s.get("areas", overlap_and_union)
    overlap, union = areas(a, b, int(s["inclusive"]))
    ratios = guarded_ratio(overlap, union, s)
    return d.mean(ratios) if s["pairs"] == "mean" else ratios


def _sides(a: Bounded, b: Bounded, extra: int) -> Bounded:
    return a[..., 2:].at_most(b[..., 2:]) - a[..., :2].at_least(b[..., :2]) + extra


def _with_overlap(overlap: Callable[[Bounded, Bounded], Bounded]) -> _Areas:
    """From the overlap's width and height, which are negative where the boxes are apart."""

    def areas(a: Bounded, b: Bounded, extra: int) -> tuple[Bounded, Bounded]:
        sides = _sides(a, b, extra)
        shared = overlap(sides[..., 0], sides[..., 1])
        return shared, area(a, extra) + area(b, extra) - shared

    return areas


def _over(divisor: Callable[[Bounded, Bounded], Bounded]) -> _Areas:
    return lambda a, b, extra: (overlap_and_union(a, b, extra)[0], divisor(area(a, extra), area(b, extra)))


def _mixed_pixels(in_overlap: int) -> _Areas:
    def areas(a: Bounded, b: Bounded, extra: int) -> tuple[Bounded, Bounded]:
        shared = overlap_and_union(a, b, in_overlap)[0]
        return shared, area(a, 1 - in_overlap) + area(b, 1 - in_overlap) - shared

    return areas


def _over_the_hull(a: Bounded, b: Bounded, extra: int) -> tuple[Bounded, Bounded]:
    sides = a[..., 2:].at_least(b[..., 2:]) - a[..., :2].at_most(b[..., :2]) + extra
    return overlap_and_union(a, b, extra)[0], sides[..., 0] * sides[..., 1]


def _mistake(identifier: str, cause: str, fix: str, *every: _Areas) -> Mistake:
    """A mistake hides the format, so it is also tried as if the function read our corners in each other one."""

    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        return right(Data(mapped(d.case, s["format"].read), d.roundoff), s)

    return Mistake(identifier, cause, fix, formula, (), [{"areas": a, "format": f} for f in FORMATS[:3] for a in every])


_CLAMP, _UNION = "Clamp the width and the height at 0, each on its own.", "Divide by both areas less the overlap."
_MISTAKES = (
    _mistake(
        "not-clamped",
        "Where the boxes are apart, it multiplies negative sides.",
        _CLAMP,
        _with_overlap(lambda w, h: w * h),
    ),
    _mistake(
        "product-clamped",
        "It clamps the overlap's area and not its sides, so two negative sides give a positive area.",
        _CLAMP,
        _with_overlap(lambda w, h: (w * h).at_least(0)),
    ),
    _mistake(
        "sign-dropped",
        "It takes the gap between the boxes for an overlap.",
        _CLAMP,
        _with_overlap(lambda w, h: abs(w * h)),
    ),
    _mistake("overlap-counted-twice", "Its union is the sum of the two areas.", _UNION, _over(lambda a, b: a + b)),
    _mistake(
        "over-one-box",
        "It divides by one box's area.",
        _UNION,
        *map(_over, (lambda a, b: a, lambda a, b: b, Bounded.at_most, Bounded.at_least)),
    ),
    _mistake("over-the-hull", "It divides by the smallest box around both.", _UNION, _over_the_hull),
    _mistake(
        "mixed-pixel-rules",
        "It adds 1 to the sides of the overlap or to those of the boxes, but not to both.",
        "Add 1 everywhere, or nowhere.",
        _mixed_pixels(0),
        _mixed_pixels(1),
    ),
)
_PAIRS = Convention(
    "pairs",
    [
        Choice({"pairs": "transposed"}, "a row for each predicted box", beyond_reference=True),
        Choice({"pairs": "aligned"}, "one value for each pair of rows"),
        Choice({"pairs": "mean"}, "the mean over the pairs of rows"),
    ],
    ["several"],
    departs=False,
)
INCLUSIVE = Choice({"inclusive": True}, "1 is added to widths and heights")
_task = partial(Task, support=Support.OPTIONAL)

BOX_IOU = Metric(
    name="box_iou",
    title="IoU of boxes",
    aliases=("bbox_iou", "boxes_iou", "bboxes_iou", "bb_iou", "iou_box", "iou_bbox", "bb_intersection_over_union"),
    shared_names=("iou", "jaccard", "intersection_over_union", "mean_iou"),
    formula="area(Y ∩ P) / area(Y ∪ P)",
    tex=r"\frac{|Y\cap P|}{|Y|+|P|-|Y\cap P|}",
    reference=metricref.box_iou,
    textbook=_iou,
    tasks=[_task(_domain("one box", False, ONE_BOX)), _task(_domain("boxes", True, BOX_TABLES), conventions=[_PAIRS])],
    unit="a share",
    high=1,
    best=1,
    fixed_scale=True,
    has_other_forms=True,
    undefined="where neither box has an area",
    lesson="It falls fast: a box that is off by a fifth of its side along both axes scores below 0.5.",
    defaults={"pairs": "all", "inclusive": False, **FLOOR},
    conventions=(
        PERCENT,
        Convention("inclusive", [INCLUSIVE]),
        epsilon(["agreement", "few-counts", "flat"], *in_denominator("the union", largest_floor=1), smoothing()),
        UNPLACED,
    ),
    laws=on_every_task(
        laws.SYMMETRY,
        laws.perfect(1),
        laws.bounds(0, 1),
        laws.invariance("translation", "Moving both boxes alike changes nothing.", lambda case: _moved(case, 100)),
        laws.invariance("scale-invariance", "Scaling both boxes alike changes nothing.", lambda case: scaled(case, 3)),
    ),
    claims=[
        claims.equal(
            "half-overlap",
            "Two equal boxes that share half of their area score as a box that fills half of another.",
            (claims.case([0, 0, 2, 1], [1, 0, 3, 1]), claims.case([0, 0, 2, 1], [0, 0, 1, 1])),
            "The part that sticks out enlarges the union.",
        )
    ],
    mistakes=_MISTAKES,
)
