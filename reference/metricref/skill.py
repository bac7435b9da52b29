"""Scores that compare a model's loss with that of the best constant prediction.

A constant target is undefined. With `force_finite=True` it scores 1 if the loss is zero and otherwise 0,
as in scikit-learn; with `False`, NaN and -inf.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import definitions, inputs
from .deviances import checked_power
from .errors import UndefinedMetricError
from .exact import Exact, rational, rounded, settled
from .outputs import MultiOutput, Output, Score, average, combine, quantile, score, single, split

_Skill = Callable[[Output], Exact | float]
_CONSTANT = "constant target"


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - mean((y - p)²) / variance(y)"""
    return _share_of_variance(_skill(definitions.r2, force_finite), split(y_true, y_pred, sample_weight), multioutput)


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
    rows, features = outputs[0].count, inputs.whole("n_features", n_features, 0)
    if rows < features + 2:
        raise UndefinedMetricError("too few rows", f"there are {rows}. Give at least n_features + 2.")
    formula = _skill(definitions.adjusted_r2, force_finite, n=rows, n_features=features)
    return _share_of_variance(formula, outputs, multioutput)


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    force_finite: bool | None = None,
) -> Score:
    """1 - variance(y - p) / variance(y)"""
    formula = _skill(definitions.explained_variance, force_finite)
    return _share_of_variance(formula, split(y_true, y_pred, sample_weight), multioutput)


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
    reason = _CONSTANT if 0 < level < 1 else "extreme quantile"
    formula = _skill(definitions.d2_pinball, force_finite, reason, alpha=level, quantile=quantile)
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
    formula = _skill(definitions.d2_absolute_error, force_finite, quantile=quantile)
    return score(formula, y_true, y_pred, sample_weight, multioutput)


def d2_tweedie_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
    force_finite: bool | None = None,
) -> float:
    """1 - deviance(y, p) / deviance(y, mean(y))"""
    o = single(y_true, y_pred, sample_weight)
    if not (exponent := checked_power(o, power)):
        return average([_skill(definitions.r2, force_finite)(o)], [1])
    if exponent < 0 and settled(o.mean(o.y)) <= 0:
        raise UndefinedMetricError("mean target not positive", "this power needs a positive constant to compare with.")
    if o.variance(o.y):
        return rounded(o.loss(definitions.d2_tweedie, power=exponent, divide=operator.truediv))
    # No enclosure shows that a deviance is zero, but the errors do.
    return average([_without_baseline(definitions.mae(o.y, o.p, o), force_finite, _CONSTANT)], [1])


class _NoBaseline(Exception):
    """Its argument is the model's loss."""


def _divide(loss: Exact, baseline: Exact) -> Exact:
    if not baseline:
        raise _NoBaseline(loss)
    return loss / baseline


def _skill(
    formula: Callable[..., Exact], force_finite: bool | None, reason: str = _CONSTANT, **keywords: Any
) -> _Skill:
    def value(o: Output) -> Exact | float:
        try:
            return formula(o.y, o.p, o, divide=_divide, **keywords)
        except _NoBaseline as found:
            loss = found.args[0]
        return _without_baseline(loss, force_finite, reason)

    return value


def _share_of_variance(formula: _Skill, outputs: Sequence[Output], multioutput: MultiOutput) -> Score:
    values = [formula(o) for o in outputs]
    if isinstance(multioutput, str) and multioutput == "variance_weighted":
        variances = [settled(o.variance(o.y)) for o in outputs]
        return average(values, variances if any(variances) else [1] * len(values))
    return combine(values, multioutput)


def _without_baseline(loss: Exact, force_finite: bool | None, reason: str) -> Exact | float:
    if force_finite is None:
        raise UndefinedMetricError(
            reason,
            "one constant has no loss on any row of y_true from row 0 on. Pass force_finite=True for 1 or 0, "
            "or force_finite=False for NaN or -inf.",
        )
    if force_finite:
        return rational(0 if loss else 1)
    return -math.inf if loss else math.nan
