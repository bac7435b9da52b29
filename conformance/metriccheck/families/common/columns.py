"""What the families of plain columns share, and what a user's columns seem to hold."""

from __future__ import annotations

from enum import Enum, auto
from functools import lru_cache

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Family
from ...core.scenarios import Domain, Layout
from ...core.schema import Field, Schema
from .changes import mapped
from .form_mistakes import FORMS
from .mistakes import GENERAL

#: Whole numbers with more distinct values than this are taken for quantities alone.
_MOST_CLASSES = 20
#: A look at this many rows rules out nearly every column of fractions.
_FIRST_LOOK = 100


class Content(Enum):
    QUANTITIES = auto()
    LABELS = auto()
    SCORES = auto()


def _as_columns(case: Case) -> Case | None:
    if case.truth.ndim > 1 or case.prediction.ndim > 1:
        return None
    return mapped(case, lambda values: values[:, None])


AS_COLUMNS = Layout("columns", _as_columns)


class ColumnFamily(Family):
    """Its input is a column of targets and a column of predictions, or tables of them."""

    schema = Schema(Field("y_true"), Field("y_pred"))
    mistakes = (*GENERAL, *FORMS)
    content: Content

    def suits(self, data: Case) -> bool:
        return self.content in contents_of(data)

    def posed(self, data: Case, domain: Domain) -> Case | None:
        plain = domain.cases(domain.plain, seed=0)[0]
        truth, prediction = _like(data.truth, plain.truth), _like(data.prediction, plain.prediction)
        if truth is None or prediction is None:
            return None
        return data.but(truth=truth, prediction=prediction)


def _like(values: Array, model: Array) -> Array | None:
    if values.ndim != model.ndim:
        return None
    if values.dtype.kind in "OU":
        return None if model.dtype.kind == "f" else values.astype(str)
    converted = values.astype(model.dtype)
    return converted if model.dtype.kind == "f" or (converted == values).all() else None


def whole_columns(case: Case) -> dict[str, Array]:
    """Those of the truth and the prediction that hold whole numbers only, as integers."""
    found = {}
    for name, values in (("truth", case.truth), ("prediction", case.prediction)):
        if values.dtype.kind in "iu":
            found[name] = values
        elif values.dtype.kind == "f" and _whole(values[:_FIRST_LOOK]) and _whole(values):
            found[name] = values.astype(np.int64)
    return found


def _whole(values: Array) -> bool:
    return bool((np.trunc(values) == values).all() and float(np.abs(values).max()) < 2**63)


def are_probabilities(values: Array) -> bool:
    return values.dtype.kind != "U" and bool(values.min() >= 0 and values.max() <= 1)


@lru_cache(maxsize=1)
def contents_of(case: Case) -> set[Content]:
    """Whole numbers may be classes or quantities, and then it is both."""
    y, p, whole = case.truth, case.prediction, whole_columns(case)
    if p.dtype.kind == "U":
        return {Content.LABELS}
    if y.dtype.kind == "U" or p.ndim > y.ndim:
        return {Content.SCORES}
    if len(whole) == 2:
        classes = np.union1d(*(np.unique(column) for column in whole.values())).tolist()
        if set(classes) <= {0, 1} or classes == [-1, 1]:
            return {Content.LABELS}
        if len(classes) <= _MOST_CLASSES and y.ndim == 1:
            return {Content.LABELS, Content.QUANTITIES}
    elif "truth" in whole and y.ndim == 1:
        classes = np.unique(whole["truth"]).tolist()
        if classes in ([0, 1], [-1, 1]) or (are_probabilities(p) and (len(classes) == 2 or classes in ([0], [1]))):
            return {Content.SCORES}
    return {Content.QUANTITIES}
