"""scikit-learn's metric functions."""

from __future__ import annotations

import sklearn
from sklearn import metrics

from ..binding import Binding
from ..signatures import bind

FUNCTIONS = {
    "mse": "mean_squared_error",
    "rmse": "root_mean_squared_error",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "r2": "r2_score",
    "accuracy": "accuracy_score",
}


def versions() -> dict[str, str]:
    return {"scikit-learn": sklearn.__version__}


def bindings() -> list[Binding]:
    return [
        bind(getattr(metrics, name), name, f"from sklearn.metrics import {name}", metric)
        for metric, name in FUNCTIONS.items()
        if hasattr(metrics, name)
    ]
