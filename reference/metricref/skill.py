"""Scores that compare a model's loss with that of the best constant prediction.

A constant target is undefined. With `force_finite=True` it scores 1 if the loss is zero and otherwise 0,
as in scikit-learn; with `False`, NaN and -inf.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import inputs
from .deviances import deviance, tweedie_power
from .errors import UndefinedMetricError
from .exact import Exact, Rational, quantile_rows, rational, widened
from .outputs import MultiOutput, Output, Score, average, combine, score, single, split
from .regression import pinball


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - mean((y - p)²) / variance(y)"""
    parts = [_loss_and_variance(o) for o in split(y_true, y_pred, sample_weight)]
    return _share_of_variance(parts, multioutput, force_finite)


def adjusted_r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    n_features: int,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - (1 - R²)·(n - 1) / (n - n_features - 1)"""
    outputs = split(y_true, y_pred, None)
    rows = outputs[0].count
    freedom = rows - inputs.whole("n_features", n_features, 0) - 1
    if freedom <= 0:
        raise UndefinedMetricError("too few rows", f"there are {rows}. Give at least n_features + 2.")
    parts = [(loss * (rows - 1) / freedom, variance) for loss, variance in map(_loss_and_variance, outputs)]
    return _share_of_variance(parts, multioutput, force_finite)


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - variance(y - p) / variance(y)"""
    parts = []
    for o in split(y_true, y_pred, sample_weight):
        bias, loss, mean, mean_square = o.means(o.error, o.error * o.error, o.y, o.y * o.y)
        parts.append((loss - bias**2, mean_square - mean**2))
    return _share_of_variance(parts, multioutput, force_finite)


def d2_pinball_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    alpha: float = 0.5,
    force_finite: bool | None = None,
) -> Score:
    """1 - pinball(y, p) / pinball(y, q), where q, an alpha-quantile of y, is the best constant."""
    level = inputs.number("alpha", alpha, 0, 1)
    reason = "constant target" if 0 < level < 1 else "extreme quantile"

    def formula(o: Output) -> Exact | float:
        row, _ = quantile_rows(widened(o.targets), o.weights, level)
        baseline = pinball(o, o.y - o.y.filled(o.targets[row : row + 1]), level)
        return _skill(pinball(o, o.error, level), baseline, force_finite, reason)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def d2_absolute_error_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - mean(|y - p|) / mean(|y - median(y)|)"""
    return d2_pinball_score(
        y_true, y_pred, sample_weight=sample_weight, multioutput=multioutput, force_finite=force_finite
    )


def d2_tweedie_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
    force_finite: bool | None = None,
) -> float:
    """1 - deviance(y, p) / deviance(y, mean(y))"""
    o, exponent = single(y_true, y_pred, sample_weight), tweedie_power(power)
    if not exponent:
        return average([_skill(*_loss_and_variance(o), force_finite)], [1])
    loss = deviance(o, exponent)
    mean, mean_square = o.means(o.y, o.y * o.y)
    if mean <= 0 and exponent < 0:
        raise UndefinedMetricError("mean target not positive", "this power needs a positive constant to compare with.")
    baseline = deviance(o, exponent, constant=mean) if mean_square != mean**2 else 0
    return average([_skill(loss, baseline, force_finite)], [1])


def _loss_and_variance(o: Output) -> tuple[Rational, Rational]:
    loss, mean, mean_square = o.means(o.error * o.error, o.y, o.y * o.y)
    return loss, mean_square - mean**2


def _share_of_variance(
    parts: Sequence[tuple[Rational, Rational]], multioutput: MultiOutput, force_finite: bool | None
) -> Score:
    values = [_skill(loss, variance, force_finite) for loss, variance in parts]
    if isinstance(multioutput, str) and multioutput == "variance_weighted":
        variances = [variance for _, variance in parts]
        return average(values, variances if any(variances) else [1] * len(values))
    return combine(values, multioutput)


def _skill(loss: Exact, baseline: Exact, force_finite: bool | None, reason: str = "constant target") -> Exact | float:
    """The share of the baseline's loss that the model removes. Neither is a `Real` if it is zero."""
    if baseline:
        return 1 - loss / baseline if loss else rational(1)
    if force_finite is None:
        raise UndefinedMetricError(
            reason,
            "one constant has no loss on any row of y_true from row 0 on. Pass force_finite=True for 1 or 0, "
            "or force_finite=False for NaN or -inf.",
        )
    if force_finite:
        return rational(0 if loss else 1)
    return -math.inf if loss else math.nan
