"""MONAI's metrics of masks and pictures. They take a channel for each class, and the prediction first."""

from __future__ import annotations

import monai

from ..binding import Binding
from .channels import ONE_HOT, tasks_like, with_channels
from .tables import constructor, row

#: The metric, the class with its fixed arguments, its task, and its keyword for each option.
CLASSES: tuple[tuple[str, str, str, dict[str, str]], ...] = (
    ("dice", "DiceMetric", "masks", {}),
    ("dice", "DiceMetric", "label maps", {}),
    ("mean_iou", "MeanIoU", "masks", {}),
    ("mean_iou", "MeanIoU", "label maps", {}),
    ("hausdorff", "HausdorffDistanceMetric", "masks", {}),
    ("hd95", "HausdorffDistanceMetric(percentile=95)", "masks", {}),
    ("psnr", "PSNRMetric", "colour pictures", {"data_range": "max_val"}),
    ("ssim", "SSIMMetric(spatial_dims=2)", "colour pictures", {"data_range": "data_range"}),
)
#: Each gives a value for every image.
FUNCTIONS: tuple[tuple[str, str, dict[str, str]], ...] = (
    ("dice", "compute_dice", {}),
    ("mean_iou", "compute_iou", {}),
    ("hausdorff", "compute_hausdorff_distance", {"spacing": "spacing"}),
)


def versions() -> dict[str, str]:
    return {"monai": monai.__version__}


def _row(metric: str, name: str, task: str, options: dict[str, str], **call: object) -> Binding:
    takes_labels = task == "label maps"
    setup = f"import torch\nfrom monai.metrics import {name.partition('(')[0]}\n{ONE_HOT * takes_labels}"
    title = name + " on classes" * takes_labels
    return row(metric, title, tasks_like(task), setup, options, wrap="torch.from_numpy({})", **call)


def _class(metric: str, name: str, task: str, options: dict[str, str]) -> Binding:
    stream = {
        "new": constructor(name),
        "update": f"{{metric}}({with_channels(task)})",
        "compute": "{metric}.aggregate()",
        "reset": "{metric}.reset()",
    }
    return _row(metric, name, task, options, stream=stream)


def bindings() -> list[Binding]:
    functions = [
        _row(metric, name, "masks", options, template=f"{name}({with_channels('masks')}{{keywords}})")
        for metric, name, options in FUNCTIONS
    ]
    return functions + [_class(*one) for one in CLASSES]
