"""Precision, recall and their relatives: a ratio of counts for each class, and an average of the ratios.

A ratio of 0/0 is undefined, unless `zero_division` gives it a value: 0, 1, or NaN to leave it out of the average.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import definitions, inputs, outputs
from .counts import Tally, tallied
from .errors import UndefinedMetricError
from .exact import Rational, rational
from .outputs import Score


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """tp / (tp + fp)"""
    tally = tallied(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.precision, tally, average, zero_division, "no predicted positives")


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """tp / (tp + fn)"""
    tally = tallied(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.recall, tally, average, zero_division, "no actual positives")


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """2tp / (2tp + fp + fn)"""
    tally = tallied(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.fbeta, tally, average, zero_division, "no positives")


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """(1 + β²)tp / ((1 + β²)tp + β²fn + fp). At β = 0 it is precision, and at infinity recall."""
    formula = (
        definitions.recall if beta == math.inf else partial(definitions.fbeta, beta=inputs.number("beta", beta, 0))
    )
    tally = tallied(y_true, y_pred, sample_weight, labels, pos_label, average)
    reason = {0: "no predicted positives", math.inf: "no actual positives"}.get(beta, "no positives")
    return averaged_ratio(formula, tally, average, zero_division, reason)


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """tp / (tp + fp + fn)"""
    tally = tallied(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.jaccard, tally, average, zero_division, "no positives")


def averaged_ratio(
    formula: definitions.Step, tally: Tally, average: str | None, zero_division: float | None, reason: str
) -> Score:
    if not (isinstance(zero_division, float | np.floating) and math.isnan(zero_division)):
        inputs.choice("zero_division", zero_division, None, 0, 1, math.nan)

    def or_fallback(ratio: Rational | None) -> Rational | float:
        if ratio is not None:
            return ratio
        if zero_division is None:
            raise UndefinedMetricError(reason, "a ratio is 0/0. Pass zero_division= as 0, 1 or NaN.")
        return math.nan if math.isnan(zero_division) else rational(zero_division)

    ratios = [formula(tp, said - tp, actual - tp, _divide) for tp, actual, said in zip(*tally[:3], strict=True)]
    if average is None:
        return np.array([outputs.average([or_fallback(ratio)], [1]) for ratio in ratios])
    skip = zero_division is not None and math.isnan(zero_division)
    kept = [(ratio, share) for ratio, share in zip(ratios, tally.shares, strict=True) if ratio is not None or not skip]
    if not kept:
        return math.nan
    if not any(share for _, share in kept):
        if zero_division is None:
            raise UndefinedMetricError("no actual positives", "no class has any weight. Pass zero_division=.")
        kept = [(ratio, 1) for ratio, _ in kept]
    return outputs.average(
        [or_fallback(ratio) for ratio, share in kept if share], [share for _, share in kept if share]
    )


def _divide(above: Rational, below: Rational) -> Rational | None:
    return rational(above) / below if below else None
