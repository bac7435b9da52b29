"""Other ways to hand over the same rows, for a function that refuses plain vectors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..case import Array, Case


def _column(case: Case) -> Case | None:
    if case.y_true.ndim > 1 or case.y_pred.ndim > 1:
        return None
    return case.but(y_true=case.y_true[:, None], y_pred=case.y_pred[:, None])


def _tables(case: Case) -> tuple[Array, Array] | None:
    y, p = case.y_true, case.y_pred
    if any(a.ndim > 1 or a.dtype.kind not in "iu" or not a.size or a.min() < 0 or a.max() > 100 for a in (y, p)):
        return None
    rows = np.eye(max(2, int(y.max()) + 1, int(p.max()) + 1))
    return rows[y], rows[p]


def _class_scores(case: Case) -> Case | None:
    tables = _tables(case)
    return tables and case.but(y_pred=tables[1])


def _one_hot(case: Case) -> Case | None:
    tables = _tables(case)
    return tables and case.but(y_true=tables[0], y_pred=tables[1])


#: Each gives None for a case that it cannot hold.
ENCODINGS: dict[str, Callable[[Case], Case | None]] = {
    "vectors": lambda case: case,
    "class scores": _class_scores,
    "one-hot rows": _one_hot,
    "columns": _column,
}
