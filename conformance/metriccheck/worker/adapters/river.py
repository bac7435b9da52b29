"""river's metric classes, which take one row at a time."""

from __future__ import annotations

import river
from river import metrics

from ..binding import Binding
from .tables import BINARY, LABELS, MULTICLASS, ONE, constructor, row

CLASSES = (
    ("mse", "MSE", ONE),
    ("rmse", "RMSE", ONE),
    ("mae", "MAE", ONE),
    ("mape", "MAPE", ONE),
    ("r2", "R2", ONE),
    ("rmsle", "RMSLE", ONE),
    ("smape", "SMAPE", ONE),
    ("accuracy", "Accuracy", LABELS),
    ("balanced_accuracy", "BalancedAccuracy", LABELS),
    ("mcc", "MCC", BINARY),
    ("cohen_kappa", "CohenKappa", LABELS),
    *(
        (name.lower(), average + name, MULTICLASS if average else BINARY)
        for name in ("Precision", "Recall", "F1", "FBeta", "Jaccard")
        for average in ("", "Macro", "Micro", "Weighted")
    ),
    ("log_loss", "LogLoss", BINARY),
    ("log_loss", "CrossEntropy", MULTICLASS),
    ("roc_auc", "ROCAUC", BINARY),
)


def versions() -> dict[str, str]:
    return {"river": river.__version__}


def _bind(metric: str, name: str, tasks: tuple[str, ...]) -> Binding:
    # Class probabilities go in a dict.
    data = "{y_true}, dict(enumerate({y_pred}))" if name == "CrossEntropy" else "{y_true}, {y_pred}"
    style = {
        "new": f"metrics.{constructor(name)}",
        "update": f"{{metric}}.update({data}{{keywords}})",
        "revert": f"{{metric}}.revert({data}{{keywords}})",
        "compute": "{metric}.get()",
        "rows": True,
    }
    needed = {"beta": "beta"} if metric == "fbeta" else {}
    options = {"sample_weight": "w", **needed}
    return row(metric, name, tasks, "from river import metrics", options, required=list(needed), stream=style)


def bindings() -> list[Binding]:
    return [_bind(*entry) for entry in CLASSES if hasattr(metrics, entry[1])]
