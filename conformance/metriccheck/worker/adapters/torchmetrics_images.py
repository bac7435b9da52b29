"""torchmetrics' metrics of masks and pictures. Those of boxes need torchvision, and are left out."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Iterator, NamedTuple

from ..binding import Binding
from .channels import ONE_HOT, tasks_like, with_channels
from .tables import row


class Entry(NamedTuple):
    metric: str
    #: The module that holds it, its function and its class.
    area: str
    function: str
    kind: str
    task: str
    fixed: str = ""
    options: tuple[str, ...] = ()


ENTRIES = (
    Entry("dice", "segmentation", "dice_score", "DiceScore", "masks", "num_classes=1"),
    Entry("dice", "segmentation", "dice_score", "DiceScore", "label maps", "num_classes=3"),
    Entry("mean_iou", "segmentation", "mean_iou", "MeanIoU", "label maps", "num_classes=3"),
    Entry(
        "hausdorff", "segmentation", "hausdorff_distance", "HausdorffDistance", "masks", "num_classes=1", ("spacing",)
    ),
    Entry("psnr", "image", "peak_signal_noise_ratio", "PeakSignalNoiseRatio", "colour pictures", "", ("data_range",)),
    Entry(
        "ssim",
        "image",
        "structural_similarity_index_measure",
        "StructuralSimilarityIndexMeasure",
        "colour pictures",
        "",
        ("data_range",),
    ),
)


def _bindings_of(entry: Entry) -> Iterator[Binding]:
    """As much of it as this release has."""
    pair, helper = with_channels(entry.task), ONE_HOT * (entry.task == "label maps")
    stream = {
        "new": f"{entry.kind}({entry.fixed}{{keywords}})",
        "update": f"{{metric}}.update({pair})",
        "forward": f"{{metric}}({pair})",
        "compute": "{metric}.compute()",
        "reset": "{metric}.reset()",
    }
    template = f"{entry.function}({pair}{entry.fixed and ', '}{entry.fixed}{{keywords}})"
    for package, name, call in (
        ("torchmetrics.functional", entry.function, {"template": template}),
        ("torchmetrics", entry.kind, {"stream": stream}),
    ):
        module = f"{package}.{entry.area}"
        if find_spec(module) and hasattr(import_module(module), name):
            title, setup = (
                f"{name}({entry.fixed})" if entry.fixed else name,
                f"import torch\nfrom {module} import {name}\n{helper}",
            )
            options = {option: option for option in entry.options}
            yield row(entry.metric, title, tasks_like(entry.task), setup, options, wrap="torch.from_numpy({})", **call)


def bindings() -> list[Binding]:
    return [binding for entry in ENTRIES for binding in _bindings_of(entry)]
