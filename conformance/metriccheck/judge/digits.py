"""How many digits are right as the offset, the unit or the length grows: the data for a finding's plot."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.case import Case
from ..core.encoding import flattened
from ..core.scenarios import Trigger
from .observation import Observation

_MOST_DIGITS = 16.0
#: For each trigger: the axis, the scenarios that sweep it, and where a case lies on it.
_SWEEPS: dict[Trigger, tuple[str, tuple[str, ...], Callable[[Case], float]]] = {
    Trigger.OFFSET: ("offset", ("offsets",), lambda case: float(np.abs(flattened(case.prediction)).max())),
    Trigger.SCALE: ("scale", ("units",), lambda case: float(np.median(np.abs(flattened(case.prediction))))),
    Trigger.SIZE: ("rows", ("few-rows", "lengths", "many-rows"), lambda case: case.rows),
}


def _digits(share: float) -> float:
    return round(min(max(-math.log10(share), 0.0), _MOST_DIGITS), 1) if share else _MOST_DIGITS


def curve(trigger: Trigger, observations: Sequence[Observation]) -> dict[str, Any] | None:
    """The worst case in each decade, with the digits that its allowance demands."""
    if trigger not in _SWEEPS:
        return None
    axis, scenarios, place = _SWEEPS[trigger]
    worst: dict[int, Observation] = {}
    for seen in observations:
        judged = seen.decided and isinstance(seen.expectation.value, float)
        if judged and seen.scenario.id in scenarios and not seen.variation and seen.expectation.size:
            decade = round(math.log10(place(seen.case) or 1))
            worst[decade] = max(seen, worst.get(decade, seen), key=lambda o: o.severity)
    if len(worst) < 3 or not any(seen.failed for seen in worst.values()):
        return None
    points = [
        [10.0**decade, _digits(seen.severity), _digits(seen.expectation.allowed / seen.expectation.size)]
        for decade, seen in sorted(worst.items())
    ]
    return {"axis": axis, "points": points}
