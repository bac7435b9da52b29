"""Errors that keep their sign, and so cancel. `sign` says which way they are taken: "y-p" or "p-y"."""

from numpy.typing import ArrayLike

from . import definitions, inputs
from .exact import Exact
from .outputs import MultiOutput, Output, Score, exactly, refusing_zero, score

SIGNS = {"y-p": 1, "p-y": -1}


def mean_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    sign: str = "y-p",
) -> Score:
    """mean(y - p)"""
    return score(exactly(definitions.mean_error, sign=_factor(sign)), y_true, y_pred, sample_weight, multioutput)


def mean_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    sign: str = "y-p",
) -> Score:
    """mean((y - p) / y), as a fraction."""
    factor = _factor(sign)

    def formula(o: Output) -> Exact:
        o.undefined_at(o.targets == 0, "zero target", "y_true is 0 in row {row}. Drop that row.")
        return o.loss(definitions.mpe, sign=factor)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def percent_bias(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    sign: str = "y-p",
) -> Score:
    """sum(y - p) / sum(y), as a fraction."""
    divide = refusing_zero("zero mean target", "y_true sums to 0. Use the mean error.")
    formula = exactly(definitions.pbias, sign=_factor(sign), divide=divide)
    return score(formula, y_true, y_pred, sample_weight, multioutput)


def _factor(sign: str) -> int:
    inputs.choice("sign", sign, *SIGNS)
    return SIGNS[sign]
