"""What a metric takes for predictions: quantities, class labels, or scores for the classes."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from .case import Array, Case
from .catalogue.record import Metric

Kind: TypeAlias = Literal["regression", "labels", "scores"]
#: Whole numbers with more distinct values than this are taken for quantities alone.
_MOST_CLASSES = 20


def kind_of(metric: Metric) -> Kind:
    domain = metric.tasks[0].domain
    return "scores" if domain.scored else "labels" if domain.name == "binary" else "regression"


def whole_columns(case: Case) -> dict[str, Array]:
    """Those of y_true and y_pred that hold whole numbers only, as integers."""
    found = {}
    for name in ("y_true", "y_pred"):
        values = getattr(case, name)
        if values.dtype.kind in "iu":
            found[name] = values
        elif values.dtype.kind == "f" and _whole(values[:100]) and _whole(values):
            found[name] = values.astype(np.int64)
    return found


def _whole(values: Array) -> bool:
    return bool((np.trunc(values) == values).all() and float(np.abs(values).max()) < 2**63)


def are_probabilities(values: Array) -> bool:
    return values.dtype.kind != "U" and bool(values.min() >= 0 and values.max() <= 1)


def kinds_in(case: Case) -> list[Kind]:
    """What a table seems to hold. Whole numbers may be classes or quantities, and then it is both."""
    y, p, whole = case.y_true, case.y_pred, whole_columns(case)
    if p.dtype.kind == "U":
        return ["labels"]
    if y.dtype.kind == "U" or p.ndim > y.ndim:
        return ["scores"]
    if len(whole) == 2:
        classes = np.union1d(*(np.unique(column) for column in whole.values())).tolist()
        if set(classes) <= {0, 1} or classes == [-1, 1]:
            return ["labels"]
        return ["labels", "regression"] if len(classes) <= _MOST_CLASSES and y.ndim == 1 else ["regression"]
    if "y_true" in whole and y.ndim == 1:
        classes = np.unique(whole["y_true"]).tolist()
        if classes in ([0, 1], [-1, 1]) or (are_probabilities(p) and (len(classes) == 2 or classes in ([0], [1]))):
            return ["scores"]
    return ["regression"]
