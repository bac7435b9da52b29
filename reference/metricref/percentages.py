"""Errors relative to the size of the targets, or to a naive forecast. All are fractions, never percent."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import definitions, inputs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Vector, sqrt, widened
from .outputs import MultiOutput, Output, Score, combine, exactly, score, split


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    epsilon: float = 0.0,
) -> Score:
    """mean(|y - p| / max(|y|, epsilon)). scikit-learn's epsilon is 2**-52."""
    inputs.number("epsilon", epsilon, 0)

    def formula(o: Output) -> Exact:
        size = np.maximum(np.abs(widened(o.targets)), float(epsilon))
        o.undefined_at(size == 0, "zero target", "y_true is 0 in row {row}. Pass epsilon= to floor |y|.")
        return o.loss(definitions.mape, divide=lambda error, y: error / size)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def symmetric_mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean(2|y - p| / (|y| + |p|)), from 0 to 2."""

    def formula(o: Output) -> Exact:
        y, p = o.arrays()
        o.undefined_at((y == 0) & (p == 0), "zero target and prediction", "both are 0 in row {row}. Drop that row.")
        return o.loss(definitions.smape)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def weighted_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """sum(|y - p|) / sum(|y|)"""
    divide = _refusing_zero("all targets zero", "y_true is 0 in every row. Use an absolute error.")
    return score(exactly(definitions.wape, divide=divide), y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean(((y - p) / y)²). With several outputs, the mean of the roots."""

    def formula(o: Output) -> Exact:
        o.undefined_at(o.targets == 0, "zero target", "y_true is 0 in row {row}. Drop that row.")
        return o.loss(definitions.rmspe, sqrt=sqrt)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def mean_absolute_scaled_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    y_train: ArrayLike,
    seasonality: int = 1,
) -> Score:
    """The mean absolute error, over that of repeating the value `seasonality` steps back in `y_train`."""
    outputs = split(y_true, y_pred, sample_weight)
    history, lag = inputs.reals("y_train", y_train), inputs.whole("seasonality", seasonality, 1)
    if len(history) <= lag:
        raise InvalidInputError(f"y_train has {len(history)} rows. Give it more than seasonality, which is {lag}.")
    series = history.reshape(len(history), -1).T
    if len(series) != len(outputs):
        raise InvalidInputError(f"y_train has {len(series)} columns. Give it {len(outputs)}, one per output.")
    divide = _refusing_zero("constant training series", f"y_train repeats exactly at a lag of {lag}.")
    pairs = zip(outputs, series, strict=True)
    return combine([definitions.mase(o.y, o.p, o, Vector.of(past), lag, divide) for o, past in pairs], multioutput)


def _refusing_zero(reason: str, detail: str) -> definitions.Step:
    def divide(above: Exact, below: Exact) -> Exact:
        if not below:
            raise UndefinedMetricError(reason, detail)
        return above / below

    return divide
