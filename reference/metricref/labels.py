"""Metrics of predicted class labels."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .errors import InvalidInputError
from .exact import Vector, rational, rounded, totals


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, normalize: bool = True
) -> float:
    """The share of rows predicted rightly. A multilabel row counts only if all its labels are right."""
    y, p = inputs.paired(inputs.labels("y_true", y_true), inputs.labels("y_pred", y_pred))
    if (y.dtype.kind == "U") != (p.dtype.kind == "U"):
        raise InvalidInputError("One of y_true and y_pred holds text and the other numbers. Use one kind.")
    if y.dtype.kind != p.dtype.kind:
        y, p = y.astype(object), p.astype(object)
    right = (y == p).all(axis=1)
    weights = inputs.sample_weights(sample_weight, len(y))
    if weights is None:
        hits, total = rational(np.count_nonzero(right)), len(y)
    else:
        w = Vector.of(weights)
        hits, total = totals(w * Vector.of(right), w)
    return rounded(hits / total if normalize else hits)
