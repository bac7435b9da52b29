"""The mistakes that may be made in a metric, which include computing another one under its name."""

from functools import cache

from ..core.bounded import Bounded
from ..core.case import Settings
from ..core.data import Data
from ..core.metric import Formula, Metric, Mistake, Task
from . import METRICS


@cache
def _under_its_name(other: Metric) -> Mistake:
    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        return other.textbook(d, {**other.defaults, **s})

    return Mistake(
        f"is-{other.name}", f"It computes another metric: {other.name}.", f"That is {other.formula}.", formula
    )


def mistakes_in(metric: Metric, task: Task) -> list[Mistake]:
    """Its own first, then every other metric that takes the same input, then those of its whole family."""
    alike = [other for other in METRICS.values() if other.family is metric.family and other is not metric]
    others = [other for other in alike if any(own.domain.name == task.domain.name for own in other.tasks)]
    return [*metric.mistakes, *map(_under_its_name, others), *metric.family.mistakes]
