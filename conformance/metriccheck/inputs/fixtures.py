"""The frozen fixtures, as families."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import metricfixtures

from ..case import Case
from .family import Family, Tier


@cache
def fixture_families(metric: str, task: str) -> list[Family]:
    groups: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for fixture in metricfixtures.cases(metric):
        if fixture["task"] == task:
            groups[fixture["trigger"], fixture["tier"]].append(Case.from_json(fixture))
    return [_family(trigger, Tier[tier.upper()], cases) for (trigger, tier), cases in groups.items()]


def _family(trigger: str, tier: Tier, cases: Iterable[Case]) -> Family:
    identifier = f"fixture-{tier.name.lower()}-{trigger}"
    return Family(
        identifier, trigger, "on a fixture", lambda random: cases, tier, cancels=trigger == "offset", is_fixture=True
    )
