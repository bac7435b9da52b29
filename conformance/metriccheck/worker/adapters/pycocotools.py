"""pycocotools' evaluation of boxes."""

from __future__ import annotations

from importlib.metadata import version

from ..binding import Binding
from .tables import row

EVALUATION = """\
import contextlib, io
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
def data_set(images, classes, first_box_id):
    rows = [(image, *row) for image, table in enumerate(images, 1) for row in table.tolist()]
    coco = COCO()
    coco.dataset = dict(images=[dict(id=i + 1) for i in range(len(images))], categories=[dict(id=c) for c in classes])
    coco.dataset["annotations"] = [
        dict(id=number, image_id=image, category_id=int(rest[-1]), score=rest[0], iscrowd=0,
             bbox=[x1, y1, x2 - x1, y2 - y1], area=(x2 - x1) * (y2 - y1))
        for number, (image, x1, y1, x2, y2, *rest) in enumerate(rows, first_box_id)
    ]
    coco.createIndex()
    return coco
def coco_statistics(truth, detections, first_box_id=1):
    classes = {int(row[-1]) for table in (*truth, *detections) for row in table}
    with contextlib.redirect_stdout(io.StringIO()):
        evaluation = COCOeval(data_set(truth, classes, first_box_id), data_set(detections, classes, 1), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return evaluation.stats
"""
OVERLAPS = """\
import numpy as np
from pycocotools.mask import iou
def with_sizes(corners):
    return np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).astype(float)
def overlaps(truth, detections):
    return iou(with_sizes(detections), with_sizes(truth), [0] * len(truth))
"""
#: Each call builds two data sets and evaluates them at every threshold, size and limit.
BUDGET = 60


def versions() -> dict[str, str]:
    return {"pycocotools": version("pycocotools")}


def bindings() -> list[Binding]:
    evaluations = [
        row(
            "detection_ap",
            f"COCOeval {name}",
            ("several classes",),
            EVALUATION,
            {"first_box_id": "first_box_id"},
            template=f"coco_statistics({{y_true}}, {{y_pred}}{{keywords}})[{place}]",
            budget=BUDGET,
        )
        for place, name in enumerate(("AP", "AP50"))
    ]
    return [*evaluations, row("box_iou", "mask.iou", ("boxes",), OVERLAPS, {}, template="overlaps({y_true}, {y_pred})")]
