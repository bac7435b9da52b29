"""The scenarios of masks and label maps, and a domain for each shape in which a function may take them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger, never
from ..common.changes import mapped
from . import layouts as sent
from .family import MASKS, ONE_LABEL_MAP, ONE_MASK, VOID
from .layouts import CLASSES, layout
from .shared import QUORUM, Painter, as_type, joined, painted, sampler, seeded_by_integers

_SQUARE = [(side, side) for side in (7, 8, 9, 7, 10, 8)]
_SMALL = _SQUARE[:2] * 2
_WIDE = [(5, 9), (6, 11), (4, 13), (7, 8)]
#: No batch has as many images as a label map has classes, with its background or without.
_BATCH_SIZES = (4, 5)
#: Class times count plus class, as a confusion matrix's index, passes 255 from 17 classes on.
_MANY_CLASSES = 20
#: A constant of up to 1 moves the plain values by less than this, and so does rounding.
_NEAR = 0.08


def paint(classes: int, random: Random, height: int, width: int) -> Case:
    """Every class is somewhere right. Areas and errors differ between images, so that pooling them shows."""
    pixels = height * width
    truth, noise = (random.choice(classes, pixels, p=random.dirichlet(np.full(classes, 6))) for _ in range(2))
    prediction = np.where(random.random(pixels) < random.uniform(0.3, 0.8), noise, truth)
    truth[:classes] = prediction[:classes] = np.arange(classes)
    truth[classes], prediction[classes] = 1, 0
    order = random.permutation(pixels).reshape(1, height, width)
    return Case(truth[order], prediction[order])


def _without(label: int, sides: Sequence[str], images: slice = slice(None)) -> Callable[[Case], Case]:
    """In these images, the class becomes background."""

    def erased(labels: Array) -> Array:
        changed = labels.copy()
        changed[images] *= labels[images] != label
        return changed

    return lambda case: case.but(**{side: erased(case.arrays()[side]) for side in sides})


def _with_void(case: Case) -> Case:
    unlabelled = np.arange(case.truth.size).reshape(case.truth.shape) % 5 == 1
    return case.but(truth=np.where(unlabelled, VOID, case.truth), options={"ignore_index": VOID})


def _in_types(draw: Callable[[Random], Iterator[Case]], *dtypes: str) -> Callable[[Random], Iterator[Case]]:
    return lambda random: (as_type(dtype)(case) for dtype in dtypes for case in draw(random))


_BOTH, _FIRST = ("truth", "prediction"), slice(1)
#: The scenarios in which a class is missing from a side.
MISSING = ("absent-class", "only-predicted", "only-true", "absent-in-one-image", "only-predicted-in-one-image")


def _scenarios(classes: int, counts: Sequence[int]) -> list[Scenario]:
    painter: Painter = partial(paint, classes)
    drawn, last = partial(painted, painter, counts=counts), classes - 1
    # A function that is told the number of classes is meant for label maps.
    plain = partial(Scenario, plain=True, unless_option="num_classes" if classes == 2 else "")
    # A function for one-hot input scores a plain mask too, but looks for ignored pixels elsewhere.
    void_tier = Tier.UNUSUAL if classes == 2 else Tier.EDGE
    what = "mask is empty" if classes == 2 else "class is absent"

    def missing(identifier: str, when: str, sides: Sequence[str], images: slice = slice(None)) -> Scenario:
        return Scenario(identifier, Trigger.DEGENERATE, when, drawn(_SMALL[:3], change=_without(last, sides, images)))

    in_one_image = [
        missing(MISSING[3], f"when a {what} on both sides of one image", _BOTH, _FIRST),
        missing(MISSING[4], f"when a {what} in one image's truth", ["truth"], _FIRST),
    ]
    return [
        plain("agreement", Trigger.ORDINARY, "on ordinary input", drawn(_SQUARE)),
        plain("ordinary", Trigger.ORDINARY, "on ordinary input", drawn(_SQUARE * 2)),
        Scenario("wide", Trigger.SHAPE, "on images that are wider than tall", drawn(_WIDE)),
        Scenario("tall", Trigger.SHAPE, "on images that are taller than wide", drawn([s[::-1] for s in _WIDE])),
        Scenario("few-counts", Trigger.SIZE, "on a few pixels", drawn([(2, 2), (4, 4), (5, 5)] * 3, counts=(1,))),
        missing(MISSING[0], f"when a {what} on both sides", _BOTH),
        missing(MISSING[1], f"when a {what} in the truth", ["truth"]),
        missing(MISSING[2], f"when a {what} in the prediction", ["prediction"]),
        *(in_one_image if max(counts) > 1 else ()),
        Scenario(
            "ignored", Trigger.ORDINARY, "when some pixels are ignored", drawn(_SMALL, change=_with_void), void_tier
        ),
        Scenario(
            "uint8", Trigger.DTYPE, "on uint8", _in_types(drawn([(6, 6), (31, 31), (33, 33)]), "uint8"), Tier.EDGE
        ),
    ]


def _past_float16(random: Random) -> Iterator[Case]:
    """Each mask has more pixels than float16's largest number."""
    small = paint(2, random, 4, 4)
    yield mapped(small, lambda mask: np.pad(mask, ((0, 0), (0, 254), (0, 254)), constant_values=1).astype("float16"))


