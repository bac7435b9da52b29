"""sktime's forecasting metrics: each function, and the class that goes with it."""

from __future__ import annotations

import sktime
from sktime.performance_metrics import forecasting

from ..binding import Binding
from .tables import ANY, ONE, row

#: The metric, its function, and the argument that selects it. The class has the function's name in capitals.
FUNCTIONS = (
    ("mse", "mean_squared_error", ""),
    ("rmse", "mean_squared_error", "square_root=True"),
    ("mae", "mean_absolute_error", ""),
    ("mape", "mean_absolute_percentage_error", ""),
    ("smape", "mean_absolute_percentage_error", "symmetric=True"),
    ("rmspe", "mean_squared_percentage_error", "square_root=True"),
    ("median_absolute_error", "median_absolute_error", ""),
    ("msle", "mean_squared_log_error", ""),
    ("rmsle", "mean_squared_log_error", "square_root=True"),
    ("mase", "mean_absolute_scaled_error", ""),
)


def versions() -> dict[str, str]:
    return {"sktime": sktime.__version__}


def _bind(metric: str, function: str, fixed: str) -> list[Binding]:
    kind = function.title().replace("_", "")
    if not (hasattr(forecasting, function) and hasattr(forecasting, kind)):
        return []
    setup = f"from {forecasting.__name__} import "
    history = {"y_train": "y_train"} if metric == "mase" else {}
    options = {"sample_weight": "horizon_weight", "multioutput": "multioutput", **history}
    if history:
        options["seasonality"] = "sp"
    name = f"{function}({fixed})" if fixed else function
    call = f"{function}({{y_true}}, {{y_pred}}{', ' * bool(fixed)}{fixed}{{keywords}})"
    found = [row(metric, name, ANY, setup + function, options, template=call)]
    # A class takes its weights under either name.
    for weights, tasks in (("sample_weight", ANY), ("horizon_weight", ONE)):
        call = f"{kind}({fixed})({{y_true}}, {{y_pred}}{{keywords}})"
        options = {"sample_weight": weights, **history}
        label = f"{kind}({fixed}) with {weights}"
        found.append(row(metric, label, tasks, setup + kind, options, template=call, twin=name))
    return found


def bindings() -> list[Binding]:
    return [binding for entry in FUNCTIONS for binding in _bind(*entry)]
