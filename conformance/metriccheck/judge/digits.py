"""How many digits are right as the offset, the unit or the length grows: the data for a finding's plot."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..case import Case
from .observation import Observation

_MOST_DIGITS = 16.0
#: For each trigger: the axis, the families that sweep it, and where a case lies on it.
_SWEEPS: dict[str, tuple[str, tuple[str, ...], Callable[[Case], float]]] = {
    "offset": ("offset", ("offsets",), lambda case: float(np.abs(case.y_pred).max())),
    "scale": ("scale", ("units",), lambda case: float(np.median(np.abs(case.y_pred)))),
    "size": ("rows", ("few-rows", "lengths", "many-rows"), lambda case: case.rows),
}


def _digits(share: float) -> float:
    return round(min(max(-math.log10(share), 0.0), _MOST_DIGITS), 1) if share else _MOST_DIGITS


def curve(trigger: str, observations: Sequence[Observation]) -> dict[str, Any] | None:
    """The worst case in each decade, with the digits that its allowance demands."""
    if trigger not in _SWEEPS:
        return None
    axis, families, place = _SWEEPS[trigger]
    worst: dict[int, Observation] = {}
    for seen in observations:
        judged = seen.status in ("passed", "failed") and isinstance(seen.expectation.value, float)
        if judged and seen.family.id in families and not seen.variation and seen.expectation.size:
            decade = round(math.log10(place(seen.case)))
            worst[decade] = max(seen, worst.get(decade, seen), key=lambda o: o.severity)
    if len(worst) < 3 or not any(seen.failed for seen in worst.values()):
        return None
    points = [
        [10.0**decade, _digits(seen.severity), _digits(seen.expectation.allowed / seen.expectation.size)]
        for decade, seen in sorted(worst.items())
    ]
    return {"axis": axis, "points": points}
