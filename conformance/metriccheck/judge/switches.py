"""Holds a subject to what its switches evidently mean, such as squared=False or reduction="sum"."""

from dataclasses import replace

from ..core.advice import Switch
from ..core.bounded import Bounded
from ..core.case import Settings
from ..core.data import Data
from ..core.expectation import modelled
from ..core.scenarios import Tier, Trigger
from ..report import Verdict
from .evidence import Evidence, check_id, finding
from .profile import Profile
from .runner import Runner

#: A switch acts on every input alike, so a few plain cases show it.
_CASES = 4


def run(runner: Runner, profile: Profile) -> Evidence:
    subject, evidence = profile.subject, Evidence()
    for switch in profile.metric.family.switches:
        keyword = subject.options.get(switch.option, "")
        if profile.metric.name in switch.metrics and subject.signature.get(keyword) == repr(switch.default):
            evidence += _try(runner, profile, switch, keyword)
    return evidence


def _try(runner: Runner, profile: Profile, switch: Switch, keyword: str) -> Evidence:
    metric, setting = profile.metric, f"{keyword}={switch.other!r}"
    before = [seen for seen in runner.on_plain(profile) if seen.passed][:_CASES]
    switched = [seen.drawn.with_options({switch.option: switch.other}) for seen in before]

    def formula(d: Data, s: Settings) -> Bounded:
        return switch.effect(metric.textbook(d, s), d)

    after = [
        replace(
            seen, tier=Tier.EDGE, expectation=modelled(metric, formula, seen.case, profile.settings, profile.roundoff)
        )
        for seen in runner.observe(profile, profile.domain.plain, switched)
    ]
    if not (failures := [seen for seen in after if seen.failed]):
        return Evidence(after)
    has_no_effect = all(old.outcome.value == new.outcome.value for old, new in zip(before, after, strict=True))
    if has_no_effect and keyword not in profile.subject.unused:
        # It may act over batches or columns, of which a vector has one.
        return Evidence(left_out=[f"{setting}, which changes nothing on vectors"])
    example = min(failures, key=lambda seen: seen.case.rows)
    summary = f"Wrong value with {setting}, which should give {switch.meaning}."
    found = finding(profile, example, f"parameter-{switch.option}", Verdict.WRONG, Trigger.ORDINARY, summary)
    found.checks = [check_id(profile, example.check)]
    if has_no_effect:
        found.cause, found.fix = f"It never reads {keyword}.", f"With {setting}, return {switch.meaning}."
    return Evidence(after, [found])
