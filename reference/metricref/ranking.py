"""Metrics that depend only on the order of the scores."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import definitions, inputs, outputs
from .counts import encoded
from .dispatch import Averaging
from .errors import UndefinedMetricError
from .exact import Exact, Ranked, Rational, Vector, group_totals, rational, rounded, whole_dot, whole_numbers
from .labels import share_of_hits
from .outputs import Score
from .scored import Scored

#: A metric of the positive rows' scores and the negative rows'.
Binary = Callable[[Ranked, Ranked], Exact]


def roc_auc_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike | None = None,
    multi_class: str = "raise",
    labels: ArrayLike | None = None,
) -> Score:
    """The chance that a positive row outscores a negative one. A tie counts half."""
    s = Scored(y_true, y_pred, sample_weight)
    inputs.choice("multi_class", multi_class, *["raise"] * (s.y.ndim == s.scores.ndim), "ovr", "ovo")
    if s.scores.ndim == 1:
        s.require_one_order(labels)
        # With one class it does not matter which is positive: there is no value.
        return _averaged(_area, s, s.positives(pos_label=encoded(s.y)[0][-1]), average)
    if s.y.ndim == 1 and multi_class == "ovo":
        return _one_against_one(s, s.columns(labels), average)
    return _averaged(_area, s, s.y if s.y.ndim == 2 else s.one_hot(labels), average)


def average_precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ArrayLike | None = None,
) -> Score:
    """The mean, over the positive rows, of the precision among the rows that score at least as high."""
    s = Scored(y_true, y_pred, sample_weight)
    if s.scores.ndim == 1:
        return _averaged(_mean_precision, s, s.positives(pos_label=pos_label), average)
    inputs.choice("pos_label", pos_label, 1)
    return _averaged(_mean_precision, s, s.y if s.y.ndim == 2 else s.one_hot(), average)


def top_k_accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    k: int = 2,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
) -> float:
    """The share of rows whose true class is among the k best scored. A tie goes to the later column.

    A vector of scores is cut at 0.5 if it lies within [0, 1], and otherwise at 0, as in scikit-learn.
    """
    s, k = Scored(y_true, y_pred, sample_weight), inputs.whole("k", k, 1)
    if s.scores.ndim == 1:
        threshold = 0 if s.counted((s.scores < 0) | (s.scores > 1)).any() else 0.5
        return share_of_hits(s, ((s.scores > threshold) == s.positives(labels)) | (k > 1), normalize)
    return share_of_hits(s, definitions.in_top_k(s.columns(labels), s.scores, k), normalize)


def _area(positive: Ranked, negative: Ranked) -> Rational:
    if not (positive.total and negative.total):
        raise UndefinedMetricError("one class", "a ranking needs positive and negative rows, and one kind is absent.")
    below = negative.below(positive.scores)
    tied = negative.below(positive.scores, "right") - below
    pairs = positive.total * negative.total
    w = Averaging(lambda counts: rational(whole_dot(positive.weights, counts, at_most=pairs)) / positive.total)
    return definitions.roc_auc(below, tied, negative.total, w)


def _mean_precision(positive: Ranked, negative: Ranked) -> Exact:
    if not positive.total:
        raise UndefinedMetricError("no actual positives", "a class has no row in y_true, so it has no recall.")
    tp, fp = (side.total - side.below(positive.scores) for side in (positive, negative))
    w = Averaging(lambda terms: (terms * positive.weights).total(where=positive.weights != 0) / positive.total)
    return definitions.average_precision(Vector.of(tp), Vector.of(tp + fp), w)


def _ranked(scores: NDArray[Any], weights: NDArray[Any] | None, rows: NDArray[Any]) -> Ranked:
    return Ranked(scores[rows], None if weights is None else weights[rows])


def _averaged(metric: Binary, s: Scored, truth: NDArray[Any], average: str | None) -> Score:
    inputs.choice("average", average, "micro", "macro", "weighted", "samples", None)

    def value(truth: NDArray[Any], scores: NDArray[Any], weights: NDArray[Any] | None) -> Exact:
        return metric(_ranked(scores, weights, truth), _ranked(scores, weights, ~truth))

    if truth.ndim == 1 or average == "micro":
        weights = None if s.weights is None else whole_numbers(s.weights.repeat(truth.size // s.count))
        return rounded(value(truth.ravel(), s.scores.ravel(), weights))
    weights = None if s.weights is None else whole_numbers(s.weights)
    parts: list[tuple[Any, Any, Any]]
    if average == "samples":
        shares = [1] * s.count if weights is None else weights.tolist()
        parts = [(truth[row], s.scores[row], None) for row in range(s.count)]
    else:
        shares = [group_totals(column, 2, s.weights)[1] if average == "weighted" else 1 for column in truth.T]
        parts = [(truth[:, column], s.scores[:, column], weights) for column in range(truth.shape[1])]
    if average is None:
        return np.array([rounded(value(*part)) for part in parts])
    # With no share anywhere there is no positive row, which the metric reports in its own words.
    shares = shares if any(shares) else [1] * len(parts)
    values = [value(*part) for part, share in zip(parts, shares, strict=True) if share]
    return outputs.average(values, [share for share in shares if share])


def _one_against_one(s: Scored, columns: NDArray[Any], average: str | None) -> float:
    """Hand and Till's mean over the pairs of classes that occur."""
    inputs.choice("average", average, "macro", "weighted")
    weights = None if s.weights is None else whole_numbers(s.weights)
    sizes = group_totals(columns, s.scores.shape[1], s.weights)
    members = {column: np.flatnonzero(columns == column) for column, size in enumerate(sizes) if size}
    if len(members) < 2:
        raise UndefinedMetricError("one class", "y_true has one class, so there is no pair of classes.")

    def area(a: int, b: int) -> Rational:
        return _area(*(_ranked(s.scores[:, a], weights, members[side]) for side in (a, b)))

    pairs = list(combinations(members, 2))
    shares = [sizes[a] + sizes[b] if average == "weighted" else 1 for a, b in pairs]
    return outputs.average([(area(a, b) + area(b, a)) / 2 for a, b in pairs], shares)
