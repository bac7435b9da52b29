"""Regression metrics. Names and keywords follow scikit-learn; the defaults are the textbook's."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .exact import Exact, Rational, Vector, distances, quantile_rows, rational, rounded, sqrt
from .outputs import MultiOutput, Output, Score, score, single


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


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """median(|y - p|). Where the weight splits evenly between two errors, their mean."""

    def formula(o: Output) -> Rational:
        y, p = o.arrays()
        middle = quantile_rows(distances(y, p), o.weights, rational(0.5))
        return sum(abs(rational(y[row]) - rational(p[row])) for row in middle) / 2

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """max(|y - p|)"""
    y, p = single(y_true, y_pred, None).arrays()
    row = np.argmax(distances(y, p))
    return rounded(abs(rational(y[row]) - rational(p[row])))


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean((log(1 + y) - log(1 + p))²), for values above -1."""
    return score(_squared_log_error, y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean((log(1 + y) - log(1 + p))²). With several outputs, the mean of the roots."""
    return score(lambda o: sqrt(_squared_log_error(o)), y_true, y_pred, sample_weight, multioutput)


def _squared_log_error(o: Output) -> Exact:
    y, p = o.arrays()
    for name, values in (("y_true", y), ("y_pred", p)):
        inputs.refuse_rows(name, values, values <= -1, "A logarithmic error needs values above -1.")
    return o.mean_of(lambda y, p: ((y + 1) / (p + 1)).log().square(), y, p, where=y != p)


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    alpha: float = 0.5,
) -> Score:
    """mean(alpha·max(y - p, 0) + (1 - alpha)·max(p - y, 0))"""
    level = inputs.number("alpha", alpha, 0, 1)
    return score(lambda o: pinball(o, o.error, level), y_true, y_pred, sample_weight, multioutput)


def pinball(o: Output, error: Vector, alpha: Rational) -> Rational:
    over, under = o.mean_parts(error)
    return alpha * over + (1 - alpha) * under
