"""Holds a streaming metric to one value, however its rows are fed, and a class to its function's value."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.case import Case
from ..core.expectation import VISIBLE, Expectation
from ..core.scenarios import Tier, Trigger
from ..report import KINDS_OF_FINDING, Finding, Verdict
from .evidence import Evidence, check_id, finding, finding_id, what_happened
from .feedings import FEEDINGS, Feeding
from .observation import Answer, Observation, observed
from .profile import Profile
from .runner import Runner
from .shrinking import shrink
from .streaming_causes import FIX, batch_cause

#: A class and its function may work in different precisions.
_TWIN_SLACK = 1e-4


def run(runner: Runner, profile: Profile) -> Evidence:
    """Its findings account for every failure among its observations."""
    evidence, failed = Evidence(findings=_against_its_twin(runner, profile)), set[str]()
    style = profile.subject.stream or {}
    if style and not _keeps_rows(profile):
        evidence.left_out.append("batches, because each update takes a single row")
        return evidence
    for feeding in FEEDINGS:
        if feeding.needs not in style or feeding.arrays == bool(style.get("rows")) or failed & set(feeding.after):
            continue
        seen = _observe(runner, profile, feeding)
        evidence.observations += seen
        if failures := [observation for observation in seen if observation.failed]:
            failed.add(feeding.id)
            evidence.findings.append(_finding(runner, profile, feeding, failures))
    return evidence


def _keeps_rows(profile: Profile) -> bool:
    """A layout may hand over the items of one row, and those cannot be cut into batches."""
    plain = profile.cases(profile.domain.plain)
    return all(sent.rows == case.rows for case in plain if (sent := profile.layout.convert(case)))


def _observe(runner: Runner, profile: Profile, feeding: Feeding) -> list[Observation]:
    """Only cases that pass when fed whole count, so that a failure is the feeding's doing."""
    drawn = feeding.make(profile.domain, profile.seed)
    cases = [case for case in drawn if profile.subject.accepts(case) and profile.domain.admits(_meant(case))]
    scenario = feeding.scenario(cases)

    def judged(sent: Sequence[Case], planned: Sequence[Case]) -> list[Observation]:
        answers = zip(runner.ask(profile, scenario, sent), planned, strict=True)
        return [_judged(profile, feeding, answer, _meant(case)) for answer, case in answers]

    wholes = judged([case.but(stream={}) for case in cases], cases)
    cases = [case for case, whole in zip(cases, wholes, strict=True) if whole.passed]
    return judged(cases, cases)


def _meant(case: Case) -> Case:
    """The case whose exact value is owed."""
    return case.but(prediction=(case.prediction > 0).astype(np.int64)) if case.stream.get("labels") else case


def _judged(profile: Profile, feeding: Feeding, answer: Answer, meant: Case) -> Observation:
    seen, sent = observed(profile, answer._replace(case=meant)), answer.case
    expectation = seen.expectation
    if feeding.tolerance and expectation.value is not None:
        size = (
            expectation.size if np.all(expectation.size) else np.where(expectation.size, expectation.size, _unit(sent))
        )
        # A long sum's allowance is wider than the drift looked for. Undone rows add errors that it leaves out.
        allowed = feeding.tolerance * size
        allowed = np.maximum(allowed, expectation.allowed) if feeding.needs == "revert" else allowed
        expectation = Expectation(expectation.value, allowed if np.ndim(allowed) else float(allowed), expectation.size)
    return replace(
        seen, drawn=sent, case=seen.case.but(prediction=sent.prediction, stream=sent.stream), expectation=expectation
    )


def _unit(case: Case) -> float:
    """What an error is measured against where the value is 0."""
    return float(np.abs(case.truth).max()) if case.truth.dtype.kind in "iuf" else 1.0


def _finding(runner: Runner, profile: Profile, feeding: Feeding, failures: Sequence[Observation]) -> Finding:
    def passes_whole(seen: Observation) -> bool:
        return runner.observe(profile, seen.scenario, [seen.drawn.but(stream={})])[0].passed

    example = min(failures, key=lambda failure: (not failure.outcome.finite, -failure.visibility, failure.case.rows))
    if not feeding.tolerance and not example.case.stream.get("labels"):
        example = shrink(runner, profile, example, passes_whole)
    what = what_happened(example, lost_digits=example.severity < VISIBLE)
    summary = f"{what} {feeding.when}, although it is right on the same rows given at once to a new object."
    kind = (
        max(Verdict.FRAGILE, feeding.kind, key=KINDS_OF_FINDING.index) if profile.tier >= Tier.UNUSUAL else feeding.kind
    )
    found = finding(profile, example, finding_id(feeding.id, example), kind, feeding.trigger, summary)
    found.checks = [check_id(profile, feeding.id)]
    if feeding is FEEDINGS[0] and (cause := batch_cause(profile, failures)):
        found.cause, found.fix = cause, FIX
    return found


def _against_its_twin(runner: Runner, profile: Profile) -> list[Finding]:
    """Each is judged under its own conventions, so only this shows that they follow different ones."""
    twin = next((one for one in runner.target.contents().subjects if one.name == profile.subject.twin), None)
    if twin is None:
        return []
    own = [seen for seen in runner.on_plain(profile) if seen.passed]
    outcomes = Runner(runner.target, twin).run(profile.but(subject=twin), [seen.drawn for seen in own])
    for seen, theirs in zip(own, outcomes, strict=True):
        if theirs.finite and not seen.expectation.admits(theirs.value, _TWIN_SLACK):
            summary = f"Gives another value than {twin.name}, which is meant to be the same metric."
            found = finding(profile, seen, "function-and-class", Verdict.WRONG, Trigger.ORDINARY, summary)
            found.expected, found.allowed, found.checks = theirs.value, None, [check_id(profile, "function-and-class")]
            return [found]
    return []