def _of_masks(counts: Sequence[int]) -> list[Scenario]:
    drawn = partial(painted, partial(paint, 2), counts=counts)
    at_255 = drawn(_SMALL[:3], change=lambda case: mapped(case, lambda masks: masks * 255))
    return [
        *_scenarios(2, counts),
        Scenario("booleans", Trigger.DTYPE, "on booleans", _in_types(drawn(_SMALL[:3]), "bool"), Tier.UNUSUAL),
        Scenario("floats", Trigger.DTYPE, "on float32", _in_types(drawn(_SMALL[:2]), "float32"), Tier.UNUSUAL),
        Scenario("float16", Trigger.DTYPE, "on large masks in float16", _past_float16, Tier.EXTREME),
        Scenario(
            "0-and-255", Trigger.INVALID, "on masks of 0 and 255", at_255, Tier.UNUSUAL, unless_option="ignore_index"
        ),
    ]


def _of_label_maps(counts: Sequence[int]) -> list[Scenario]:
    drawn = partial(painted, partial(paint, CLASSES), counts=counts)

    def many_classes(case: Case) -> Case:
        return as_type("uint8")(case).with_options({"num_classes": _MANY_CLASSES})

    def not_encoded(random: Random) -> Iterator[Case]:
        for _ in range(2):
            channels = joined([paint(CLASSES, random, 4, 5) for _ in range(CLASSES)])
            yield mapped(channels, lambda labels: labels[None])

    return [
        *_scenarios(CLASSES, counts),
        Scenario(
            "ignored-class",
            Trigger.ZERO,
            "when class 0 is ignored",
            drawn(_SMALL, change=lambda case: case.with_options({"ignore_index": 0})),
        ),
        Scenario(
            "many-classes",
            Trigger.DTYPE,
            f"on uint8 with {_MANY_CLASSES} classes",
            painted(partial(paint, _MANY_CLASSES), _SQUARE[:3], counts, many_classes),
        ),
        Scenario(
            "not-one-hot", Trigger.INVALID, "on labels where one-hot is due", not_encoded, Tier.INVALID, realistic=never
        ),
    ]


def _mean_answers(subject: Behaviour, change: Callable[[Case], Case]) -> float:
    """NaN unless it gives one number, or one for each image or class."""
    (case, _), *_ = subject.answered
    (outcome,) = subject.run([change(case)])
    counts = {images * classes for images in (1, case.rows) for classes in (1, CLASSES - 1, CLASSES)}
    return float(np.mean(outcome.value)) if outcome.value is not None and np.size(outcome.value) in counts else np.nan


