"""Groups failures, so that one fault reads as one finding. The plainest failures come first and explain the later."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.case import Case
from ..core.expectation import CLEAR_ERROR, Expectation
from ..core.outcome import Reply
from ..core.scenarios import Tier, Trigger
from ..core.schema import TELLING_ROWS
from ..report import Finding, Verdict
from .diagnosis import LONG, Cause, diagnose
from .evidence import check_id, finding, finding_id, what_happened
from .observation import Observation
from .profile import Profile
from .runner import Runner
from .shrinking import out_of_range, shrink

#: If fewer of the plain cases fail, they fail for some feature that they have by chance.
_RARE = 0.1
#: A fixture this short reads better than any generated case.
_SHORT_FIXTURE_ROWS = 5
#: Two calls with one input may sum in another order, as threads do.
_REPEATABLE = 1e-6
#: A few roundings to float32. A fault that never errs by more moves no reported figure, and is only a limit.
_NEGLIGIBLE = 1e-6


@dataclass
class _Fault:
    finding: Finding
    example: Observation
    cause: Cause | None
    failures: list[Observation] = field(default_factory=list)


def _is_mild(kind: Verdict) -> bool:
    return kind in (Verdict.FRAGILE, Verdict.LIMIT)


class Declared(Exception):
    """The subject's docstring declares the formula that it computes, so it is to be judged under that."""

    def __init__(self, cause: Cause, found: Finding) -> None:
        self.cause, self.finding = cause, found


def findings_in(runner: Runner, profile: Profile, observations: Sequence[Observation]) -> list[Finding]:
    return _Grouping(runner, profile, observations).findings()


