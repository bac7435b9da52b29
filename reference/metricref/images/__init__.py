"""Metrics of masks, pictures and boxes."""

from .boxes import box_iou
from .detection import detection_average_precision
from .distances import hausdorff_distance, hausdorff_distance_95
from .overlap import dice_score, mean_iou
from .pictures import peak_signal_noise_ratio, structural_similarity

__all__ = [
    "box_iou",
    "detection_average_precision",
    "dice_score",
    "hausdorff_distance",
    "hausdorff_distance_95",
    "mean_iou",
    "peak_signal_noise_ratio",
    "structural_similarity",
]
