"""XGBoost's evaluation metrics. A booster without trees predicts its base margin, so that is what it scores."""

from __future__ import annotations

import xgboost

from ..binding import Binding
from .tables import ANY, BINARY, MULTICLASS, ONE, Table, forest, row

SETUP = """\
import numpy as np
import xgboost

def evaluate(metric, label, prediction, weight=None, **parameters):
    data = xgboost.DMatrix(np.zeros((len(label), 1)), label, base_margin=prediction, weight=weight, nthread=1)
    parameters.update(objective="reg:squarederror", base_score=0.5, eval_metric=metric, nthread=1)
    return float(xgboost.Booster(parameters, [data]).eval(data).rpartition(":")[2])
"""
FOREST = """\
from xgboost import {name}

def forest(n_estimators, random_state):
    return {name}(n_estimators=n_estimators, random_state=random_state, n_jobs=1)
"""
FORESTS = ("XGBRFClassifier", "XGBRFRegressor")
METRICS: Table = (
    ("rmse", "rmse", ANY, {}),
    ("mae", "mae", ANY, {}),
    ("mape", "mape", ANY, {}),
    ("rmsle", "rmsle", ANY, {}),
    ("pinball", "quantile", ONE, {"alpha": "quantile_alpha"}),
    ("gamma_deviance", "gamma-deviance", ONE, {}),
    ("hamming", "error", BINARY, {}),
    ("log_loss", "logloss", BINARY, {}),
    ("log_loss", "mlogloss", MULTICLASS, {"num_classes": "num_class"}),
    ("roc_auc", "auc", BINARY, {}),
    ("average_precision", "aucpr", BINARY, {}),
)


def versions() -> dict[str, str]:
    return {"xgboost": xgboost.__version__}


def bindings() -> list[Binding]:
    metrics = [
        row(
            metric,
            name,
            tasks,
            SETUP,
            {"sample_weight": "weight", **options},
            required=list(options),
            template=f"evaluate({name!r}, {{y_true}}, {{y_pred}}{{keywords}})",
        )
        for metric, name, tasks, options in METRICS
    ]
    return metrics + [model for name in FORESTS for model in forest(name, FOREST.format(name=name))]
