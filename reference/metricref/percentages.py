"""Errors relative to the size of the targets, or to a naive forecast. All are fractions, never percent."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Rational, sqrt
from .outputs import MultiOutput, Output, Score, combine, score, split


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
        y, p = o.arrays()
        size = np.maximum(np.abs(y), float(epsilon))
        o.undefined_at(size == 0, "zero target", "y_true is 0 in row {row}. Pass epsilon= to floor |y|.")
        return o.mean_of(lambda y, p, size: abs(y - p) / size, y, p, size, where=y != p)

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
        return 2 * o.mean_of(lambda y, p: abs(y - p) / (abs(y) + abs(p)), y, p, where=y != p)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def weighted_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """sum(|y - p|) / sum(|y|)"""

    def formula(o: Output) -> Rational:
        error, size = o.means(abs(o.error), abs(o.y))
        if not size:
            raise UndefinedMetricError("all targets zero", "y_true is 0 in every row. Use an absolute error.")
        return error / size

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean(((y - p) / y)²). With several outputs, the mean of the roots."""

    def formula(o: Output) -> Exact:
        y, p = o.arrays()
        o.undefined_at(y == 0, "zero target", "y_true is 0 in row {row}. Drop that row.")
        return sqrt(o.mean_of(lambda y, p: ((y - p) / y).square(), y, p, where=y != p))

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
    naive = [o.mean(abs(o.error)) for o in split(history[lag:], history[:-lag], None)]
    if len(naive) != len(outputs):
        raise InvalidInputError(f"y_train has {len(naive)} columns. Give it {len(outputs)}, one per output.")
    if not all(naive):
        raise UndefinedMetricError("constant training series", f"y_train repeats exactly at a lag of {lag}.")
    return combine([o.mean(abs(o.error)) / scale for o, scale in zip(outputs, naive, strict=True)], multioutput)
