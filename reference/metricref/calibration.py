"""Calibration errors: how far the confidence in each bin lies from the share of its rows that came true.

A vector of probabilities is about the positive class. A table is about each row's likeliest class, the first of equals.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .definitions import Value
from .errors import InvalidInputError
from .exact import Vector, rational, rounded
from .outputs import Rows
from .scored import Scored

#: Beyond this, a bin's number is no longer exact as a float.
_MOST_BINS = 2**53


def expected_gap(accuracy: Value, confidence: Value, share: Value) -> Value:
    """Each argument has an entry for every bin that holds a row."""
    return (share * abs(accuracy - confidence)).sum()


def largest_gap(accuracy: Value, confidence: Value, share: Value) -> Value:
    return abs(accuracy - confidence).max()


def expected_calibration_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    n_bins: int = 10,
    closed: str = "left",
    labels: ArrayLike | None = None,
) -> float:
    """The mean of |accuracy - confidence| over bins of equal width, each weighted by its share of the rows."""
    return _score(expected_gap, Scored(y_true, y_pred, sample_weight), n_bins, closed, labels)


def maximum_calibration_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    n_bins: int = 10,
    closed: str = "left",
    labels: ArrayLike | None = None,
) -> float:
    """The largest |accuracy - confidence| among the bins that hold a row."""
    return _score(largest_gap, Scored(y_true, y_pred, sample_weight), n_bins, closed, labels)


def equal_width_bins(confidence: NDArray[Any], n_bins: int, closed: str) -> NDArray[np.int64]:
    """Each row's bin, from 0. The first bin holds 0 and the last holds 1, whichever side is closed."""
    scaled = confidence * n_bins
    bins = scaled.astype(np.int64)
    # Rounding can move a product onto a whole number, but never past one.
    on_edge = scaled == bins
    distinct, places = np.unique(confidence[on_edge], return_inverse=True)
    products = [rational(value) * n_bins for value in distinct]
    exact = [int(math.floor(product) if closed == "left" else math.ceil(product) - 1) for product in products]
    bins[on_edge] = np.array(exact, np.int64)[places]
    return np.asarray(bins.clip(0, n_bins - 1))


def _outcomes(rows: Scored, labels: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each row, whether the forecast came true, and the probability that it was given."""
    scores = rows.scores
    inputs.refuse_rows("y_pred", scores, (scores < 0) | (scores > 1), "Give probabilities, from 0 to 1.")
    scores = scores.astype(np.float64) if scores.dtype.kind == "O" else scores
    if scores.ndim == 1:
        return rows.positives(labels), scores
    return rows.columns(labels) == scores.argmax(axis=1), scores.max(axis=1)


def _score(formula: Callable[..., Value], rows: Scored, n_bins: int, closed: str, labels: ArrayLike | None) -> float:
    inputs.choice("closed", closed, "left", "right")
    if inputs.whole("n_bins", n_bins, 1) > _MOST_BINS:
        raise InvalidInputError(f"n_bins is {n_bins}. Give at most 2**53.")
    came_true, confidence = _outcomes(rows, labels)
    bins = equal_width_bins(confidence, int(n_bins), closed)
    counted = np.flatnonzero(rows.counted(np.ones(rows.count, bool)))
    # A stable sort of narrow integers takes linear time.
    by_bin = counted[np.argsort(bins[counted].astype(np.min_scalar_type(n_bins)), kind="stable")]
    summaries, whole_weight = [], rows.weight
    for members in np.split(by_bin, np.flatnonzero(np.diff(bins[by_bin])) + 1):
        own = Rows(len(members), None if rows.weights is None else rows.weights[members])
        weight = own.weight
        accuracy = own.weight_of(came_true[members]) / weight
        summaries.append((accuracy, own.mean(Vector.of(confidence[members])), weight / whole_weight))
    return rounded(formula(*np.array(summaries, object).T))
