"""Regression metrics. Names and keywords follow scikit-learn; the defaults are the textbook's."""

from __future__ import annotations

import math

from numpy.typing import ArrayLike

from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Rational, maximum, rational, sqrt
from .outputs import MultiOutput, Output, Score, average, combine, score, split


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean((y - p)²)"""
    return score(lambda o: o.mean(o.error * o.error), y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean((y - p)²). With several outputs, the mean of the roots."""
    return score(lambda o: sqrt(o.mean(o.error * o.error)), y_true, y_pred, sample_weight, multioutput)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean(|y - p|)"""
    return score(lambda o: o.mean(abs(o.error)), y_true, y_pred, sample_weight, multioutput)


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    epsilon: float = 0.0,
) -> Score:
    """mean(|y - p| / max(|y|, epsilon)), as a fraction. scikit-learn's epsilon is 2**-52."""
    if not 0 <= epsilon < math.inf:
        raise InvalidInputError(f"epsilon is {epsilon}. Give a finite number that is not negative.")

    def formula(o: Output) -> Exact:
        if epsilon:
            return o.mean_quotient(abs(o.error), maximum(abs(o.y), o.y.filled(epsilon)))
        if (row := o.first_row(o.targets == 0)) is not None:
            raise UndefinedMetricError("zero target", f"y_true is 0 in row {row}. Pass epsilon= to floor |y|.")
        return o.mean_quotient(abs(o.error), abs(o.y))

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - mean((y - p)²) / variance(y).

    A constant target is undefined. With `force_finite=True` it scores 1 if predicted perfectly and
    otherwise 0, as in scikit-learn; with `False`, NaN and -inf.
    """
    values, variances = [], []
    for o in split(y_true, y_pred, sample_weight):
        loss, mean, mean_square = o.means(o.error * o.error, o.y, o.y * o.y)
        variances.append(mean_square - mean**2)
        values.append(skill(loss, variances[-1], force_finite))
    if isinstance(multioutput, str) and multioutput == "variance_weighted":
        return average(values, variances if any(variances) else [1] * len(values))
    return combine(values, multioutput)


def skill(loss: Rational, baseline: Rational, force_finite: bool | None) -> Rational | float:
    """The share of the best constant prediction's loss that the model removes."""
    if baseline:
        return 1 - loss / baseline
    if force_finite is None:
        raise UndefinedMetricError(
            "constant target",
            "every row of y_true from row 0 on has one value. Pass force_finite=True for 1 or 0, "
            "or force_finite=False for NaN or -inf.",
        )
    if force_finite:
        return rational(0 if loss else 1)
    return -math.inf if loss else math.nan
