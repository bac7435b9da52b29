"""One case, what the target did with it, and what that amounts to."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metricref import InvalidInputError

from ..core.case import Case
from ..core.encoding import flattened
from ..core.expectation import CLEAR_ERROR, VISIBLE, Expectation, modelled, reference_has
from ..core.outcome import Outcome, Reply, is_finite
from ..core.scenarios import AS_DRAWN, Layout, Scenario, Tier, Trigger
from ..report import Verdict
from ..targets import Subject
from .profile import Profile

#: An error this small, or this close to the allowance, is lost digits and not another formula.
_SLIGHT_ERROR = 1e-9
_SLIGHT_MULTIPLE = 16
#: Where the formula in extended precision gives the value, it must keep three digits more than an error must show in.
_SHARP_ENOUGH = VISIBLE / 1000


class Status(Enum):
    PASSED = auto()
    FAILED = auto()
    #: The allowance is too wide to prove anything.
    INCONCLUSIVE = auto()
    #: It raised, as it may on this input.
    REFUSED = auto()
    UNDEFINED = auto()
    SKIPPED = auto()


class Answer(NamedTuple):
    scenario: Scenario
    case: Case
    outcome: Outcome

    @property
    def variation(self) -> str:
        """The options that set its case apart, as in "average=macro"."""
        return ", ".join(f"{k}={v}" if isinstance(v, str | bool | None) else k for k, v in self.case.options.items())

    @property
    def check(self) -> str:
        return f"{self.scenario.id}({self.variation})" if self.case.options else self.scenario.id


@dataclass(frozen=True, eq=False)
class Observation:
    scenario: Scenario
    #: The case as it was drawn, and with the options that the target always gets.
    drawn: Case
    case: Case
    tier: Tier
    outcome: Outcome
    expectation: Expectation
    layout: Layout = AS_DRAWN
    #: The subject's docstring, its parameters or its conventions say how it treats such input.
    is_its_own_choice: bool = False

    @property
    def sent(self) -> Case:
        return self.layout.convert(self.case) or self.case

    @cached_property
    def status(self) -> Status:
        status = self._status()
        return Status.SKIPPED if status is Status.FAILED and self.outcome.blocked else status

    def _status(self) -> Status:
        outcome, expectation = self.outcome, self.expectation
        if outcome.kind is Reply.UNSUPPORTED:
            return Status.SKIPPED
        if outcome.fatal:
            return Status.FAILED
        if self.tier is Tier.INVALID:
            return Status.FAILED if outcome.finite else Status.PASSED
        if expectation.value is None:
            return Status.UNDEFINED
        if outcome.kind is Reply.REFUSAL:
            return Status.FAILED if self.needs_a_value and not outcome.is_excused else Status.REFUSED
        if self.tier is Tier.EXTREME:
            return Status.PASSED if self.severity <= VISIBLE else Status.FAILED
        # Only cancellation and narrow types can make an allowance too wide to mean anything.
        if (
            not self.scenario.cancels
            and self.trigger is not Trigger.DTYPE
            and expectation.is_rounding_of(outcome.value)
        ):
            return Status.PASSED
        if not expectation.admits(outcome.value):
            return Status.FAILED
        return Status.PASSED if expectation.conclusive else Status.INCONCLUSIVE

    @property
    def needs_a_value(self) -> bool:
        """Where the textbook formula may lose every digit, it may divide by zero too."""
        return self.tier is Tier.ORDINARY and self.expectation.value is not None and self.expectation.conclusive

    @property
    def failed(self) -> bool:
        return self.status is Status.FAILED

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def decided(self) -> bool:
        return self.failed or self.passed

    @property
    def trigger(self) -> Trigger:
        return self.scenario.trigger

    @property
    def severity(self) -> float:
        return self.expectation.relative_error(self.outcome.value)

    @property
    def visibility(self) -> float:
        """How plainly a reader sees the error. A NaN is less convincing than a wrong number."""
        return min(self.severity, CLEAR_ERROR) if self.outcome.finite else CLEAR_ERROR / 2

    @cached_property
    def kind(self) -> Verdict:
        """The verdict that a failure here calls for."""
        if self.outcome.value is None and self.tier is Tier.ORDINARY:
            return Verdict.ERROR
        if self.tier > Tier.EDGE or (self.tier is Tier.EDGE and not self.outcome.finite):
            misleads = self.outcome.finite or is_finite(self.expectation.value)
            is_realistic = self.scenario.is_realistic(self.drawn) and not self.is_its_own_choice
            return Verdict.FRAGILE if misleads and is_realistic else Verdict.LIMIT
        return Verdict.UNSTABLE if self.scenario.cancels or self._slight() else Verdict.WRONG

    def _slight(self) -> bool:
        expectation, truth = self.expectation, flattened(self.case.truth)
        if expectation.value == 0 and truth.dtype.kind == "f" and isinstance(self.outcome.value, float):
            # No error is small beside 0, so it is set against the targets.
            return abs(self.outcome.value) < _SLIGHT_ERROR * float(np.abs(truth).max())
        widened = Expectation(expectation.value, expectation.allowed * _SLIGHT_MULTIPLE, expectation.size)
        return self.severity < VISIBLE and widened.admits(self.outcome.value, _SLIGHT_ERROR)

    @cached_property
    def variation(self) -> str:
        return Answer(self.scenario, self.drawn, self.outcome).variation

    @property
    def check(self) -> str:
        return Answer(self.scenario, self.drawn, self.outcome).check


def observed(profile: Profile, answer: Answer) -> Observation:
    scenario, drawn, outcome = answer
    case, tier, expectation = profile.prepare(drawn), profile.tier_of(scenario, drawn), Expectation(None)
    if tier is not Tier.INVALID and outcome.kind is not Reply.UNSUPPORTED:
        try:
            expectation = profile.expect(case)
        except InvalidInputError:
            outcome = Outcome.not_run("outside the metric's domain under these options")
    if tier is Tier.EXTREME and not outcome.fatal and not _within_reach(profile, case, expectation):
        outcome = Outcome.not_run("beyond the working precision")
    seen = Observation(
        scenario, drawn, case, tier, outcome, expectation, profile.layout, _documents(profile.subject, scenario)
    )
    if seen.failed and tier < Tier.UNUSUAL and _textbook_is_silent(profile, case):
        return replace(seen, tier=Tier.UNUSUAL)
    if seen.failed and scenario.trigger is Trigger.DTYPE and _textbook_is_silent(profile, case):
        return replace(seen, is_its_own_choice=True)  # An epsilon may follow the dtype.
    return seen


def _documents(subject: Subject, scenario: Scenario) -> bool:
    if not scenario.documented_by:
        return False
    words = " ".join([subject.name, *subject.signature, subject.doc]).replace("_", " ")
    return bool(re.search(scenario.documented_by, words, re.IGNORECASE))


def _textbook_is_silent(profile: Profile, case: Case) -> bool:
    """Only a convention gives this case a value."""
    fallbacks = {name for convention, choice in profile.picks if convention.probes for name in choice.names}
    return bool(fallbacks) and profile.expect(case, profile.without(fallbacks)).value is None


def _within_reach(profile: Profile, case: Case, expectation: Expectation) -> bool:
    """An extreme case is fair only if its floats and its answer fit the precision in use."""
    floats = [array for array in map(flattened, (case.truth, case.prediction)) if array.dtype.kind == "f"]
    with np.errstate(all="ignore"):
        if profile.precision != "float64" and any((a.astype(profile.precision) != a).any() for a in floats):
            return False
    if expectation.value is None:
        return True
    limits = min((np.finfo(kind) for kind in (profile.precision, *(a.dtype for a in floats))), key=lambda f: f.bits)
    sizes = np.abs(expectation.size)
    if not (np.all(sizes > float(limits.tiny)) and np.all(sizes < float(limits.max))):
        return False
    metric = profile.metric
    if reference_has(metric, {**metric.defaults, **profile.settings, **case.options}):
        return True
    own = modelled(metric, metric.textbook, case, profile.settings, roundoff=0.0)
    return bool(np.all(own.allowed < _SHARP_ENOUGH * own.size))
