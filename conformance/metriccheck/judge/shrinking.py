"""Makes a case small enough to read, while it keeps showing the same thing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from ..core.case import Case
from ..core.expectation import CLEAR_ERROR, VISIBLE, factor
from ..core.scenarios import Domain
from .battery import SLOW_CALL_SECONDS
from .observation import Observation
from .profile import Profile
from .runner import Runner

#: Each round may halve the rows, so this is ample for the longest case. A slow subject gets only a few.
_ROUNDS = 40
_SLOW_ROUNDS = 2
#: Candidates go out a few at a time, because the first that still fails ends the round.
_BATCH = 4
#: A smaller case must keep this share of the error, or it would convince less.
KEPT_SHARE = 1 / 4


class _Shown(Protocol):
    @property
    def drawn(self) -> Case: ...


def minimised[Example: _Shown](
    example: Example,
    domain: Domain,
    observe: Callable[[Sequence[Case]], Sequence[Example]],
    shows_it: Callable[[Example], bool],
    slow: bool,
) -> Example:
    for simplify in domain.family.schema.simplifications:
        for _ in range(_SLOW_ROUNDS if slow else _ROUNDS):
            cases = [case for case in simplify(example.drawn) if domain.admits(case)]
            tried = (one for start in range(0, len(cases), _BATCH) for one in observe(cases[start : start + _BATCH]))
            if (smaller := next(filter(shows_it, tried), None)) is None:
                break
            example = smaller
    return example


def out_of_range(profile: Profile, seen: Observation) -> bool:
    """A value that the metric cannot have convinces at a glance."""
    value, metric = seen.outcome.value, profile.metric
    if not isinstance(value, float) or not seen.outcome.finite or seen.variation:
        return False
    return not metric.low - VISIBLE <= value / factor(profile.settings) <= metric.high + VISIBLE


def shrink(runner: Runner, profile: Profile, failure: Observation, keeps: Callable[[Observation], bool]) -> Observation:
    if failure.outcome.fatal or failure.expectation.value is None:
        return failure

    def manner(seen: Observation) -> tuple[object, ...]:
        return seen.kind, seen.tier, seen.outcome.kind, seen.outcome.finite

    def same_failure(candidate: Observation) -> bool:
        return (
            candidate.failed
            and manner(candidate) == manner(failure)
            and candidate.severity >= min(failure.severity * KEPT_SHARE, CLEAR_ERROR)
            # A faulty function gives 0 or 1 when it gives up, so those answers would prove little.
            and (candidate.expectation.value not in (0, 1) or failure.expectation.value in (0, 1))
            and (out_of_range(profile, candidate) or not out_of_range(profile, failure))
            and keeps(candidate)
        )

    slow = profile.subject.budget is not None or failure.outcome.seconds > SLOW_CALL_SECONDS
    return minimised(failure, profile.domain, partial(runner.observe, profile, failure.scenario), same_failure, slow)
