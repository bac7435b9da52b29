"""The user's own data, as one more case."""

from __future__ import annotations

import numpy as np

from ..case import Array, Case
from ..inputs.family import Family, Tier
from .examiner import Examiner
from .observation import Observation

FAMILY_ID = "your-data"
_ORDINARY_SIZES = (1e-12, 1e12)


def observe(examiner: Examiner, data: Case) -> list[Observation]:
    """Nothing, if the data is not of this task's kind."""
    model = examiner.outcomes(examiner.task.domain.families[0])[0][0]
    y, p = _like(data.y_true, model.y_true), _like(data.y_pred, model.y_pred)
    if y is None or p is None:
        return []
    case = Case(y, p, data.sample_weight if "sample_weight" in examiner.subject.options else None)
    if not examiner.task.domain.admits(case):
        return []
    tier = Tier.ORDINARY if _is_usual(case, model) else Tier.UNUSUAL
    return examiner.observe(Family(FAMILY_ID, "ordinary", "on your data", lambda _: [case], tier), [case])


def _like(values: Array, model: Array) -> Array | None:
    if values.ndim != model.ndim:
        return None
    if values.dtype.kind in "OU":
        return None if model.dtype.kind == "f" else values.astype(str)
    converted = values.astype(model.dtype)
    return converted if model.dtype.kind == "f" or (converted == values).all() else None


def _is_usual(case: Case, model: Case) -> bool:
    if model.y_true.dtype.kind != "f":
        classes = np.unique(case.y_true).tolist()
        return classes in (list(range(len(classes))), np.unique(model.y_true).tolist())
    sizes = np.abs(np.r_[case.y_true, case.y_pred])
    return bool(((sizes == 0) | ((sizes > _ORDINARY_SIZES[0]) & (sizes < _ORDINARY_SIZES[1]))).all())
