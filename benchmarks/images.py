"""Times the check of one plain function for each metric of images, beside that of an MAE."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import metriccheck

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from families import image_gallery as gallery

FUNCTIONS = {
    "dice": gallery.dice_of_booleans,
    "mean_iou": gallery.iou_from_a_matrix,
    "box_iou": gallery.iou_of_corners,
    "psnr": gallery.psnr_with_a_range,
    "hausdorff": gallery.hausdorff_of_all_pixels,
    "hd95": gallery.hd95_pooled,
    "ssim": gallery.ssim_as_published,
    "detection_ap": gallery.ap_over_all_points,
}


def mae(y_true: Any, y_pred: Any) -> Any:
    return np.mean(np.abs(np.asarray(y_true, float) - np.asarray(y_pred, float)))


def seconds(function: Callable[..., Any], metric: str) -> float:
    """The least CPU time of three checks. Each has its own seed, so none reuses another's cases."""
    times = []
    for seed in range(3):
        started = time.process_time()
        metriccheck.check(function, metric, seed=seed)
        times.append(time.process_time() - started)
    return min(times)


if __name__ == "__main__":
    print(f"mae: {(usual := seconds(mae, 'mae')):.2f} s")
    for name, function in FUNCTIONS.items():
        print(f"{name}: {(taken := seconds(function, name)):.2f} s, {taken / usual:.1f} times the MAE's")
