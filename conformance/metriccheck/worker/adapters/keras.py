"""Keras's metric classes, on whichever backend is installed."""

from __future__ import annotations

import importlib
import importlib.util
import os

from ..binding import Binding
from .tables import ANY, BINARY, LABELS, MULTICLASS, MULTILABEL, ONE, constructor, row

_INSTALLED = (name for name in ("tensorflow", "jax", "torch") if importlib.util.find_spec(name))
BACKEND = os.environ.setdefault("KERAS_BACKEND", next(_INSTALLED, "torch"))
keras = importlib.import_module("keras")

SETUP = f"import os\nos.environ['KERAS_BACKEND'] = {BACKEND!r}\nimport numpy as np\nfrom keras import metrics"
#: The metric, its class, its tasks and its options.
CLASSES: tuple[tuple[str, str, tuple[str, ...], dict[str, str]], ...] = (
    ("mse", "MeanSquaredError", ANY, {}),
    ("rmse", "RootMeanSquaredError", ANY, {}),
    ("mae", "MeanAbsoluteError", ANY, {}),
    ("mape", "MeanAbsolutePercentageError", ANY, {}),
    ("msle", "MeanSquaredLogarithmicError", ANY, {}),
    ("r2", "R2Score", ANY, {}),
    ("adjusted_r2", "R2Score", ANY, {"n_features": "num_regressors"}),
    ("accuracy", "Accuracy", LABELS, {}),
    ("accuracy", "BinaryAccuracy", BINARY, {}),
    ("precision", "Precision", BINARY, {}),
    ("recall", "Recall", BINARY, {}),
    ("f1", "F1Score(threshold=0.5)", MULTILABEL, {"average": "average"}),
    ("fbeta", "FBetaScore(threshold=0.5)", MULTILABEL, {"average": "average", "beta": "beta"}),
    ("jaccard", "BinaryIoU(target_class_ids=[1])", BINARY, {}),
    ("jaccard", "MeanIoU", MULTICLASS, {"num_classes": "num_classes"}),
    ("log_loss", "BinaryCrossentropy", BINARY, {}),
    ("log_loss", "SparseCategoricalCrossentropy", MULTICLASS, {}),
    ("log_loss", "CategoricalCrossentropy", ("one-hot",), {}),
    ("roc_auc", "AUC", BINARY, {}),
    ("average_precision", "AUC(curve='PR')", BINARY, {}),
    ("top_k_accuracy", "SparseTopKCategoricalAccuracy", MULTICLASS, {"k": "k"}),
    ("hinge", "Hinge", BINARY, {}),
)
#: Also checked with each row in a column, as a model with one output gives it and the documentation shows it.
COLUMNS = (
    ("mse", "MeanSquaredError", ONE),
    ("mae", "MeanAbsoluteError", ONE),
    ("mape", "MeanAbsolutePercentageError", ONE),
    ("msle", "MeanSquaredLogarithmicError", ONE),
    ("f1", "F1Score(threshold=0.5)", BINARY),
    ("log_loss", "BinaryCrossentropy", BINARY),
    ("hinge", "Hinge", BINARY),
)


def versions() -> dict[str, str]:
    return {"keras": keras.__version__, BACKEND: str(importlib.import_module(BACKEND).__version__)}


def _bind(metric: str, name: str, call: str, tasks: tuple[str, ...], options: dict[str, str], data: str) -> Binding:
    style = {
        "new": f"metrics.{constructor(call)}",
        "update": f"{{metric}}.update_state({data}{{keywords}})",
        "compute": "{metric}.result()",
        "reset": "{metric}.reset_state()",
    }
    return row(metric, name, tasks, SETUP, {"sample_weight": "sample_weight", **options}, stream=style)


def bindings() -> list[Binding]:
    found = [
        _bind(metric, call + "(num_regressors)" * ("n_features" in options), call, tasks, options, "{y_true}, {y_pred}")
        for metric, call, tasks, options in CLASSES
    ]
    columns = "np.reshape({y_true}, (-1, 1)), np.reshape({y_pred}, (-1, 1))"
    return found + [_bind(metric, f"{call} on columns", call, tasks, {}, columns) for metric, call, tasks in COLUMNS]
