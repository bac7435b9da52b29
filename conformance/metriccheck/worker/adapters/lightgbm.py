"""LightGBM's evaluation metrics. A booster without trees or an objective scores its initial scores as they are."""

from __future__ import annotations

import lightgbm

from ..binding import Binding
from .tables import BINARY, MULTICLASS, ONE, Table, forest, row

SETUP = """\
import numpy as np
import lightgbm

def evaluate(metric, label, prediction, weight=None, **parameters):
    parameters.update(objective="none", metric=metric, num_threads=1, verbosity=-1)
    data = lightgbm.Dataset(np.zeros((len(label), 1)), label, init_score=prediction, weight=weight, params=parameters)
    return lightgbm.Booster(parameters, data).eval_train()[0][2]
"""
FOREST = """\
from lightgbm import {name}

def forest(n_estimators, random_state):
    settings = dict(boosting_type="rf", subsample=0.632, subsample_freq=1, colsample_bynode=0.8, n_jobs=1, verbosity=-1)
    return {name}(n_estimators=n_estimators, random_state=random_state, **settings)
"""
FORESTS = ("LGBMClassifier", "LGBMRegressor")
METRICS: Table = (
    ("mse", "l2", ONE, {}),
    ("rmse", "rmse", ONE, {}),
    ("mae", "l1", ONE, {}),
    ("mape", "mape", ONE, {}),
    ("r2", "r2", ONE, {}),
    ("pinball", "quantile", ONE, {"alpha": "alpha"}),
    ("gamma_deviance", "gamma_deviance", ONE, {}),
    ("hamming", "binary_error", BINARY, {}),
    ("log_loss", "binary_logloss", BINARY, {}),
    ("log_loss", "multi_logloss", MULTICLASS, {"num_classes": "num_class"}),
    ("roc_auc", "auc", BINARY, {}),
    ("average_precision", "average_precision", BINARY, {}),
)
#: As the documentation describes it: a total over the rows.
TITLES = {"gamma_deviance": "gamma_deviance (residual deviance)"}


def versions() -> dict[str, str]:
    return {"lightgbm": lightgbm.__version__}


def bindings() -> list[Binding]:
    has_r2 = tuple(map(int, lightgbm.__version__.split(".")[:2])) >= (4, 7)
    metrics = [
        row(
            metric,
            TITLES.get(name, name),
            tasks,
            SETUP,
            {"sample_weight": "weight", **options},
            required=list(options),
            template=f"evaluate({name!r}, {{y_true}}, {{y_pred}}{{keywords}})",
        )
        for metric, name, tasks, options in METRICS
        if name != "r2" or has_r2
    ]
    forests = (forest(f"{name}(boosting_type='rf')", FOREST.format(name=name)) for name in FORESTS)
    return metrics + [model for models in forests for model in models]
