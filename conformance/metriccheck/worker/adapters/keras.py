"""Keras's metric classes, on whichever backend is installed."""

from __future__ import annotations

import importlib
import importlib.util
import os

from ..binding import Binding
from .tables import ANY, BINARY, LABELS, MULTICLASS, MULTILABEL, ONE, Table, constructor, row

_INSTALLED = (name for name in ("tensorflow", "jax", "torch") if importlib.util.find_spec(name))
BACKEND = os.environ.setdefault("KERAS_BACKEND", next(_INSTALLED, "torch"))
keras = importlib.import_module("keras")

SETUP = f"import os\nos.environ['KERAS_BACKEND'] = {BACKEND!r}\nimport numpy as np\nfrom keras import metrics"
CLASSES: Table = (
    ("mse", "MeanSquaredError", ANY, {}),
    ("rmse", "RootMeanSquaredError", ANY, {}),
    ("mae", "MeanAbsoluteError", ANY, {}),
    ("mape", "MeanAbsolutePercentageError", ANY, {}),
    ("msle", "MeanSquaredLogarithmicError", ANY, {}),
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
#: Checked with each row in a column, as a model with one output gives it. R2Score and F1Score take no vectors.
COLUMNS: Table = (
    ("mse", "MeanSquaredError", ONE, {}),
    ("mae", "MeanAbsoluteError", ONE, {}),
    ("mape", "MeanAbsolutePercentageError", ONE, {}),
    ("msle", "MeanSquaredLogarithmicError", ONE, {}),
    ("r2", "R2Score", ANY, {}),
    ("adjusted_r2", "R2Score", ANY, {"n_features": "num_regressors"}),
    ("accuracy", "BinaryAccuracy", BINARY, {}),
    ("f1", "F1Score(threshold=0.5)", BINARY, {}),
    ("log_loss", "BinaryCrossentropy", BINARY, {}),
    ("hinge", "Hinge", BINARY, {}),
)
#: These average over the last axis and weight what is left, so the entries of a vector cannot have weights.
ROW_MEANS = {
    "MeanSquaredError",
    "MeanAbsoluteError",
    "MeanAbsolutePercentageError",
    "MeanSquaredLogarithmicError",
    "BinaryCrossentropy",
    "Hinge",
}


def versions() -> dict[str, str]:
    return {"keras": keras.__version__, BACKEND: str(importlib.import_module(BACKEND).__version__)}


def _bind(table: Table, suffix: str, data: str) -> list[Binding]:
    style = {
        "update": f"{{metric}}.update_state({data}{{keywords}})",
        "compute": "{metric}.result()",
        "reset": "{metric}.reset_state()",
    }
    return [
        row(
            metric,
            call + "(num_regressors)" * ("n_features" in options) + suffix,
            tasks,
            SETUP,
            options if call + suffix in ROW_MEANS else {"sample_weight": "sample_weight", **options},
            stream={"new": f"metrics.{constructor(call)}", **style},
        )
        for metric, call, tasks, options in table
    ]


def bindings() -> list[Binding]:
    columns = "np.column_stack([{y_true}]), np.column_stack([{y_pred}])"
    return _bind(CLASSES, "", "{y_true}, {y_pred}") + _bind(COLUMNS, " on columns", columns)
