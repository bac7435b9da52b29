"""The numbers behind a page's plots. Each point is the reference's value."""

import math

import numpy as np

from metricref import InvalidInputError, UndefinedMetricError

from ..core.case import Case
from ..core.expectation import exact, keywords
from ..core.metric import Metric
from ..families.common.changes import with_cell
from ..families.common.columns import ColumnFamily
from ..families.labels.family import LABELS
from ..families.regression.family import REGRESSION
from ..families.regression.laws import BLOW_UP, MAE_IS_STEADY
from .page import Plot

_FLOOR = 1e-7


def metric_plots(metric: Metric, example: Case) -> list[Plot]:
    if not isinstance(metric.family, ColumnFamily):
        return []
    plots = [_rows_spoiled(metric, example) if metric.family is LABELS else _one_prediction(metric, example)]
    if any(law.id in (BLOW_UP.id, MAE_IS_STEADY.id) for law in metric.laws):
        plots.append(_one_target(metric, example))
    return plots


def _value(metric: Metric, case: Case) -> float:
    try:
        return float(np.mean(exact(metric, case)))
    except UndefinedMetricError, InvalidInputError:
        return math.nan


def _one_prediction(metric: Metric, example: Case) -> Plot:
    y, p = example.truth, example.prediction.astype(float)
    if metric.family is REGRESSION:
        low, high = sorted(y.flat[0] + side * np.ptp(np.append(y, p)) for side in (-1, 1))
    else:
        low, high = (0.0, 1.0) if p.min() >= 0 and p.max() <= 1 else (p.min() - 1, p.max() + 1)
    x, values = np.linspace(low, high, 120).tolist(), []
    for prediction in x:
        moved = p.copy()
        moved.flat[0] = prediction
        values.append(_value(metric, example.but(prediction=moved)))
    caption = f"The worked example, as its first prediction moves. That row's y is {y.flat[0]:g}."
    return Plot(caption, "first prediction", metric.name, x, {metric.name: values})


def _rows_spoiled(metric: Metric, example: Case) -> Plot:
    """Errors on the rare class and on the common one, which most label metrics weigh differently."""
    y, counts = np.repeat([1, 0], [20, 80]), list(range(21))
    lines = {}
    for name, first in (("positives missed", 0), ("false alarms", 20)):
        rows = np.arange(len(y)) - first
        predictions = (np.where((rows >= 0) & (rows < count), 1 - y, y) for count in counts)
        lines[name] = [_value(metric, Case(y, p, options=example.options)) for p in predictions]
    caption = "20 positives and 80 negatives, as errors of one kind are added to a perfect prediction."
    return Plot(caption, "wrong rows", metric.name, counts, dict(lines))


def _one_target(metric: Metric, example: Case) -> Plot:
    x = np.logspace(-12, 0, 49).tolist()
    cases = [example.but(truth=with_cell(example.truth.astype(float), target, row=0)) for target in x]
    lines = {"textbook": [_value(metric, case) for case in cases]}
    if "epsilon" in keywords(metric):
        lines[f"with a floor of {_FLOOR:g}"] = [_value(metric, c.with_options({"epsilon": _FLOOR})) for c in cases]
    caption = "The worked example, as its first target nears zero."
    return Plot(caption, "first target", metric.name, x, dict(lines), log_x=True, log_y=BLOW_UP in metric.laws)
