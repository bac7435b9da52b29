"""The mistake of computing one metric under another's name."""

from __future__ import annotations

from functools import cache

from ..case import Settings
from . import METRICS
from .bounded import Bounded
from .data import Data
from .record import Formula, Metric, Mistake, Task


@cache
def _under_its_name(other: Metric) -> Mistake:
    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        return other.textbook(d, {**other.defaults, **s})

    return Mistake(
        f"is-{other.name}", f"It computes another metric: {other.name}.", f"That is {other.formula}.", formula
    )


def impostors(metric: Metric, task: Task) -> list[Mistake]:
    """Every other metric that takes the same sort of input."""
    sort = task.domain.name, task.domain.scored
    others = [m for m in METRICS.values() if any((t.domain.name, t.domain.scored) == sort for t in m.tasks)]
    return [_under_its_name(other) for other in others if other is not metric]
