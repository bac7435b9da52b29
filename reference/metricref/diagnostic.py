"""The ratios by which a diagnostic test is judged. Their keywords are those of precision and recall."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import definitions
from .counts import Tally, labelled, tallied
from .errors import UndefinedMetricError
from .exact import Rational, group_totals, rational, rounded
from .outputs import Score, refusing_zero
from .retrieval import averaged_ratio


def specificity_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """tn / (tn + fp)"""
    tally = _negatives(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.recall, tally, average, zero_division, "no actual negatives")


def negative_predictive_value(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: float | None = None,
) -> Score:
    """tn / (tn + fn)"""
    tally = _negatives(y_true, y_pred, sample_weight, labels, pos_label, average)
    return averaged_ratio(definitions.precision, tally, average, zero_division, "no predicted negatives")


def positive_likelihood_ratio(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1, sample_weight: ArrayLike | None = None
) -> float:
    """sensitivity / (1 - specificity), for two classes."""
    divide = refusing_zero("no false positives", "no negative row is called positive, so the ratio has no bound.")
    return rounded(definitions.lr_positive(*_cells(y_true, y_pred, sample_weight, pos_label), divide=divide))


def negative_likelihood_ratio(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1, sample_weight: ArrayLike | None = None
) -> float:
    """(1 - sensitivity) / specificity, for two classes."""
    divide = refusing_zero("no true negatives", "every negative row is called positive, so the ratio has no bound.")
    return rounded(definitions.lr_negative(*_cells(y_true, y_pred, sample_weight, pos_label), divide=divide))


def _negatives(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    labels: ArrayLike | None,
    pos_label: Any,
    average: str | None,
) -> Tally:
    """The tally of what is not of each class. A weighted average still goes by the size of the class itself."""
    own = tallied(y_true, y_pred, sample_weight, labels, pos_label, None if average == "micro" else average)
    if average == "samples":
        total = np.shape(y_true)[1] if labels is None else np.size(labels)
    else:
        total = _weight(y_true, y_pred, sample_weight)
    others = Tally(
        [total - actual - said + hits for hits, actual, said in zip(*own[:3], strict=True)],
        [total - actual for actual in own.actual],
        [total - said for said in own.predicted],
        own.shares,
    )
    return Tally(*([sum(column)] for column in others)) if average == "micro" else others


def _weight(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> int:
    """Of all rows, in the unit of a tally."""
    data = labelled(y_true, y_pred, sample_weight)
    return group_totals(np.zeros(len(data.y), np.intp), 1, data.weights)[0]


def _cells(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None, pos_label: Any
) -> tuple[Rational, Rational, Rational, Rational]:
    """TP, FP, FN and TN."""
    (hits,), (actual,), (said,), _ = tallied(y_true, y_pred, sample_weight, None, pos_label, "binary")
    total = _weight(y_true, y_pred, sample_weight)
    if actual in (0, total):
        raise UndefinedMetricError("one class", "y_true has one class. Give it rows of both.")
    tp = rational(hits)
    return tp, said - tp, actual - tp, total - actual - said + tp