class _Grouping:
    def __init__(self, runner: Runner, profile: Profile, observations: Sequence[Observation]) -> None:
        self._runner, self._profile, self._observations = runner, profile, observations
        self._failures = [seen for seen in observations if seen.failed]
        self._faults: list[_Fault] = []
        plain = [seen.failed for seen in observations if seen.scenario.plain and not seen.variation]
        self._plain_fails_rarely = sum(plain) < _RARE * len(plain)

    def findings(self) -> list[Finding]:
        groups: dict[tuple[object, ...], list[Observation]] = defaultdict(list)
        for seen in self._failures:
            # Digits are lost in many scenarios at once, for one reason.
            place = () if seen.kind is Verdict.UNSTABLE else (seen.scenario.id, seen.variation, seen.outcome.kind)
            groups[seen.kind, *place].append(seen)
        for group in sorted(groups.values(), key=lambda group: self._plainness(group[0])):
            self._account_for(group)
        for fault in self._faults:
            if (
                max(failure.severity for failure in fault.failures) < _NEGLIGIBLE
                and fault.finding.trigger is not Trigger.STATE
            ):
                fault.finding.kind = Verdict.LIMIT
        return [fault.finding for fault in self._faults]

    def _plainness(self, seen: Observation) -> tuple[object, ...]:
        rank = len(Trigger) if self._hides_its_trigger(seen) else list(Trigger).index(seen.trigger)
        return (
            seen.kind is Verdict.LIMIT,
            _is_mild(seen.kind),
            seen.kind is Verdict.UNSTABLE,
            bool(seen.variation),
            rank,
        )

    def _hides_its_trigger(self, seen: Observation) -> bool:
        """A given case, or a rare failure on plain input, likely has a trigger that another scenario shows better."""
        return seen.scenario.is_given or (self._plain_fails_rarely and seen.scenario.plain and not seen.variation)

    def _account_for(self, failures: list[Observation]) -> None:
        for fault in self._faults:
            left = self._unexplained(fault, failures)
            self._assign([failure for failure in failures if failure not in left], fault)
            if not (failures := left):
                return
        cause = diagnose(self._runner, self._profile, failures, self._passes_like(failures[0]))
        if cause and cause.mistake.unstable and not cause.predicts_where_digits_are_lost(self._observations):
            cause = None
        known = next((fault for fault in self._faults if _is_more_of(fault, failures[0], cause)), None)
        if known is None:
            self._faults.append(known := self._new_fault(failures, cause))
        self._assign(failures, known)

    def _passes_like(self, failure: Observation) -> list[Observation]:
        alike = [seen for seen in self._observations if seen.trigger is failure.trigger and seen.passed]
        ordinary = [seen for seen in alike if seen.tier is Tier.ORDINARY and seen.case.rows < LONG]
        return [seen for seen in ordinary if seen.variation == failure.variation]

    def _assign(self, failures: Sequence[Observation], fault: _Fault) -> None:
        checks = [check_id(self._profile, failure.check) for failure in failures]
        fault.failures += failures
        fault.finding.checks = list(dict.fromkeys([*fault.finding.checks, *checks]))

    def _unexplained(self, fault: _Fault, failures: list[Observation]) -> list[Observation]:
        first, example = failures[0], fault.example
        if first.outcome.value is None or example.outcome.value is None:
            return [] if _raises_alike(example, first) else failures
        if Tier.INVALID in (first.tier, example.tier):
            return failures
        if fault.cause:
            sharply = _is_mild(first.kind) and first.trigger is not example.trigger
            failures = [failure for failure in failures if not fault.cause.reproduces(failure, sharply)]
        if example.variation not in ("", first.variation):
            return failures
        if example.scenario is first.scenario and example.variation != first.variation:
            return []  # The same cases fail without the option.
        if _is_mild(fault.finding.kind) and not example.scenario.plain:
            return failures
        return self._beyond_plainer_input(fault, first, failures)

    def _beyond_plainer_input(
        self, fault: _Fault, first: Observation, failures: list[Observation]
    ) -> list[Observation]:
        """Where plainer input already fails, most further failures say nothing new."""
        example = fault.example
        is_broad = example.scenario.plain and not self._hides_its_trigger(example)
        spoils_everything = is_broad and fault.finding.kind is not Verdict.UNSTABLE
        if _is_mild(first.kind):
            return self._failing_for_their_form(failures, spoils_everything or example.trigger is first.trigger)
        may_be_anything = example.trigger is Trigger.ORDINARY and fault.cause is None and first.kind is example.kind
        if spoils_everything or may_be_anything or self._hides_its_trigger(first):
            return []
        if example.trigger is Trigger.TIES:
            # Long cases and offsets are made of repeated values.
            return [failure for failure in failures if failure.case.repeats is None and not failure.scenario.cancels]
        return [failure for failure in failures if failure.scenario.cancels or failure.kind is not Verdict.UNSTABLE]

    def _failing_for_their_form(self, failures: list[Observation], covered: bool) -> list[Observation]:
        """Those that plain arrays of the same values do not reproduce. A plain one stays unless covered."""
        plain = self._profile.cases(self._profile.domain.plain)[0]
        twins = {failure: twin for failure in failures if (twin := _in_form_of(plain, failure.drawn))}
        observed = self._runner.observe(self._profile, failures[0].scenario, [*twins.values()]) if twins else []
        controls = dict(zip(twins, observed, strict=True))
        return [one for one in failures if (not _fails_alike(one, controls[one]) if one in controls else not covered)]

    def _new_fault(self, failures: list[Observation], cause: Cause | None) -> _Fault:
        profile, example = self._profile, self._clearest(failures, cause)
        if not self._repeats(example):
            summary = "Gives another value when it is called again with the same input."
            found = finding(profile, example, "repeatability", Verdict.WRONG, Trigger.STATE, summary)
            return _Fault(found, example, None)
        # The first failures, not the example, say how plain the failing input is.
        first = example if example.kind is Verdict.UNSTABLE else failures[0]
        keeps = cause.reproduces if cause else lambda _: True
        example = self._fixture_like(first, cause) or shrink(self._runner, profile, example, keeps)
        kind = first.kind
        if cause and kind in (Verdict.WRONG, Verdict.UNSTABLE):
            kind = Verdict.UNSTABLE if cause.mistake.unstable else Verdict.WRONG
            kind = Verdict.FRAGILE if cause.mistake.is_another_reading else kind
        options = f", with {example.variation}" if example.variation else ""
        summary = f"{what_happened(example, kind is Verdict.UNSTABLE)} {example.scenario.when}{options}."
        identifier = cause.mistake.id if cause else finding_id(first.check, first)
        found = finding(profile, example, identifier, kind, first.trigger, summary)
        if example.outcome.kind is Reply.CRASH and self._survives_alone(example):
            found.summary, found.snippet = f"{summary} This case alone does not crash it, so earlier calls count.", ""
        if cause:
            found.cause, found.fix = cause.text, cause.fix
            if kind is Verdict.WRONG and cause.is_declared:
                raise Declared(cause, found)
        return _Fault(found, replace(example, scenario=first.scenario), cause)

    def _clearest(self, failures: Sequence[Observation], cause: Cause | None) -> Observation:
        def readability(seen: Observation) -> tuple[object, ...]:
            rows, is_fallback = seen.case.rows, seen.expectation.value in (0, 1)
            return not out_of_range(self._profile, seen), -seen.visibility, is_fallback, rows < TELLING_ROWS, rows

        first, preferred = failures[0], []
        if cause:
            preferred = [one for one in failures if one.tier is Tier.INVALID and cause.reproduces(one, sharply=True)]
        elif first.kind is Verdict.WRONG and not first.variation:
            alike = [one for one in self._failures if (one.kind, one.trigger) == (first.kind, first.trigger)]
            preferred = [one for one in alike if out_of_range(self._profile, one)]
        return min(preferred or failures, key=readability)

    def _fixture_like(self, failure: Observation, cause: Cause | None) -> Observation | None:
        for one in self._failures if cause else ():
            is_short_fixture = one.scenario.is_given and one.case.rows <= _SHORT_FIXTURE_ROWS
            is_alike = (one.trigger, one.kind) == (failure.trigger, failure.kind)
            if cause and is_short_fixture and is_alike and cause.reproduces(one, not cause.mistake.unstable):
                return replace(one, scenario=failure.scenario)
        return None

    def _survives_alone(self, seen: Observation) -> bool:
        """After a crash, the worker is a new one."""
        return self._runner.run(self._profile, [seen.drawn])[0].kind in (Reply.VALUE, Reply.REFUSAL)

    def _repeats(self, seen: Observation) -> bool:
        if seen.outcome.value is None or not seen.outcome.finite:
            return True
        (again,) = self._runner.run(self._profile, [seen.drawn])
        return not again.finite or Expectation.around(seen.outcome.value, seen.expectation.allowed).admits(
            again.value, _REPEATABLE
        )


