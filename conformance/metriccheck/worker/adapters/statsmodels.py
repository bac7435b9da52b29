"""statsmodels' evaluation measures."""

from __future__ import annotations

import statsmodels

from ..binding import Binding
from .tables import ANY, row

FUNCTIONS = {
    "mse": "mse",
    "rmse": "rmse",
    "mae": "meanabs",
    "median_absolute_error": "medianabs",
    "max_error": "maxabs",
    "rmspe": "rmspe",
}


def versions() -> dict[str, str]:
    return {"statsmodels": statsmodels.__version__}


def bindings() -> list[Binding]:
    setup = "from statsmodels.tools.eval_measures import "
    return [
        row(metric, name, ANY, setup + name, {}, template=name + "({y_true}, {y_pred})")
        for metric, name in FUNCTIONS.items()
    ]
