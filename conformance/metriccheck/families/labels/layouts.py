"""Other ways to hand over the same rows, for a function that refuses plain vectors."""

from functools import partial

import numpy as np

from ...core.case import Case, Reduction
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


def _as_scores(negative: float, positive: float, case: Case) -> Case | None:
    labels = case.prediction
    if labels.dtype.kind == "U" or not np.isin(labels, (0, 1)).all():
        return None
    return case.but(prediction=np.where(labels, positive, negative))


def _second_class(case: Case) -> Case | None:
    """With two classes, the second one's value against the rest is the usual one."""
    has_both = case.truth.dtype.kind != "U" and np.union1d(case.truth, case.prediction).tolist() == [0, 1]
    return case.but(reduction=Reduction.SECOND_CLASS) if has_both else None


LAYOUTS = (
    AS_DRAWN,
    Layout("one value per class", _second_class, reads_lists=True),
    Layout("probabilities", partial(_as_scores, 0.0625, 0.9375)),
    Layout("logits", partial(_as_scores, -2.5, 2.5), outranks_a_wrong_value=True, gives_logits=True),
    Layout("class scores", _class_scores),
    Layout("one-hot rows", _one_hot),
    AS_COLUMNS,
)
