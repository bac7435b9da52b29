"""Holds a streaming metric to one value, however its rows are fed, and a class to its function's value."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..case import Case
from ..catalogue.expectation import Expectation
from ..inputs.family import Family, Tier
from ..inputs.streams import FEEDINGS, Feeding
from ..report import Finding
from .examiner import Examiner
from .findings import finding
from .observation import Observation
from .shrinking import shrink
from .streaming_causes import FIX, batch_cause

#: A class and its function may work in different precisions.
_TWIN_SLACK = 1e-4


def review(examiner: Examiner) -> tuple[list[Observation], list[Finding]]:
    """The findings account for every failure among the observations."""
    observations: list[Observation] = []
    findings = _twin(examiner)
    style, failed = examiner.subject.stream or {}, set[str]()
    for feeding in FEEDINGS:
        if feeding.needs not in style or feeding.arrays == bool(style.get("rows")) or failed & set(feeding.after):
            continue
        seen = _observe(examiner, feeding)
        observations += seen
        if failures := [observation for observation in seen if observation.failed]:
            failed.add(feeding.id)
            findings.append(_finding(examiner, feeding, failures))
    return observations, findings


def _observe(examiner: Examiner, feeding: Feeding) -> list[Observation]:
    """Only cases that pass when fed whole count, so that a failure is the feeding's doing."""
    domain = examiner.task.domain
    cases = [c for c in feeding.make(domain, examiner.seed) if examiner.subject.accepts(c) and domain.admits(_meant(c))]
    family = feeding.family(cases)
    wholes = _judge(examiner, feeding, family, [case.but(stream={}) for case in cases], cases)
    cases = [case for case, whole in zip(cases, wholes, strict=True) if whole.status == "passed"]
    return _judge(examiner, feeding, family, cases, cases)


def _meant(case: Case) -> Case:
    """The case whose exact value is owed."""
    return case.but(y_pred=(case.y_pred > 0).astype(np.int64)) if case.stream.get("labels") else case


def _judge(
    examiner: Examiner, feeding: Feeding, family: Family, sent: Sequence[Case], planned: Sequence[Case]
) -> list[Observation]:
    observations = []
    for case, seen in zip(sent, examiner.judge(family, list(map(_meant, planned)), examiner.run(sent)), strict=True):
        expectation = seen.expectation
        if feeding.tolerance and expectation.value is not None:
            size = np.where(expectation.size > 0, expectation.size, np.abs(case.y_true).max())
            # A long sum's allowance is wider than the drift looked for. Undone rows add errors that it leaves out.
            allowed = feeding.tolerance * size
            allowed = np.maximum(allowed, expectation.allowed) if feeding.needs == "revert" else allowed
            expectation = Expectation(
                expectation.value, allowed if np.ndim(allowed) else float(allowed), expectation.size
            )
        sent_case = seen.case.but(y_pred=case.y_pred, stream=case.stream)
        observations.append(dataclasses.replace(seen, drawn=case, case=sent_case, expectation=expectation))
    return observations


def _finding(examiner: Examiner, feeding: Feeding, failures: Sequence[Observation]) -> Finding:
    def passes_whole(seen: Observation) -> bool:
        return examiner.observe(seen.family, [seen.drawn.but(stream={})])[0].status == "passed"

    example = min(failures, key=lambda f: (not f.outcome.finite, -min(f.severity, 0.01), f.case.rows))
    if not feeding.tolerance and not example.case.stream.get("labels"):
        example = shrink(examiner, example, passes_whole)
    outcome = example.outcome
    what = {"refusal": "Raises", "crash": "Crashes", "timeout": "Hangs"}.get(outcome.kind)
    what = what or ("Loses digits" if outcome.finite and example.severity < 1e-3 else "Wrong value")
    summary = f"{what} {feeding.when}, although it is right on the same rows given at once to a new object."
    identifier = feeding.id + ("-fails" if outcome.value is None else "")
    kind = "fragile" if examiner.tier >= Tier.UNUSUAL else feeding.kind
    result = finding(examiner, example, identifier, kind, feeding.trigger, summary)
    result.checks = [f"{examiner.task.domain.name}/{feeding.id}"]
    if feeding.id == "batches" and (cause := batch_cause(examiner, failures)):
        result.cause, result.fix = cause, FIX
    return result


def _twin(examiner: Examiner) -> list[Finding]:
    """Each is judged under its own conventions, so only this shows that they follow different ones."""
    twin = next((s for s in examiner.target.contents().subjects if s.name == examiner.subject.twin), None)
    if twin is None:
        return []
    plain = examiner.task.domain.families[0]
    own = [seen for seen in examiner.judge(plain, *examiner.outcomes(plain)) if seen.status == "passed"]
    outcomes = dataclasses.replace(examiner, subject=twin, fatal=[]).run([seen.drawn for seen in own])
    for seen, theirs in zip(own, outcomes, strict=True):
        if theirs.finite and not seen.expectation.admits(theirs.value, _TWIN_SLACK):
            summary = f"Gives another value than {twin.name}, which is meant to be the same metric."
            result = finding(examiner, seen, "function-and-class", "wrong", "ordinary", summary)
            result.expected, result.allowed = theirs.value, None
            result.checks = [f"{examiner.task.domain.name}/function-and-class"]
            return [result]
    return []
