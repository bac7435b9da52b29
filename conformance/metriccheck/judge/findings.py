"""Groups failures by cause, so that one mistake reads as one finding."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..case import Case
from ..catalogue.expectation import Expectation
from ..inputs.family import TRIGGERS, Tier
from ..report import NO_NUMBER, Finding
from . import own_data
from .diagnosis import Cause, diagnose
from .examiner import Examiner
from .observation import Observation
from .shrinking import out_of_range, shrink
from .snippets import call_and_snippet


def finding(examiner: Examiner, seen: Observation, identifier: str, kind: str, trigger: str, summary: str) -> Finding:
    call, snippet = call_and_snippet(examiner.subject, examiner.encode(seen.case) or seen.case)
    outcome, expectation = seen.outcome, seen.expectation
    judged = expectation.value is not None and seen.tier < Tier.EXTREME and outcome.value is not None
    return Finding(
        id=f"{examiner.metric.name}/{identifier}",
        kind=kind,
        trigger=trigger,
        summary=summary,
        case=seen.case.to_json(),
        expected=NO_NUMBER if seen.tier is Tier.INVALID else expectation.value,
        got=outcome.message if outcome.value is None else outcome.value,
        allowed=float(np.max(expectation.allowed)) if judged else None,
        call=call,
        snippet=snippet,
        task=examiner.task.domain.name,
    )


@dataclass
class _Entry:
    finding: Finding
    example: Observation
    cause: Cause | None


class Findings:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self._entries: list[_Entry] = []
        self._plain_is_sound = True
        self._fixtures: list[Observation] = []
        self._impossible: list[Observation] = []
        self._passes: dict[tuple[str, str], list[Observation]] = defaultdict(list)

    def of(self, observations: Sequence[Observation]) -> list[Finding]:
        groups: dict[tuple[object, ...], list[Observation]] = defaultdict(list)
        for seen in observations:
            if seen.failed:
                key = () if seen.kind == "unstable" else (seen.family.id, seen.variation, seen.outcome.kind)
                groups[seen.kind, *key].append(seen)
            elif seen.status == "passed" and seen.tier is Tier.ORDINARY and seen.case.rows < 5000:
                self._passes[seen.family.trigger, seen.variation].append(seen)

        self._fixtures = [o for o in observations if o.failed and o.family.is_fixture and o.case.rows <= 5]
        self._impossible = [
            o for o in observations if o.failed and o.kind == "wrong" and out_of_range(self._examiner, o)
        ]
        plain = [seen.failed for seen in observations if seen.family.plain and not seen.variation]
        self._plain_is_sound = sum(plain) < len(plain) / 10

        def plainest_first(group: list[Observation]) -> tuple[object, ...]:
            first = group[0]
            rank = len(TRIGGERS) if self._is_stray(first) else TRIGGERS.index(first.family.trigger)
            return first.kind == "fragile", first.kind == "unstable", bool(first.variation), rank

        for group in sorted(groups.values(), key=plainest_first):
            self._account_for(group)
        return [entry.finding for entry in self._entries]

    def _is_stray(self, seen: Observation) -> bool:
        """A fixture, or a rare failure on plain input, likely has a trigger that another family shows better."""
        rare = self._plain_is_sound and seen.family.plain and not seen.variation
        return rare or seen.family.is_fixture or seen.family.id == own_data.FAMILY_ID

    def _account_for(self, failures: list[Observation]) -> None:
        for entry in self._entries:
            left = self._unexplained(entry, failures)
            if len(left) < len(failures):
                self._note(entry, [failure for failure in failures if failure not in left])
            if not (failures := left):
                return
        first = failures[0]
        cause = diagnose(self._examiner, failures, passes=self._passes[first.family.trigger, first.variation])
        for entry in self._entries:
            if self._repeats(entry, failures[0], cause):
                self._note(entry, failures)
                return
        self._entries.append(self._new_entry(failures, cause))
        self._note(self._entries[-1], failures)

    def _note(self, entry: _Entry, failures: Sequence[Observation]) -> None:
        task = self._examiner.task.domain.name
        entry.finding.checks = list(dict.fromkeys([*entry.finding.checks, *(f"{task}/{f.check}" for f in failures)]))

    def _unexplained(self, entry: _Entry, failures: list[Observation]) -> list[Observation]:
        first, example = failures[0], entry.example
        if first.outcome.value is None or example.outcome.value is None:
            alike = (first.outcome.kind, first.kind) == (example.outcome.kind, example.kind)
            return (
                [] if alike and (first.kind == "error" or first.family.trigger == example.family.trigger) else failures
            )
        if first.tier is Tier.INVALID or example.tier is Tier.INVALID:
            return failures
        if entry.cause:
            sharply = first.kind == "fragile" and first.family.trigger != example.family.trigger
            failures = [f for f in failures if not entry.cause.reproduces(self._examiner, f, sharply)]
        if example.variation not in ("", first.variation):
            return failures
        if example.family is first.family and example.variation != first.variation:
            return []
        if entry.finding.kind == "fragile" and not example.family.plain:
            return failures
        # Where plain input already fails, or the same trigger does, more failures say nothing new.
        covers = example.family.plain and entry.finding.kind != "unstable" and not self._is_stray(example)
        if first.kind == "fragile":
            return self._failing_for_their_form(failures, covers or example.family.trigger == first.family.trigger)
        unexplained = example.family.trigger == "ordinary" and entry.cause is None and first.kind == example.kind
        if covers or unexplained or self._is_stray(first):
            return []
        # Long cases and offsets are made of repeated values.
        if example.family.trigger == "ties":
            return [f for f in failures if f.case.repeats is None and not f.family.cancels]
        return [failure for failure in failures if failure.family.cancels or failure.kind != "unstable"]

    def _failing_for_their_form(self, failures: list[Observation], covered: bool) -> list[Observation]:
        """Those that plain arrays of the same values do not reproduce."""
        model = self._examiner.outcomes(self._examiner.task.domain.families[0])[0][0]
        twins = {failure: twin for failure in failures if (twin := _plain_twin(failure.drawn, model))}
        controls = (
            dict(zip(twins, self._examiner.observe(failures[0].family, list(twins.values())), strict=True))
            if twins
            else {}
        )

        def differs(failure: Observation, control: Observation) -> bool:
            value = control.outcome.value
            if value is None or not control.outcome.finite:
                return not control.failed
            as_plain = Expectation(value, failure.expectation.allowed, np.abs(value))
            return not control.failed or not as_plain.admits(failure.outcome.value, 0.01)

        return [f for f in failures if (differs(f, controls[f]) if f in controls else not covered)]

    def _repeats(self, entry: _Entry, failure: Observation, cause: Cause | None) -> bool:
        if cause and (entry.cause or failure.kind == "fragile"):
            return entry.cause is not None and entry.cause.mistake.id == cause.mistake.id
        example = entry.example
        same_trigger = (example.family.trigger, example.kind) == (failure.family.trigger, failure.kind)
        if failure.family.is_fixture:
            return same_trigger or (failure.kind == "fragile" and example.family.trigger == failure.family.trigger)
        if example.family is failure.family and example.drawn.options.keys() == failure.drawn.options.keys():
            return same_trigger and failure.kind == "fragile" and bool(failure.variation)
        return same_trigger and failure.kind != "fragile" and example.variation in ("", failure.variation)

    def _new_entry(self, failures: list[Observation], cause: Cause | None) -> _Entry:
        examiner = self._examiner
        shown = [f for f in failures if cause and f.tier is Tier.INVALID and cause.reproduces(examiner, f, True)]
        if cause is None and failures[0].kind == "wrong" and not failures[0].variation:
            shown = [f for f in self._impossible if f.family.trigger == failures[0].family.trigger]
        example = min(shown or failures, key=lambda f: (not out_of_range(examiner, f), *_readability(f)))
        if example.outcome.value is not None and self._answers_anew(example):
            summary = "Gives another value when it is called again with the same input."
            return _Entry(finding(examiner, example, "repeatability", "wrong", "state", summary), example, None)
        # The first failures, not the example, say how plain the failing input is.
        first = example if example.kind == "unstable" else failures[0]
        example = self._fixture_like(first, cause) or shrink(
            examiner, example, lambda seen: cause is None or cause.reproduces(examiner, seen)
        )
        kind = first.kind
        if cause and kind in ("wrong", "unstable"):
            kind = "unstable" if cause.mistake.unstable else "wrong"
        identifier = cause.mistake.id if cause else first.check + ("" if first.outcome.value is not None else "-fails")
        result = finding(examiner, example, identifier, kind, first.family.trigger, _summary(example, kind))
        if cause:
            result.cause = cause.mistake.cause.format(**cause.settings)
            result.fix = cause.mistake.fix.format(**cause.settings)
        return _Entry(result, dataclasses.replace(example, family=first.family), cause)

    def _fixture_like(self, failure: Observation, cause: Cause | None) -> Observation | None:
        """A short fixture that shows the same cause reads better than anything generated."""
        alike = [f for f in self._fixtures if (f.family.trigger, f.kind) == (failure.family.trigger, failure.kind)]
        found = next(
            (f for f in alike if cause and cause.reproduces(self._examiner, f, not cause.mistake.unstable)), None
        )
        return found and dataclasses.replace(found, family=failure.family)

    def _answers_anew(self, seen: Observation) -> bool:
        (again,) = self._examiner.run([seen.drawn])
        assert seen.outcome.value is not None
        first = Expectation(seen.outcome.value, seen.expectation.allowed, np.abs(seen.outcome.value))
        return seen.outcome.finite and again.finite and not first.admits(again.value, 1e-6)


def _readability(failure: Observation) -> tuple[object, ...]:
    plain_to_see = -min(failure.severity, 0.01) if failure.outcome.finite else -0.005
    return plain_to_see, failure.expectation.value in (0, 1), failure.case.rows < 3, failure.case.rows


def _plain_twin(case: Case, model: Case) -> Case | None:
    """The same values in the form of the plain `model`, or None if that is the form that they have."""
    arrays, plain = case.arrays(), {}
    for name, array in arrays.items():
        if array.dtype.kind in "biuf":
            array = array.astype(model.arrays().get(name, np.empty(0)).dtype)
        plain[name] = array[:, 0] if array.shape[1:] == (1,) else array
    same = all(plain[k].dtype == v.dtype and plain[k].shape == v.shape for k, v in arrays.items())
    return None if same and not case.containers else case.but(containers={}, **plain)


def _summary(seen: Observation, kind: str) -> str:
    outcome = seen.outcome
    if outcome.value is None:
        what = {"refusal": "Raises", "crash": "Crashes", "timeout": "Hangs"}[outcome.kind]
    elif seen.tier is Tier.INVALID:
        what = "Returns a plausible number"
    else:
        what = "Loses digits" if kind == "unstable" else "Wrong value" if outcome.finite else "No finite value"
    options = f", with {seen.variation}" if seen.variation else ""
    return f"{what} {seen.family.when}{options}."
