"""PyTorch-Ignite's metric classes."""

from __future__ import annotations

import ignite
import torch

from ..binding import Binding
from .tables import ANY, BINARY, MULTICLASS, ONE, Table, constructor, row

SETUP = "import torch\nfrom ignite import metrics\nfrom ignite.metrics import regression"
CLASSES: Table = (
    ("mse", "metrics.MeanSquaredError", ANY, {}),
    ("rmse", "metrics.RootMeanSquaredError", ANY, {}),
    ("mae", "metrics.MeanAbsoluteError", ANY, {}),
    ("mape", "regression.MeanAbsoluteRelativeError", ONE, {}),
    ("r2", "regression.R2Score", ONE, {}),
    ("median_absolute_error", "regression.MedianAbsoluteError", ONE, {}),
    ("max_error", "regression.MaximumAbsoluteError", ONE, {}),
    ("smape", "regression.FractionalAbsoluteError", ONE, {}),
    ("accuracy", "metrics.Accuracy", BINARY, {}),
    ("precision", "metrics.Precision", BINARY, {}),
    ("recall", "metrics.Recall", BINARY, {}),
    ("cohen_kappa", "metrics.CohenKappa", BINARY, {"weights": "weights"}),
    ("roc_auc", "metrics.ROC_AUC", BINARY, {}),
    ("average_precision", "metrics.AveragePrecision", BINARY, {}),
    ("top_k_accuracy", "metrics.TopKCategoricalAccuracy", MULTICLASS, {"k": "k"}),
)
STYLE = {
    "update": "{metric}.update(({y_pred}, {y_true}))",
    "compute": "{metric}.compute()",
    "reset": "{metric}.reset()",
}


def versions() -> dict[str, str]:
    return {"pytorch-ignite": ignite.__version__, "torch": str(torch.__version__)}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            call.partition(".")[2],
            tasks,
            SETUP,
            options,
            wrap="torch.from_numpy({})",
            stream={"new": constructor(call), **STYLE},
        )
        for metric, call, tasks, options in CLASSES
    ]
