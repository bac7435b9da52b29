"""Cases with two unusual features at once: a scenario's own, and one of its family's twists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..core.advice import Twist
from ..core.case import Case
from ..core.scenarios import Random, Scenario, Tier, Trigger
from .observation import Answer
from .profile import Profile

#: The triggers that come of the values, and so can meet any form.
_CROSSED = (Trigger.TIES, Trigger.SIGN, Trigger.ZERO, Trigger.SIZE, Trigger.WEIGHTS, Trigger.DEGENERATE)
#: Past what float16 can count to twice over. Longer cases only take longer.
_LONGEST = 150_000


class Crossing(NamedTuple):
    scenario: Scenario
    case: Case
    #: The two features, each of which may already fail alone.
    base: Scenario
    twist: Twist


def crossings(profile: Profile, answers: Sequence[Answer]) -> Iterator[Crossing]:
    """One case for each pair, from those that the subject has already been given."""
    for base, case in _one_of_each(answers).items():
        tier = profile.metric.tiers.get(base.id, base.tier)
        for twist in profile.metric.family.twists if tier is not None and tier < Tier.INVALID else ():
            twisted = twist.change(case) if twist.trigger is not base.trigger else None
            if twisted and tier is not None and profile.subject.accepts(twisted) and profile.domain.admits(twisted):
                yield Crossing(_crossed(base, tier, twist), twisted, base, twist)


def _one_of_each(answers: Sequence[Answer]) -> dict[Scenario, Case]:
    """The first case of each scenario, and the longest of the first one that grows."""
    usable = [
        one for one in answers if one.scenario.trigger in _CROSSED and one.outcome.finite and not one.case.options
    ]
    firsts = {scenario: case for scenario, case, _ in reversed(usable) if not scenario.grows and not scenario.is_given}
    growing = [one for one in usable if one.scenario.grows and one.case.rows <= _LONGEST]
    longest = {scenario: case for scenario, case, _ in growing if scenario is growing[0].scenario}
    return dict(reversed(firsts.items())) | longest


@cache
def _crossed(base: Scenario, tier: Tier, twist: Twist) -> Scenario:
    def make(random: Random) -> Iterator[Case]:
        return filter(None, (twist.change(case) for case in base.make(random) if case.rows <= _LONGEST))

    tier = max(tier, Tier.EXTREME if base.grows and twist.strains_long_input else twist.tier)
    words = f"{base.when}, {twist.words}"
    return replace(base, id=f"{base.id}+{twist.name}", trigger=twist.trigger, when=words, make=make, tier=tier)
