"""CatBoost's `eval_metric`. For classes it takes raw scores: above 0 is the positive class, or the largest wins."""

from __future__ import annotations

import catboost

from ..binding import Binding
from .tables import ANY, BINARY, MULTICLASS, row

SETUP = "import numpy as np\nfrom catboost.utils import eval_metric"
#: The metric, CatBoost's description of it, and its tasks.
WEIGHTED = (
    ("rmse", "RMSE", ANY),
    ("mae", "MAE", ANY),
    ("mape", "MAPE", ANY),
    ("r2", "R2", ANY),
    ("msle", "MSLE", ANY),
    ("smape", "SMAPE", ANY),
    ("pinball", "Quantile:alpha=0.25", ANY),
    ("accuracy", "Accuracy", BINARY),
    ("balanced_accuracy", "BalancedAccuracy", BINARY),
    ("precision", "Precision", BINARY),
    ("recall", "Recall", BINARY),
    ("f1", "F1", BINARY),
    ("fbeta", "F:beta=2", BINARY),
    ("mcc", "MCC", BINARY),
    ("hamming", "HammingLoss", BINARY),
    ("log_loss", "Logloss", BINARY),
    ("log_loss", "MultiClass", MULTICLASS),
    ("brier", "BrierScore", BINARY),
    ("roc_auc", "AUC:use_weights=true", BINARY),
    ("average_precision", "PRAUC:use_weights=true", BINARY),
    ("hinge", "HingeLoss", BINARY),
)
#: Documented as taking no weights.
UNWEIGHTED = (
    ("median_absolute_error", "MedianAbsoluteError", ANY),
    ("cohen_kappa", "Kappa", BINARY),
)


def versions() -> dict[str, str]:
    return {"catboost": catboost.__version__}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            name,
            tasks,
            SETUP,
            options,
            template=f"eval_metric({{y_true}}, {{y_pred}}, {name!r}{{keywords}}, thread_count=1)",
        )
        for table, options in ((WEIGHTED, {"sample_weight": "weight"}), (UNWEIGHTED, {}))
        for metric, name, tasks in table
    ]
