"""Ranks and counts of pairs are exact, unless a subject's precision cannot tell two of the values apart."""

from typing import Any

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula


def counted(d: Data, numbers: Any) -> Bounded:
    """Ranks or counts, as floats of the input's own precision."""
    return Bounded.given(numbers, max(d.y.u, d.p.u))


def of_the_order(formula: Formula) -> Formula:
    """It is given the rows written out, each as a vector."""

    def ordered(d: Data, s: Settings) -> Bounded:
        value = formula(Data(d.case.expanded(), d.roundoff) if d.case.repeats is not None else d, s)
        return value.unknown() if _may_merge(d.y) or _may_merge(d.p) else value

    return ordered


def _may_merge(column: Bounded) -> bool:
    order = np.argsort(column.value.ravel())
    gaps, radii = np.diff(column.value.ravel()[order]), column.radius.ravel()[order]
    return bool(((gaps > 0) & (gaps < radii[1:] + radii[:-1])).any())
