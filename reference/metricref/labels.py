"""How well predicted class labels agree with the true ones."""

from collections.abc import Iterable
from itertools import accumulate
from operator import truediv
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import definitions, inputs
from .counts import Tally, class_codes, class_tally, labelled
from .errors import InvalidInputError, UndefinedMetricError
from .exact import group_totals, rational, rounded, sqrt
from .outputs import Rows


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, normalize: bool = True
) -> float:
    """The share of rows predicted rightly. A multilabel row counts only if all its labels are right."""
    y, p, weights = labelled(y_true, y_pred, sample_weight)
    return share_of_hits(Rows(len(y), weights), np.logical_and.reduce(y == p, axis=1), normalize)


def share_of_hits(rows: Rows, hits: NDArray[Any], normalize: bool) -> float:
    count = rows.weight_of(hits)
    return rounded(definitions.accuracy(count, rows.weight, truediv) if normalize else count)


def hamming_loss(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The share of labels predicted wrongly."""
    y, p, weights = labelled(y_true, y_pred, sample_weight)
    cells = Rows(y.size, None if weights is None else weights.repeat(y.shape[1]))
    return rounded(definitions.hamming(cells.weight_of((y != p).ravel()), cells.weight, truediv))


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, adjusted: bool = False
) -> float:
    """The mean recall of the classes in y_true. `adjusted` rescales it so that chance scores 0."""
    hits, actual, _, _ = _tally(y_true, y_pred, sample_weight)
    present = np.array([(rational(hit), size) for hit, size in zip(hits, actual, strict=True) if size], object)
    if adjusted and len(present) == 1:
        raise UndefinedMetricError("one class", "y_true has one class, so chance is perfect. Pass adjusted=False.")
    chance = rational(1) / len(present) if adjusted else None
    return rounded(definitions.balanced_accuracy(present[:, 0], present[:, 1], chance))


def matthews_corrcoef(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The correlation of the one-hot true and predicted labels."""
    hits, actual, predicted, _ = _tally(y_true, y_pred, sample_weight)
    n = sum(actual)
    if n in actual:
        raise UndefinedMetricError("one class", "y_true has one class, so nothing can correlate with it.")
    if n in predicted:
        raise UndefinedMetricError("one predicted class", "y_pred has one class, so nothing can correlate with it.")
    sizes = np.array(actual, object), np.array(predicted, object)
    return rounded(definitions.mcc(sum(hits), *sizes, rational(n), divide=truediv, sqrt=sqrt))


def cohen_kappa_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    weights: str | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """1 - observed disagreement / disagreement by chance.

    `weights` charges by the distance between two classes' places in `labels`. Rows with other labels are left out.
    Without `labels`, ordered categories keep their own order, and any other classes are sorted.
    """
    inputs.choice("weights", weights, None, "linear", "quadratic")
    data = labelled(y_true, y_pred, sample_weight)
    classes, (y, p) = class_codes(data)
    row_weights = data.weights
    if labels is None and weights is not None:
        labels = order = inputs.declared_order(y_true, y_pred)
        if order and (strangers := set(classes).difference(order)):
            raise InvalidInputError(f"{min(strangers)!r} is not among the ordered categories {order}. Add it to them.")
    if labels is not None:
        wanted = {label: place for place, label in enumerate(inputs.label_list("labels", labels, data.y))}
        places = np.array([wanted.get(label, -1) for label in classes])
        kept = (places[y] >= 0) & (places[p] >= 0)
        if not kept.any():
            raise UndefinedMetricError("no rows with these labels", "no row has both of its labels in labels=.")
        classes, y, p = list(wanted), places[y[kept]], places[p[kept]]
        row_weights = None if row_weights is None else row_weights[kept]
    hits, actual, predicted, _ = class_tally(y, p, len(classes), row_weights)
    n, steps = sum(actual), range(len(classes))
    if weights is None:
        observed, chance = n - sum(hits), n * n - _dot(actual, predicted)
    elif weights == "linear":
        observed = _dot(steps, group_totals(abs(y - p), len(classes), row_weights))
        # Two classes are as far apart as there are cuts between them.
        chance = sum(a * (n - b) + b * (n - a) for a, b in zip(accumulate(actual), accumulate(predicted), strict=True))
    else:
        squares = [step * step for step in steps]
        observed = _dot(squares, group_totals(abs(y - p), len(classes), row_weights))
        chance = n * (_dot(squares, actual) + _dot(squares, predicted)) - 2 * _dot(steps, actual) * _dot(
            steps, predicted
        )
    if not chance:
        raise UndefinedMetricError("one class", "y_true and y_pred hold one and the same class, so chance is perfect.")
    return rounded(definitions.cohen_kappa(1 - rational(observed) / n, 1 - rational(chance) / (n * n), truediv))


def _tally(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> Tally:
    data = labelled(y_true, y_pred, sample_weight)
    classes, (y, p) = class_codes(data)
    return class_tally(y, p, len(classes), data.weights)


def _dot(a: Iterable[int], b: Iterable[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))
