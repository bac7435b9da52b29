"""The average precision of detections: its conventions and its mistakes."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

import metricref
from metricref.exact import Rational
from metricref.images import detection
from metricref.images.detection import GRID_STEPS, Detection, Ranking, area_under, hits, precisions_at

from ...core.bounded import WIDE, Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array, ragged
from ...core.metric import Choice, Convention, Formula, Metric, Mistake, Support, Task
from ...core.scenarios import Domain, Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED, plus_epsilon
from . import detection_inputs as inputs
from .boxes import INCLUSIVE
from .layouts import CLASSES
from .shared import departure, on_every_task

#: COCO's mean has this many terms for each class and threshold.
_LONGEST_SUM = 101


@lru_cache(maxsize=256)
def _rankings(case: Case, inclusive: bool) -> dict[float, Ranking]:
    whole = case.expanded()
    return detection.rankings(whole.truth, whole.prediction, inclusive)


def _lost_on_the_grid(found: Sequence[bool], true_boxes: int, s: Settings) -> Rational:
    """A grid in floats may hold 0.7000000000000001, which a recall of 7/10 does not reach."""
    if not (steps := GRID_STEPS.get(s["interpolation"])):
        return 0
    precisions = [*precisions_at(found, not s.get("raw_precision")), 0]
    on_grid = [count for count in range(1, len(precisions)) if count * steps % true_boxes == 0]
    inexact = [count for count in on_grid if 2 * count % true_boxes]
    return sum(abs(precisions[count - 1] - precisions[count]) for count in inexact) / (steps + 1)


def _average_precision(d: Data, s: Settings) -> Bounded:
    every = _rankings(d.case, s["inclusive"])
    scored = [one for one in every.values() if one.true_boxes and (one.detections or not s.get("skips_undetected"))]
    classes = {"predicted": len(every), "declared": CLASSES}.get(s.get("classes", ""), len(scored))
    thresholds = detection.decimal_thresholds(s["iou_threshold"])
    area = s.get("area", partial(area_under, raw=s.get("raw_precision", False)))
    total = doubt = 0
    for true_boxes, detections in scored:
        for threshold in thresholds:
            found = s.get("hits", hits)(detections, threshold, s["matching"], s["strict"])
            total += area(found, true_boxes, s["interpolation"])
            doubt += _lost_on_the_grid(found, true_boxes, s)
    count = WIDE(classes * len(thresholds))
    value = WIDE(float(total)) / count
    return plus_epsilon(Bounded(value, float(doubt) / count + value * (_LONGEST_SUM + count) * d.u, d.u), s)


def _without_taking(detections: Sequence[Detection], threshold: Rational, *rules: object) -> list[bool]:
    return [max(one.overlaps.values(), default=0) >= threshold for one in detections]


def _duplicates_dropped(
    detections: Sequence[Detection], threshold: Rational, matching: str, strict: bool
) -> list[bool]:
    pairs = zip(hits(detections, threshold, matching, strict), _without_taking(detections, threshold), strict=True)
    return [is_hit for is_hit, is_close in pairs if is_hit or not is_close]


def _first_box_lost(detections: Sequence[Detection], threshold: Rational, matching: str, strict: bool) -> list[bool]:
    pairs = zip(detections, hits(detections, threshold, matching, strict), strict=True)
    return [is_hit and not (one.image == 0 and 0 in one.overlaps) for one, is_hit in pairs]


def _changed(change: Callable[[Case], Case]) -> Callable[[Formula, Data, Settings], Bounded]:
    return lambda right, d, s: right(Data(change(d.case), d.roundoff), s)


def _with_scores(case: Case, scores: Callable[[Array], Array]) -> Case:
    rows = np.concatenate(list(case.prediction))
    rows[:, 4] = scores(rows[:, 4])
    return case.but(prediction=ragged(np.split(rows, np.cumsum(list(map(len, case.prediction)))[:-1])))


def _in_one_class(case: Case) -> Case:
    def unlabelled(tables: Array) -> Array:
        return ragged(np.column_stack([table[:, :-1], np.zeros(len(table))]) for table in tables)

    return Case(unlabelled(case.truth), unlabelled(case.prediction))


def _in_one_image(case: Case) -> Case:
    return Case(ragged([np.concatenate(list(case.truth))]), ragged([np.concatenate(list(case.prediction))]))


def _only_images_with(side: str, case: Case) -> Case:
    return case.take(np.array([len(table) > 0 for table in case.arrays()[side]]))


def _mean_of_images(right: Formula, d: Data, s: Settings) -> Bounded:
    values = [right(Data(d.case.take([image]), d.roundoff), s) for image in range(d.case.stored_rows)]
    return sum(values[1:], values[0]) / len(values)


_SORT = "Sort all of a class's detections by score, the highest first."
_MISTAKES = (
    Mistake(
        "not-sorted",
        "It takes the detections in the order of the input.",
        _SORT,
        _changed(partial(_with_scores, scores=np.zeros_like)),
    ),
    Mistake(
        "lowest-first", "It ranks the lowest score first.", _SORT, _changed(partial(_with_scores, scores=np.negative))
    ),
    departure(
        "duplicates-credited",
        "A true box that is detected twice counts as two hits.",
        "Mark a true box as taken, and count any later detection of it as false.",
        {"hits": _without_taking},
    ),
    departure(
        "duplicates-dropped",
        "A second detection of a true box is left out.",
        "Count it as false.",
        {"hits": _duplicates_dropped},
    ),
    departure(
        "missed-boxes-forgotten",
        "Its recall is over the boxes that were found, so a missed box costs nothing.",
        "Divide by the number of true boxes.",
        {"area": lambda found, true_boxes, interpolation: area_under(found, max(sum(found), 1), interpolation)},
    ),
    departure(
        "precision-for-area",
        "It gives the precision of all the detections, whatever their ranks.",
        "Add up the precision at each hit, over the number of true boxes.",
        {"area": lambda found, true_boxes, interpolation: sum(found) / max(len(found), 1)},
    ),
    departure(
        "first-box-never-found",
        "A detection of the first true box counts as false, as when a match is stored as an id and 0 means none.",
        "Mark a missing match with -1, or number the boxes from 1.",
        {"hits": _first_box_lost},
    ),
    departure(
        "undetected-class-skipped",
        "It leaves out a class that was never detected.",
        "Count that class with an AP of 0.",
        {"skips_undetected": True},
        [Trigger.DEGENERATE],
    ),
    Mistake(
        "background-images-skipped",
        "Detections in an image without a true box are not counted.",
        "Count them as false.",
        _changed(partial(_only_images_with, "truth")),
        [Trigger.DEGENERATE],
    ),
    Mistake(
        "undetected-images-skipped",
        "True boxes in an image without a detection are not counted.",
        "Count them as missed.",
        _changed(partial(_only_images_with, "prediction")),
        [Trigger.DEGENERATE],
    ),
    Mistake("classes-pooled", "It ignores the classes.", "Score each class on its own.", _changed(_in_one_class)),
    Mistake(
        "images-mixed",
        "A detection may match a true box of another image.",
        "Match within each image.",
        _changed(_in_one_image),
    ),
    Mistake(
        "mean-of-images", "It averages the images' APs.", "Rank the detections of all images together.", _mean_of_images
    ),
)
_CONVENTIONS = (
    PERCENT,
    Convention(
        "interpolation",
        [
            Choice({"interpolation": "101 points"}, "precision is read at 101 recalls, as in COCO"),
            Choice({"interpolation": "11 points"}, "precision is read at 11 recalls, as in VOC 2007"),
            Choice({"interpolation": "none"}, "precision is not interpolated"),
            Choice(
                {"interpolation": "101 points", "raw_precision": True},
                "precision is read at 101 recalls, and is not interpolated",
            ),
        ],
        tie_breakers=["ordinary"],
    ),
    Convention(
        "iou_threshold",
        [
            Choice({"iou_threshold": "coco"}, "the mean over the IoU thresholds 0.5, 0.55, ..., 0.95"),
            Choice({"iou_threshold": 0.75}, "the IoU threshold is 0.75"),
        ],
        departs=False,
    ),
    Convention(
        "matching",
        [Choice({"matching": "voc"}, "a detection whose best box is taken is false, as in VOC")],
        ["crowded"],
        departs=False,
    ),
    Convention("inclusive", [INCLUSIVE], ["near-threshold"]),
    Convention(
        "strict", [Choice({"strict": True}, "the IoU must exceed the threshold")], ["on-threshold"], departs=False
    ),
    UNPLACED,
)
_CLASSES = Convention(
    "classes",
    [
        Choice({"classes": "predicted"}, "a class that is only detected scores 0"),
        Choice({"classes": "declared"}, "every class without a true box scores 0"),
    ],
    ["only-predicted", "absent-class"],
)


def _perfect(case: Case) -> Case:
    as_detections = ragged(np.insert(table, 4, 0, axis=1) for table in case.truth)
    return _with_scores(case.but(prediction=as_detections), lambda zeros: 1 / (2 + np.arange(len(zeros))))


def _task(domain: Domain, classes: int, *conventions: Convention) -> Task:
    offered = {"iou_threshold": 0.5, "num_classes": classes}
    return Task(
        domain, Support.OPTIONAL, conventions=conventions, offered=offered, variations=[{"iou_threshold": 0.75}]
    )


_TWO_BOXES, _ONE_FOUND = [[[0, 0, 1, 1, 0], [2, 2, 3, 3, 0]]], [[[0, 0, 1, 1, 0.9, 0]]]

DETECTION_AP = Metric(
    name="detection_ap",
    title="Average precision of detections",
    aliases=("detection_average_precision", "detection_map", "coco_map", "coco_ap", "voc_map", "map50", "ap50"),
    shared_names=("ap", "map", "average_precision", "mean_average_precision", "mean_ap"),
    formula="the mean over the classes of Σ max(P(j) for j ≥ k) / T, over the ranks k of the hits",
    tex=r"\frac{1}{T}\sum_{k\,\in\,\mathrm{hits}}\ \max_{j\geq k} P(j)",
    reference=metricref.detection_average_precision,
    textbook=_average_precision,
    tasks=[_task(inputs.WITH_CLASSES, CLASSES, _CLASSES), _task(inputs.ONE_CLASS, 1), _task(inputs.ONE_IMAGE, 1)],
    unit="a share",
    high=1,
    best=1,
    fixed_scale=True,
    has_other_forms=True,
    undefined="where there is no true box",
    lesson="False detections below the last hit cost nothing, so a low score threshold never lowers it.",
    defaults={
        "iou_threshold": 0.5,
        "interpolation": "all points",
        "matching": "coco",
        "strict": False,
        "inclusive": False,
    },
    conventions=_CONVENTIONS,
    laws=on_every_task(
        laws.ROW_ORDER,
        laws.bounds(0, 1),
        laws.constant("perfect-prediction", "Detecting every true box and nothing else scores 1.", _perfect, 1),
        laws.invariance(
            "monotone", "Halving every score changes nothing.", partial(_with_scores, scores=lambda s: s / 2)
        ),
    ),
    claims=[
        claims.equal(
            "half-found",
            "Finding half of the boxes gives 0.5 under COCO's rule, as it does over all points.",
            [claims.case(_TWO_BOXES, _ONE_FOUND, interpolation=rule) for rule in ("101 points", "all points")],
            "51 of the 101 recalls are at most 0.5.",
        )
    ],
    mistakes=_MISTAKES,
)
