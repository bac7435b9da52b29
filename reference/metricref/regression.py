"""Regression metrics. Names and keywords follow scikit-learn; the defaults are the textbook's."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from . import definitions, inputs
from .exact import Exact, rounded, sqrt
from .outputs import MultiOutput, Output, Score, exactly, quantile, score, single


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean((y - p)²)"""
    return score(exactly(definitions.mse), y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean((y - p)²). With several outputs, the mean of the roots."""
    return score(exactly(definitions.rmse, sqrt=sqrt), y_true, y_pred, sample_weight, multioutput)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean(|y - p|)"""
    return score(exactly(definitions.mae), y_true, y_pred, sample_weight, multioutput)


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """median(|y - p|). Where the weight splits evenly between two errors, their mean."""
    formula = exactly(definitions.median_absolute_error, quantile=quantile)
    return score(formula, y_true, y_pred, sample_weight, multioutput)


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """max(|y - p|)"""
    o = single(y_true, y_pred, None)
    return rounded(definitions.max_error(o.y, o.p))


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean((log(1 + y) - log(1 + p))²), for values above -1."""
    return score(_of_logarithms(definitions.msle), y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean((log(1 + y) - log(1 + p))²). With several outputs, the mean of the roots."""
    return score(_of_logarithms(definitions.rmsle, sqrt=sqrt), y_true, y_pred, sample_weight, multioutput)


def _of_logarithms(formula: Callable[..., Exact], **steps: Any) -> Callable[[Output], Exact]:
    def checked(o: Output) -> Exact:
        for name, values in zip(("y_true", "y_pred"), o.arrays(), strict=True):
            inputs.refuse_rows(name, values, values <= -1, "A logarithmic error needs values above -1.")
        return o.loss(formula, **steps)

    return checked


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
    return score(exactly(definitions.pinball, alpha=level), y_true, y_pred, sample_weight, multioutput)


def huber_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    delta: float = 1.0,
) -> Score:
    """The mean of (y - p)² / 2 where |y - p| ≤ delta, and of delta·(|y - p| - delta / 2) elsewhere."""
    formula = exactly(definitions.huber, delta=inputs.number("delta", delta, 0))
    return score(formula, y_true, y_pred, sample_weight, multioutput)
