"""One case, what the target did with it, and what that amounts to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..case import Case, Outcome
from ..catalogue.expectation import VISIBLE, Expectation
from ..inputs.family import Family, Tier

Status = Literal["passed", "failed", "inconclusive", "refused", "undefined", "skipped"]

#: An error this small, or this close to the allowance, is lost digits and not another formula.
_SLIGHT_ERROR = 1e-9
_SLIGHT_MULTIPLE = 16


@dataclass(frozen=True, eq=False)
class Observation:
    family: Family
    #: The case as it was drawn, and as it was sent with the options that the target always gets.
    drawn: Case
    case: Case
    tier: Tier
    outcome: Outcome
    expectation: Expectation

    @cached_property
    def status(self) -> Status:
        status = self._status()
        return "skipped" if status == "failed" and self.outcome.blocked else status

    def _status(self) -> Status:
        outcome, expectation = self.outcome, self.expectation
        if outcome.kind == "unsupported":
            return "skipped"
        if outcome.fatal:
            return "failed"
        if self.tier is Tier.INVALID:
            return "failed" if outcome.finite else "passed"
        if expectation.value is None:
            return "undefined"
        if outcome.kind == "refusal":
            # Where the textbook formula may lose every digit, it may divide by zero too.
            return "failed" if self.tier is Tier.ORDINARY and expectation.conclusive else "refused"
        if self.tier is Tier.EXTREME:
            return "passed" if expectation.relative_error(outcome.value) <= VISIBLE else "failed"
        # Only cancellation and narrow types can make an allowance too wide to mean anything.
        if not self.family.cancels and self.family.trigger != "dtype" and expectation.is_rounding_of(outcome.value):
            return "passed"
        if not expectation.admits(outcome.value):
            return "failed"
        return "passed" if expectation.conclusive else "inconclusive"

    @property
    def failed(self) -> bool:
        return self.status == "failed"

    @property
    def severity(self) -> float:
        return self.expectation.relative_error(self.outcome.value)

    @cached_property
    def kind(self) -> str:
        """The verdict that a failure here calls for."""
        if self.outcome.value is None:
            return "error" if self.tier is Tier.ORDINARY else "fragile"
        if self.tier > Tier.EDGE or (self.tier is Tier.EDGE and not self.outcome.finite):
            return "fragile"
        return "unstable" if self.family.cancels or self._slight() else "wrong"

    def _slight(self) -> bool:
        expectation = self.expectation
        widened = Expectation(expectation.value, expectation.allowed * _SLIGHT_MULTIPLE, expectation.size)
        return self.severity < VISIBLE and widened.admits(self.outcome.value, _SLIGHT_ERROR)

    @property
    def variation(self) -> str:
        """The options that set this case apart, as in "average=macro"."""
        options = self.drawn.options.items()
        return ", ".join(f"{k}={v}" if isinstance(v, str | bool | None) else k for k, v in options)

    @property
    def check(self) -> str:
        return f"{self.family.id}({self.variation})" if self.variation else self.family.id
