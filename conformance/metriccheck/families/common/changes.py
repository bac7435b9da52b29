"""Ways to change the numbers of a case."""

from collections.abc import Callable

import numpy as np

from ...core.case import Case
from ...core.encoding import Array


def mapped(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.but(truth=change(case.truth), prediction=change(case.prediction))


def scaled(case: Case, factor: float) -> Case:
    return mapped(case, lambda values: values * factor)


def shifted(case: Case, offset: float) -> Case:
    return mapped(case, lambda values: values + offset)


def with_cell(values: Array, value: float, row: int = 1) -> Array:
    changed = values.astype(np.float64)
    changed.reshape(len(changed), -1)[row, 0] = value
    return changed