def _raises_alike(example: Observation, other: Observation) -> bool:
    is_alike = (other.outcome.kind, other.kind) == (example.outcome.kind, example.kind)
    same_message = _gist(other.outcome.message) == _gist(example.outcome.message)
    return is_alike and (same_message or other.trigger is example.trigger or example.scenario.plain)


def _gist(message: str) -> str:
    return re.sub(r"[\W\d]", "", message)


def _fails_alike(failure: Observation, control: Observation) -> bool:
    value = control.outcome.value
    if not control.failed or value is None or not control.outcome.finite:
        return control.failed
    return Expectation.around(value, failure.expectation.allowed).admits(failure.outcome.value, CLEAR_ERROR)


def _is_more_of(fault: _Fault, failure: Observation, cause: Cause | None) -> bool:
    """It has the same cause, or else the same trigger."""
    example, is_mild_failure = fault.example, _is_mild(failure.kind)
    if cause and (fault.cause or (is_mild_failure and not failure.scenario.is_given)):
        return fault.cause is not None and fault.cause.mistake.id == cause.mistake.id
    if example.trigger is not failure.trigger:
        return False
    if failure.scenario.is_given:
        return example.kind is failure.kind or is_mild_failure
    if example.kind is not failure.kind:
        return False
    if example.scenario is failure.scenario and example.drawn.options.keys() == failure.drawn.options.keys():
        return is_mild_failure and bool(failure.variation)
    return not is_mild_failure and example.variation in ("", failure.variation)


def _in_form_of(plain: Case, case: Case) -> Case | None:
    """The same values in the dtypes and shapes of the plain case, or None if that is the form that they have."""
    arrays, recast = case.arrays(), {}
    for name, array in arrays.items():
        if array.dtype.kind in "biuf":
            array = array.astype(plain.arrays().get(name, np.empty(0)).dtype)
        recast[name] = array[:, 0] if array.shape[1:] == (1,) else array
    same = all((recast[name].dtype, recast[name].shape) == (array.dtype, array.shape) for name, array in arrays.items())
    return None if same and not case.containers else case.but(containers={}, **recast)