def _counts_pixels(classes: int, subject: Behaviour) -> bool:
    """It runs from 0 to 1 or so, heeds each pixel, and does not heed where the pixels are."""

    def shuffled(case: Case) -> Case:
        order = np.random.default_rng(0).permutation(case.truth[0].size)
        return mapped(case, lambda labels: labels.reshape(len(labels), -1)[:, order].reshape(labels.shape))

    def one_error_fewer(case: Case) -> Case:
        mended = case.prediction.copy()
        mended.flat[np.argmax((case.truth == 1) & (mended == 0))] = 1
        return case.but(prediction=mended)

    answer = partial(_mean_answers, subject)
    plain = answer(lambda case: case)
    if not np.isclose(plain, answer(shuffled), rtol=1e-5) or plain == answer(one_error_fewer):
        return False
    best = answer(lambda case: case.but(prediction=case.truth))
    worst = answer(lambda case: case.but(prediction=(case.truth + 1) % classes))
    # A lost factor of 2, or a lost class, gives these. Any other share may come of a number of classes fixed inside.
    is_full = best > 1 - _NEAR or any(abs(best - share) < _NEAR / 2 for share in (1 / 2, 2 / 3))
    return (is_full and abs(worst) < 2 * _NEAR * best) or (abs(best) < _NEAR and abs(worst - 1) < 2 * _NEAR)


def _domain(name: str, classes: int, is_batch: bool, layouts: Sequence[Layout]) -> Domain:
    counts, sample = _BATCH_SIZES if is_batch else (1,), sampler(partial(paint, classes), (5, 5), is_batch)

    def admits(case: Case) -> bool:
        is_masks = classes > 2 or np.isin(case.truth, (0, 1, VOID)).all()
        return bool(is_masks) and (is_batch or case.rows == 1)

    def tier(case: Case) -> Tier:
        """Right functions differ where a class is missing, and some refuse."""
        present = (
            (side == label).any(axis=(-2, -1)).all() for side in case.arrays().values() for label in range(classes)
        )
        return Tier.ORDINARY if case.truth.max() == VOID or all(present) else Tier.EDGE

    scenarios = _of_masks(counts) if classes == 2 else _of_label_maps(counts)
    reads_it = partial(_counts_pixels, classes)
    return Domain(
        MASKS,
        name,
        sample,
        scenarios,
        seeded_by_integers(sample),
        admits,
        tier,
        layouts=layouts,
        understood_by=reads_it,
        quorum=QUORUM,
    )


_BOOLEANS, _FLOATS = sent.recast(np.int64, np.bool), sent.recast(np.int64, np.float64)
MASK = _domain(
    ONE_MASK,
    2,
    False,
    [
        layout("(H, W)", sent.alone),
        layout("(H, W) booleans", _BOOLEANS, sent.alone),
        layout("(H, W) floats", _FLOATS, sent.alone),
        layout("a flat mask", sent.alone, sent.FLAT),
    ],
)
BATCH_OF_MASKS = _domain(
    "masks",
    2,
    True,
    [
        layout("(N, H, W)"),
        layout("(N, H, W), with a value for each", sent.averaged, reads_lists=True),
        layout("(N, 1, H, W)", sent.CHANNEL_FIRST),
        layout("(N, H, W, 1)", sent.CHANNEL_LAST),
        layout("(N, H, W) booleans", _BOOLEANS),
        layout("(N, 1, H, W) logits", _FLOATS, sent.logits, sent.CHANNEL_FIRST),
    ],
)
LABEL_MAP = _domain(
    ONE_LABEL_MAP,
    CLASSES,
    False,
    [
        layout("(H, W)", sent.as_labels, sent.alone),
        layout("one-hot (C, H, W)", sent.one_hot, sent.alone),
        layout("one-hot (H, W, C)", sent.one_hot, sent.CLASSES_LAST, sent.alone),
        layout("flat labels", sent.as_labels, sent.alone, sent.FLAT),
    ],
)
BATCH_OF_LABEL_MAPS = _domain(
    "label maps",
    CLASSES,
    True,
    [
        layout("(N, H, W)", sent.as_labels),
        layout("one-hot (N, C, H, W)", sent.one_hot),
        layout("one-hot (N, H, W, C)", sent.one_hot, sent.CLASSES_LAST),
        layout("scores (N, C, H, W) against labels (N, H, W)", sent.as_labels, sent.class_scores),
    ],
)
