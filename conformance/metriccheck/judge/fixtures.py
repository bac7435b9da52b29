"""The frozen fixtures, as scenarios."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import metricfixtures

from ..core.case import Case
from ..core.scenarios import Scenario, Tier, Trigger


@cache
def fixture_scenarios(metric: str, task: str) -> list[Scenario]:
    groups: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for fixture in metricfixtures.cases(metric):
        if fixture["task"] == task:
            groups[fixture["trigger"], fixture["tier"]].append(Case.from_json(fixture))
    return [_scenario(Trigger(trigger), Tier[tier.upper()], cases) for (trigger, tier), cases in groups.items()]


def _scenario(trigger: Trigger, tier: Tier, cases: Iterable[Case]) -> Scenario:
    identifier = f"fixture-{tier.name.lower()}-{trigger}"
    return Scenario(
        identifier,
        trigger,
        "on a fixture",
        lambda random: cases,
        tier,
        cancels=trigger is Trigger.OFFSET,
        is_given=True,
    )
