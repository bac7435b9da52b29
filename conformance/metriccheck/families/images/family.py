"""The five families of images: their fields, their fixed probes, and how a user's data is read."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, ragged
from ...core.family import Behaviour, Family
from ...core.metric import Mistake
from ...core.pictures import Picture
from ...core.probes import Draws, Form
from ...core.scenarios import Domain, Layout
from ...core.schema import Field, Holds, Schema
from ..common.changes import mapped
from ..common.form_mistakes import FORMS
from ..common.mistakes import GENERAL
from . import box_layouts, drawing
from .layouts import CHANNEL_FIRST, CLASSES, COLOURS_FIRST, WHITE, alone, layout, one_hot
from .simplifying import BoxSchema, ImageSchema

#: The label that data sets give to pixels that nobody has labelled.
VOID = 255
#: The tasks in which a call takes one image.
ONE_MASK, ONE_LABEL_MAP, POINT_SETS = "one mask", "one label map", "two sets of points"
#: The mistakes of other families that only change the result.
_OF_THE_RESULT = ("negated", "complement", "halved", "doubled", "squared", "rooted")

type _Draw = Callable[[Draws, int], Case]


def _shared_mistakes() -> list[Mistake]:
    every = {mistake.id: mistake for mistake in (*GENERAL, *FORMS)}
    # Most values lie below 1, so any function that returns 0 would seem to cut them to no decimals.
    rounded = replace(every["rounded"], variants=[one for one in every["rounded"].variants if one["decimals"]])
    return [*(every[name] for name in _OF_THE_RESULT), rounded]


def _form(name: str, words: str, task: str, draw: _Draw, sent_as: Layout) -> Form:
    def drawn(draws: Draws, rows: int) -> Case:
        case = sent_as.convert(draw(draws, rows))
        assert case is not None
        return case

    return Form(name, words, task, drawn, is_of_images=True)


def _labels(classes: int, images: int) -> _Draw:
    """The number of rows sets the shape, which is wide for some probes and tall for others."""

    def draw(draws: Draws, rows: int) -> Case:
        shape = images, 5 + rows % 5, 5 + rows % 4
        truth = draws.whole(0, classes - 1, *shape)
        return Case(truth, np.where(draws.whole(0, 2, *shape) > 0, truth, draws.whole(0, classes - 1, *shape)))

    return draw


def _sparse_masks(images: int) -> _Draw:
    def draw(draws: Draws, rows: int) -> Case:
        shape = images, 9 + rows % 5, 9 + rows % 4
        return Case(draws.whole(0, 9, *shape) == 0, draws.whole(0, 9, *shape) == 0)

    return draw


def _levels(*leading: int, channels: tuple[int, ...] = ()) -> _Draw:
    def draw(draws: Draws, rows: int) -> Case:
        shape = *leading, 13 + rows % 3, 13 + rows % 2, *channels
        truth = draws.whole(0, 255, *shape).astype(float)
        return Case(truth, np.clip(truth + draws.whole(-40, 40, *shape), 0, WHITE))

    return draw


def _corners(draws: Draws, count: int) -> Array:
    return np.hstack([draws.whole(0, 9, count, 2), draws.whole(10, 20, count, 2)]).astype(float)


def _boxes(count: int) -> _Draw:
    return lambda draws, rows: Case(_corners(draws, count), _corners(draws, count))


def _detections(images: int, classes: int) -> _Draw:
    def draw(draws: Draws, rows: int) -> Case:
        def table(count: int, *scores: Array) -> Array:
            return np.column_stack([_corners(draws, count), *scores, draws.whole(0, classes - 1, count)])

        truth = ragged(table(5) for _ in range(images))
        return Case(truth, ragged(table(7, draws.whole(1, 2**20, 7) / 2**20) for _ in range(images)))

    return draw


_ALONE, _BATCH = layout("", alone), layout("")


class _Images(Family):
    position = 200
    containers = ("array", "tensor", "float_tensor")
    mistakes = _shared_mistakes()


class _Grids(_Images):
    schema = ImageSchema(Field("y_true"), Field("y_pred"))
    told_by_parameters = r"mask|seg|img|image|label_?map"

    def posed(self, data: Case, domain: Domain) -> Case | None:
        """A column or a table is one image."""
        y, p = data.truth, data.prediction
        if y.shape != p.shape or data.sample_weight is not None or {y.dtype.kind, p.dtype.kind} - set("biuf"):
            return None
        case = mapped(data, lambda images: images.reshape((1,) * (3 - y.ndim) + y.shape))
        return case if domain.admits(case) else None

    def pictures(self, case: Case, task: str, layout: str) -> list[Picture]:
        return [] if task == POINT_SETS else drawing.grids(case, is_batch=task not in (ONE_MASK, ONE_LABEL_MAP))


class Masks(_Grids):
    name = "masks"
    title = "Masks and label maps"
    task = "You label every pixel: segmentation."
    when_to_use = frozendict(
        dice="One structure matters, however small it is",
        mean_iou="There are several classes, and each should count alike",
    )
    legend = "For one class, Y is the set of its true pixels and P that of its predicted ones."
    parameters = frozendict({"ignore_index": "ignore_index ignore_label ignore_idx ignore_id ignore_value void_label"})
    usual_options = frozendict({"ignore_index": VOID})
    forms = (
        _form("mask", "one mask", ONE_MASK, _labels(2, 1), _ALONE),
        _form("masks", "a batch of masks", "masks", _labels(2, 2), _BATCH),
        _form("mask-channels", "masks with a channel", "", _labels(2, 2), layout("", CHANNEL_FIRST)),
        _form("label-map", "one label map", ONE_LABEL_MAP, _labels(CLASSES, 1), _ALONE),
        _form("label-maps", "a batch of label maps", "label maps", _labels(CLASSES, 2), _BATCH),
        _form("one-hot-maps", "one-hot label maps", "", _labels(CLASSES, 2), layout("", one_hot)),
    )

    def is_meant_despite(self, other: Family, plain: Behaviour) -> bool:
        """A function of vectors does not tell the images of a batch apart."""
        return "images" in plain.options


class Outlines(_Grids):
    name = "outlines"
    title = "Distances between masks"
    task = "You segment, and the position of the boundary matters."
    when_to_use = frozendict(
        hd95="A few stray pixels should not decide",
    )
    legend = "Y and P are the true and the predicted pixels. d(a, B) is the distance from a to the nearest pixel of B."
    parameters = frozendict(
        {"spacing": "spacing voxelspacing voxel_spacing pixel_spacing spacing_mm sampling", "percentile": "percentile"}
    )
    usual_options = frozendict({"spacing": [1.0, 1.0], "percentile": 95})
    forms = (
        _form("outline", "one sparse mask", ONE_MASK, _sparse_masks(1), _ALONE),
        _form("outlines", "a batch of sparse masks", "masks", _sparse_masks(2), _BATCH),
        _form("outline-channels", "sparse masks with a channel", "", _sparse_masks(2), layout("", CHANNEL_FIRST)),
    )


class Pictures(_Grids):
    name = "pictures"
    title = "Pictures"
    task = "You restore or compress a picture, and have the original."
    when_to_use = frozendict(
        psnr="Every pixel's error counts alike",
        ssim="Local structure matters more than exact values",
    )
    legend = "y is the true picture, p its copy, and L the range of the levels. μ and σ are taken within one window."
    schema = ImageSchema(Field("y_true"), Field("y_pred"), has_labels=False)
    parameters = frozendict(
        {
            "data_range": "data_range max_val max_value maxval MAX max_pixel max_pixel_value pixel_max max_intensity "
            "max_p peak value_range val_range dynamic_range L"
        }
    )
    usual_options = frozendict({"data_range": WHITE})
    forms = (
        _form("picture", "one grey picture", "one grey picture", _levels(1), _ALONE),
        _form("colour-picture", "one colour picture", "one colour picture", _levels(1, channels=(3,)), _ALONE),
        _form(
            "pictures", "a batch of pictures", "colour pictures", _levels(2, channels=(3,)), layout("", COLOURS_FIRST)
        ),
    )

    def pictures(self, case: Case, task: str, layout: str) -> list[Picture]:
        return []


class Boxes(_Images):
    name = "boxes"
    title = "Boxes"
    task = "You predict one box for each object."
    when_to_use = frozendict(
        box_iou="You ask how far two boxes overlap",
    )
    legend = "Y is a true box and P a predicted one, each given by its corners x1, y1, x2 and y2."
    schema = BoxSchema(Field("y_true"), Field("y_pred"))
    containers = ("array", "list", "tensor")
    told_by_parameters = r"box|rect|^bb"
    forms = (
        _form("box", "one box", "one box", _boxes(1), _ALONE),
        _form("boxes", "tables of boxes", "boxes", _boxes(3), _BATCH),
    )

    def posed(self, data: Case, domain: Domain) -> Case | None:
        sides = data.truth, data.prediction
        if data.sample_weight is not None or any(one.shape[-1] != 4 or one.dtype.kind not in "iuf" for one in sides):
            return None
        case = mapped(data, lambda boxes: boxes.reshape(-1, 4))
        return case if domain.admits(case) else None

    def pictures(self, case: Case, task: str, layout: str) -> list[Picture]:
        return drawing.scene_of_boxes(case, layout)


class Detections(_Images):
    name = "detections"
    title = "Detections"
    task = "You find objects, each with a box and a score: object detection."
    when_to_use = frozendict(
        detection_ap="Missed objects and false boxes both count, at every threshold",
    )
    legend = (
        "A class has T true boxes. Its detections are ranked by score, and one is a hit if it overlaps a true box "
        "that is still free by the threshold or more. P(k) is the precision among the first k."
    )
    schema = Schema(Field("y_true", Holds.RAGGED), Field("y_pred", Holds.RAGGED, "dets?|detections?"))
    containers = ("array", "list", "tensor")
    told_by_parameters = r"box|detections|^dets$|iou_?thr"
    parameters = frozendict(
        {
            "iou_threshold": "iou_threshold iou_thresh iou_thres iou_thr ovthresh threshold thresh thr",
            "box_scores": "box_scores pred_scores det_scores scores confidences",
            "first_box_id": "first_box_id",
        }
    )
    usual_options = frozendict({"iou_threshold": 0.5, "box_scores": None, "first_box_id": 1})
    forms = (
        _form("detections", "one image's detections", "one image", _detections(1, 1), box_layouts.ONE_IMAGE[0]),
        _form(
            "detections-of-a-class", "detections of one class", "one class", _detections(2, 1), box_layouts.ONE_CLASS[0]
        ),
        _form("detections-of-classes", "detections with classes", "several classes", _detections(2, CLASSES), _BATCH),
    )

    def pictures(self, case: Case, task: str, layout: str) -> list[Picture]:
        return drawing.scenes_of_detections(case, layout)


MASKS, OUTLINES, PICTURES, BOXES, DETECTIONS = Masks(), Outlines(), Pictures(), Boxes(), Detections()
