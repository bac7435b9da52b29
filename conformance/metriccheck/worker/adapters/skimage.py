"""scikit-image's metrics of pictures and masks."""

from __future__ import annotations

import skimage

from ..binding import Binding
from .tables import row

RANGE = {"data_range": "data_range"}
GREY, COLOUR = ("one grey picture",), ("one colour picture",)
#: As its documentation advises, to match Wang et al.
AS_PUBLISHED = "gaussian_weights=True, use_sample_covariance=False"
#: The metric, the function, its fixed arguments, its tasks and its options.
FUNCTIONS: tuple[tuple[str, str, str, tuple[str, ...], dict[str, str]], ...] = (
    ("psnr", "peak_signal_noise_ratio", "", GREY + COLOUR, RANGE),
    ("ssim", "structural_similarity", "", GREY, RANGE),
    ("ssim", "structural_similarity", "channel_axis=-1", COLOUR, RANGE),
    ("ssim", "structural_similarity", AS_PUBLISHED, GREY, RANGE),
    ("hausdorff", "hausdorff_distance", "", ("one mask",), {}),
)


def versions() -> dict[str, str]:
    return {"scikit-image": skimage.__version__}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            f"{name}({fixed})" if fixed else name,
            tasks,
            f"from skimage.metrics import {name}",
            options,
            template=f"{name}({{y_true}}, {{y_pred}}{fixed and ', '}{fixed}{{keywords}})",
        )
        for metric, name, fixed, tasks, options in FUNCTIONS
    ]
