"""Other ways to hand over the same rows, for a function that refuses plain vectors."""

from __future__ import annotations

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.scenarios import AS_DRAWN, Layout
from ..common.columns import AS_COLUMNS

#: A table with a column for every number up to a larger label would be mostly empty.
_LARGEST_LABEL = 100


def _tables(case: Case) -> tuple[Array, Array] | None:
    y, p = case.truth, case.prediction
    if any(
        a.ndim > 1 or a.dtype.kind not in "iu" or not a.size or a.min() < 0 or a.max() > _LARGEST_LABEL for a in (y, p)
    ):
        return None
    rows = np.eye(max(2, int(y.max()) + 1, int(p.max()) + 1))
    return rows[y], rows[p]


def _class_scores(case: Case) -> Case | None:
    tables = _tables(case)
    return tables and case.but(prediction=tables[1])


def _one_hot(case: Case) -> Case | None:
    tables = _tables(case)
    return tables and case.but(truth=tables[0], prediction=tables[1])


LAYOUTS = AS_DRAWN, Layout("class scores", _class_scores), Layout("one-hot rows", _one_hot), AS_COLUMNS
