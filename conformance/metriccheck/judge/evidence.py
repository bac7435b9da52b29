"""What a check gives back. A check is a function `run(runner, profile) -> Evidence`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.outcome import Reply
from ..core.scenarios import Tier, Trigger
from ..report import NO_NUMBER, Finding, LawStatus, Result, Verdict
from .observation import Observation
from .profile import Profile
from .snippets import call_and_snippet

_FAILURES = {Reply.REFUSAL: "Raises", Reply.CRASH: "Crashes", Reply.TIMEOUT: "Hangs"}


@dataclass
class Evidence:
    observations: list[Observation] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    laws: dict[str, LawStatus] = field(default_factory=dict)
    conventions: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    recovered: dict[str, str] = field(default_factory=dict)

    def __add__(self, other: Evidence) -> Evidence:
        return Evidence(
            self.observations + other.observations,
            self.findings + other.findings,
            self.laws | other.laws,
            self.conventions | other.conventions,
            self.left_out + other.left_out,
            self.recovered | other.recovered,
        )

    def record_in(self, result: Result) -> None:
        for finding in self.findings:
            result.add(finding)
        result.laws |= self.laws
        result.conventions |= self.conventions
        result.left_out += self.left_out
        result.recovered = self.recovered | result.recovered


def finding(
    profile: Profile, seen: Observation, identifier: str, kind: Verdict, trigger: Trigger, summary: str
) -> Finding:
    sent, outcome, expectation = seen.sent, seen.outcome, seen.expectation
    call, snippet = call_and_snippet(profile.subject, sent)
    has_allowance = expectation.value is not None and seen.tier < Tier.EXTREME and outcome.value is not None
    return Finding(
        id=f"{profile.metric.name}/{identifier}",
        kind=kind,
        trigger=trigger,
        summary=summary,
        case=sent.to_json(),
        expected=NO_NUMBER if seen.tier is Tier.INVALID else expectation.value,
        got=outcome.answer,
        allowed=float(np.max(expectation.allowed)) if has_allowance else None,
        call=call,
        snippet=snippet,
        task=profile.domain.name,
    )


def check_id(profile: Profile, check: str) -> str:
    return f"{profile.domain.name}/{check}"


def finding_id(check: str, seen: Observation) -> str:
    """For a failure with no known cause."""
    return check if seen.outcome.value is not None else f"{check}-fails"


def what_happened(seen: Observation, lost_digits: bool) -> str:
    """It opens a summary."""
    if seen.outcome.value is None:
        return _FAILURES[seen.outcome.kind]
    if seen.tier is Tier.INVALID:
        return "Returns a plausible number"
    if lost_digits:
        return "Loses digits"
    return "Wrong value" if seen.outcome.finite else "No finite value"
