"""Dice and mean IoU: how much of each class's pixels the two sides share."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref.images.overlap import Counts, Ratio, count_pixels, dice_ratio, iou_ratio

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Metric, Support, Task
from ..common import claims, laws
from ..common.conventions import PERCENT, epsilon, epsilon_choice, guarded_ratio, smoothing
from . import mask_inputs, overlap_mistakes
from .family import VOID
from .layouts import CLASSES
from .shared import EACH_IMAGE, MEAN_OF_IMAGES, TRANSPOSITION, on_every_task, roundoff_of

#: The rules for a class without pixels that are no score.
_LEFT_OUT, _LEFT_OUT_UNLESS_TRUE, _BY_FORMULA = "left out", "left out unless true", "by the formula"


def _counts(d: Data, s: Settings) -> Counts:
    """With a column for each class that is scored."""
    truth, prediction, ignored = d.case.truth, d.case.prediction, s.get("ignore_index")
    keeps_pixels = ignored is None or (s.get("ignored") == "the class" and ignored != VOID) or s.get("counts_void")
    counted = np.full(truth.shape, True) if keeps_pixels else truth != ignored
    if s["average"] == "binary":
        counts, classes = count_pixels(truth != 0, prediction != 0, counted), [0, 1] if s.get("both_classes") else [1]
    else:
        declared = s.get("num_classes", CLASSES)
        counts = count_pixels(truth, prediction, counted, declared)
        classes = list(range(0 if s["include_background"] else 1, declared))[s.get("classes_kept", slice(None))]
        classes = [label for label in classes if label != ignored or s.get("ignored") == "the pixels"]
    return Counts(*(one[:, classes] for one in counts))


def _mean(values: Bounded, weights: Array, axis: int | None) -> Bounded:
    """NaN where nothing has weight."""
    return (values * weights).where(weights != 0, 0).sum(axis) / weights.sum(axis)


def _overlap(ratio: Ratio, d: Data, s: Settings) -> Bounded:
    counts, weights = _counts(d, s), d.w
    if s["images"] == "pooled":
        counts, weights = Counts(*((weights @ one)[None] for one in counts)), np.ones(1)
    above, below = (Bounded.given(one, roundoff_of(d)) for one in s.get("ratio", ratio)(*counts))
    if s.get("epsilon_rule") == "doubled":
        above, below = above + 2 * s["epsilon"], below + s["epsilon"]
    scores, is_absent = guarded_ratio(above, below, s), counts.true + counts.predicted == 0
    is_one_class = counts.true.shape[1] == 1
    rule = s.get("absent", s.get("empty", _BY_FORMULA if is_one_class else _LEFT_OUT))
    if rule == _BY_FORMULA and not is_one_class and "epsilon" not in s:
        rule = _LEFT_OUT  # A mean that one 0/0 turns into NaN follows no convention.
    if not isinstance(rule, str):
        scores = scores.where(~is_absent, rule)
    is_scored = {_LEFT_OUT: ~is_absent, _LEFT_OUT_UNLESS_TRUE: counts.true > 0}.get(rule, is_absent | True)
    if "if_none_is_left" in s and not is_scored.any():
        return Bounded.given(s["if_none_is_left"], d.u)
    return _averaged(scores.where(is_scored, np.nan), is_scored * weights[:, None], s)


def _averaged(scores: Bounded, weights: Array, s: Settings) -> Bounded:
    """Both have a row for each image and a column for each class."""
    if s["images"] == "each":
        return scores if s.get("per_class") else _mean(scores, weights, 1)
    if s.get("per_class"):
        return _mean(scores, weights, 0)
    if s.get("order") == "pairs":
        return _mean(scores, weights, None)
    axis = 0 if s.get("order") == "images first" else 1
    outer = weights.any(axis=0) if axis == 0 else weights.max(axis=1)
    return _mean(_mean(scores, weights, axis), outer, 0)


_IMAGES = Convention("images", [MEAN_OF_IMAGES, EACH_IMAGE])
_BOTH_CLASSES = Convention(
    "both_classes", [Choice({"both_classes": True}, "a mask's background is a class too")], departs=False
)
_BACKGROUND = Convention("include_background", [Choice({"include_background": False}, "class 0 is left out")])
_PER_CLASS = Convention("per_class", [Choice({"per_class": True}, "one value for each class")], departs=False)
_IGNORED = Convention(
    "ignored",
    [
        Choice({"ignored": "the pixels"}, "an ignored class's pixels are left out, and the class still counts"),
        Choice({"ignored": "the class"}, "an ignored class is left out, and its pixels still count"),
    ],
    ["ignored-class"],
)
_IF_NONE_IS_LEFT: Sequence[tuple[Settings, str]] = [
    ({}, ""),
    *(({"if_none_is_left": score}, f", and it gives {score} if none is left") for score in (0, 1)),
]
_EMPTY = Convention(
    "empty",
    [
        *(Choice({"empty": score}, f"two empty masks score {score:g}") for score in (1.0, 0.0)),
        *(
            Choice({"empty": rule, **fallback}, f"an image with {masks} is left out{words}", beyond_reference=True)
            for rule, masks in ((_LEFT_OUT, "two empty masks"), (_LEFT_OUT_UNLESS_TRUE, "an empty true mask"))
            for fallback, words in _IF_NONE_IS_LEFT
        ),
        Choice({"empty": _BY_FORMULA}, "two empty masks get what the formula gives", beyond_reference=True),
    ],
    mask_inputs.MISSING,
    departs=False,
)
_ORDERS = {"pairs": "the mean is over all pairs of image and class", "images first": "each class is averaged first"}
_SKIPS = {
    _LEFT_OUT: "an absent class is left out",
    _LEFT_OUT_UNLESS_TRUE: "a class that is not in the truth is left out",
}
_ABSENT = Convention(
    "absent",
    [
        *(Choice({"absent": score}, f"an absent class scores {score:g}") for score in (1.0, 0.0)),
        Choice({"absent": _LEFT_OUT_UNLESS_TRUE}, _SKIPS[_LEFT_OUT_UNLESS_TRUE]),
        *(
            Choice({"absent": rule, "order": order}, f"{skips}, and {averages}")
            for rule, skips in _SKIPS.items()
            for order, averages in _ORDERS.items()
        ),
        Choice({"absent": _BY_FORMULA}, "an absent class gets what the smoothed formula gives"),
    ],
    mask_inputs.MISSING,
)
_ADDED = epsilon_choice("added", "ε is added to the denominator", 1.0)
_DOUBLED = epsilon_choice("doubled", "2·ε is added to the numerator and ε to the denominator", 1.0)


def _conventions(*rules: Choice) -> tuple[Convention, ...]:
    """A large constant shows on any input, so the usual ones are tried first. Any other is fitted."""
    usual = [*((rule, 1.0) for rule in rules), *((rules[0], size) for size in (0.5, 0.25))]
    usual += itertools.product(rules[:2], (0.1, 0.01))
    large = Convention("smoothing", [Choice({**rule.settings, "epsilon": size}, rule.text) for rule, size in usual])
    return PERCENT, large, epsilon(["agreement", "few-counts", "only-true"], *rules)


def _tasks(masks_first: bool) -> Sequence[Task]:
    """A function may take its images in any one of these shapes, and is held to each in which it is right at first."""
    binary, macro = {"average": "binary"}, {"average": "macro"}
    of_masks = partial(Task, support=Support.OPTIONAL, defaults=binary, offered=binary)
    of_labels = partial(of_masks, defaults=macro, offered={**macro, "num_classes": CLASSES, "ignore_index": VOID})
    for_masks, for_labels = (_BOTH_CLASSES, _EMPTY), (_BACKGROUND, _PER_CLASS, _ABSENT, _IGNORED)
    masks = [
        of_masks(mask_inputs.MASK, conventions=for_masks),
        of_masks(mask_inputs.BATCH_OF_MASKS, conventions=(_IMAGES, *for_masks)),
    ]
    labels = [
        of_labels(mask_inputs.LABEL_MAP, conventions=for_labels),
        of_labels(mask_inputs.BATCH_OF_LABEL_MAPS, conventions=(_IMAGES, *for_labels)),
    ]
    return [*masks, *labels] if masks_first else [*labels, *masks]


def _from_iou(case: Case) -> float:
    iou = metricref.mean_iou(case.truth, case.prediction, average="binary")
    return 2 * iou / (1 + iou)


_LAWS = on_every_task(laws.ROW_ORDER, laws.SYMMETRY, TRANSPOSITION, laws.perfect(1), laws.bounds(0, 1))
_POOLING = claims.mean_of_batches(
    claims.case([[[1, 1, 1, 0]], [[1, 0, 0, 0]]], [[[1, 1, 1, 0]], [[0, 1, 0, 0]]]),
    1,
    "Pooled counts give a large object more weight than a small one.",
)

DICE = Metric(
    name="dice",
    title="Dice coefficient",
    aliases=("dsc", "mdice"),
    shared_names=("dice",),
    on_vectors="f1",
    formula="2·|Y ∩ P| / (|Y| + |P|)",
    tex=r"\frac{2\,|Y\cap P|}{|Y|+|P|}",
    reference=metricref.dice_score,
    textbook=partial(_overlap, dice_ratio),
    tasks=_tasks(masks_first=True),
    unit="a share",
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where both masks are empty",
    lesson="It is the F1 score of the pixels. One wrong pixel costs a small object far more than a large one.",
    defaults={"images": "pooled", "include_background": True},
    conventions=_conventions(smoothing(1.0), _ADDED, _DOUBLED),
    laws=(*_LAWS, laws.identity("from-iou", "On one mask it is 2·IoU / (1 + IoU).", _from_iou)),
    claims=(
        _POOLING,
        claims.equal(
            "class-swap",
            "Swapping foreground and background changes nothing.",
            (claims.case([[1, 0, 0, 0]], [[1, 1, 0, 0]]), claims.case([[0, 1, 1, 1]], [[0, 0, 1, 1]])),
            "Background that both sides agree on does not count.",
        ),
    ),
    mistakes=overlap_mistakes.OF_DICE,
)

MEAN_IOU = replace(
    DICE,
    name="mean_iou",
    title="Mean IoU",
    aliases=("miou", "mean_intersection_over_union", "mask_iou"),
    shared_names=("iou", "jaccard", "intersection_over_union"),
    on_vectors="jaccard",
    formula="the mean over the classes of |Y ∩ P| / |Y ∪ P|",
    tex=r"\frac{1}{C}\sum_c\frac{|Y_c\cap P_c|}{|Y_c\cup P_c|}",
    reference=metricref.mean_iou,
    textbook=partial(_overlap, iou_ratio),
    tasks=_tasks(masks_first=False),
    undefined="where no pixel is counted",
    lesson="Every class weighs the same, however small. Pooling a data set and averaging its images give other values.",
    conventions=_conventions(smoothing(1.0), _ADDED),
    laws=_LAWS,
    claims=(_POOLING,),
    mistakes=overlap_mistakes.OF_IOU,
)
