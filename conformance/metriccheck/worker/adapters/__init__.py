"""Each adapter says how a library is called, and knows nothing of its faults."""

from __future__ import annotations

import importlib
import os
import re
from typing import Any

#: Each adapter, and what must be installed for it.
ADAPTERS = {
    "sklearn": ("scikit-learn",),
    "torchmetrics": ("torchmetrics",),
    "keras": ("keras", "torch"),
    "ignite": ("pytorch-ignite", "scikit-learn"),
    "xgboost": ("xgboost-cpu", "scikit-learn"),
    "lightgbm": ("lightgbm", "scikit-learn"),
    "catboost": ("catboost",),
    "scipy": ("scipy",),
    "statsmodels": ("statsmodels",),
    "sktime": ("sktime",),
    "pytrec_eval": ("pytrec-eval-terrier", "numpy"),
    "ranx": ("ranx",),
    "sacrebleu": ("sacrebleu",),
    "nltk": ("nltk", "numpy"),
    "jiwer": ("jiwer", "numpy"),
    "rouge_score": ("rouge-score",),
    "skimage": ("scikit-image",),
    "monai": ("monai", "scipy"),
    "pycocotools": ("pycocotools",),
    "river": ("river",),
    "pyspark": ("pyspark", "numpy"),
}
ENTRY_POINTS = "metriccheck.adapters"


def exists(name: str) -> bool:
    return name in ADAPTERS or bool(re.fullmatch(r"[\w-]+", name) and _entry_point(name))


def load(name: str) -> Any:
    """The module, with `bindings()` and `versions()`."""
    if name not in ADAPTERS:
        return _entry_point(name).load()
    # Several workers run side by side, and the inputs are too small for threads to help.
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        return importlib.import_module(f".{name}", __package__)
    except ModuleNotFoundError as error:
        command = f"metriccheck check {name}" + "".join(f" --with {package}" for package in ADAPTERS[name])
        raise LookupError(
            f"{error.name} is not installed. Name its environment with --python, or run: {command}"
        ) from None


def _entry_point(name: str) -> Any:
    from importlib.metadata import distributions

    points = (point for distribution in distributions() for point in distribution.entry_points)
    return next((point for point in points if (point.group, point.name) == (ENTRY_POINTS, name)), None)
