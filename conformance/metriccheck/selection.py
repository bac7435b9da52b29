"""Pairs what a target holds with the catalogue's metrics: by name, or else by behaviour."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import catalogue
from .catalogue.naming import Certainty, Claim, claim_of, mentioned_in
from .core.expectation import keywords
from .core.metric import Metric
from .core.outcome import Outcome
from .judge.recognition import first_answer, is_meant_as, namesake_meant, recognise
from .judge.runner import Runner
from .targets import Subject, Target
from .worker.failures import exception_in

_UNKNOWN = "neither its name nor its values are those of a known metric"
_NOT_AS_NAMED = "its values are not those of {metric}, or of a known mistake in it; --metric holds it to that"
_BROKEN_CODE = ("ImportError", "ModuleNotFoundError")
_NO_EVIDENCE = "nothing shows that it computes a value from targets and predictions; name it to check it"


@dataclass
class Selection:
    jobs: list[tuple[Subject, Metric]] = field(default_factory=list)
    #: Known metrics that were not asked for.
    unwanted: list[tuple[Subject, Metric]] = field(default_factory=list)
    #: Functions that may be called, but are no known metric. They are among the skipped too.
    others: list[Subject] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)


class _Unchecked(NamedTuple):
    reason: str
    can_be_called: bool = False


def _taken_as(subject: Subject, metric: Metric) -> Subject:
    """Only the metric's own options count, so `weights` is kappa's weighting but MSE's sample weights."""
    known = keywords(metric) | {"num_classes", "n_rows"}
    options = {name: keyword for name, keyword in subject.options.items() if name in known}
    if list(options.values()).count(options.get("sample_weight", "")) > 1:
        del options["sample_weight"]
    return dataclasses.replace(subject, options=options)


def select(target: Target, subjects: Sequence[Subject], names: Sequence[str]) -> Selection:
    wanted = list(dict.fromkeys(catalogue.find(name) for name in names))
    selection = Selection(skipped=dict(target.contents().skipped))
    formulas = [metric for metric in wanted if catalogue.is_own(metric)]
    # A formula that stands beside its one rewrite leaves no doubt about what is to be held to it.
    rewrites = [subject for subject in subjects if catalogue.meant_by(subject.name) not in formulas]
    for whole in subjects:
        alone = len(subjects) == 1 or rewrites == [whole]
        for subject, metric in _identified(target, whole, wanted, alone):
            if isinstance(metric, _Unchecked):
                selection.skipped[subject.name] = metric.reason
                selection.others += [subject] if metric.can_be_called else []
            else:
                chosen = selection.jobs if not wanted or metric in wanted else selection.unwanted
                chosen.append((_taken_as(subject, metric), metric))
    return selection


def _identified(
    target: Target, subject: Subject, wanted: Sequence[Metric], alone: bool
) -> Sequence[tuple[Subject, Metric | _Unchecked]]:
    """The subject or its parts, each with its metric or the reason why it has none."""
    if subject.metric:
        declared = catalogue.meant_by(subject.metric)
        return [(subject, declared or _Unchecked(f"{subject.metric} is no known metric", can_be_called=True))]
    claim = _claim(subject, wanted)
    if not subject.safe_to_try and (claim is None or claim.certainty is Certainty.QUALIFIED):
        return [(subject, _Unchecked(_NO_EVIDENCE))]
    answer = first_answer(Runner(target, subject), claim.metric if claim else None)
    if answer.blocked and answer.value is None and not answer.parts:
        return [(subject, _Unchecked(answer.blocked))]
    parts = {key: subject.part(key) for key in answer.parts}
    if answer.blocked:
        # It caught the refusal, and what it returns may be a fallback. Only a right value says what it is.
        return [
            (one, recognise(Runner(target, one)) or _Unchecked(answer.blocked))
            for one in [*parts.values()] or [subject]
        ]
    if not (wanted or parts or answer.fatal):
        claim = _or_namesake(target, subject, claim)
    is_sure = claim is not None and (claim.certainty is Certainty.PLAIN or _is_broken(answer))
    meant = list(wanted) if alone and wanted else [claim.metric] if claim and is_sure else []
    reason = _UNKNOWN if answer.value is not None or parts else f"it gives {answer.message}"
    if not parts:
        if claim and answer.value is not None:
            reason = _NOT_AS_NAMED.format(metric=claim.metric.name)
        identified = [(subject, metric) for metric in meant]
        return identified or [(subject, _metric(target, subject, claim) or _Unchecked(reason, True))]
    metrics = [_metric(target, part, _or_namesake(target, part, claim_of(str(key)))) for key, part in parts.items()]
    valued = [index for index, metric in enumerate(metrics) if metric]
    if claim and len(valued) == 1 and claim_of(str(key := list(parts)[valued[0]])) is None:
        # As in ("rmse", value, False): the function's name speaks of its only metric.
        is_as_named = is_meant_as(Runner(target, parts[key]), claim.metric)
        metrics[valued[0]] = claim.metric if is_as_named else metrics[valued[0]]
    if meant and not any(metric in meant for metric in metrics):
        # A faulty part matches nothing, and people put the main result first.
        metrics[0] = metrics[0] or meant[0]
    return [(part, metric or _Unchecked(reason, True)) for part, metric in zip(parts.values(), metrics, strict=True)]


def _claim(subject: Subject, wanted: Sequence[Metric]) -> Claim | None:
    """A formula that was asked for claims every function that has its name, whatever stands around it."""
    formulas = [metric for metric in wanted if catalogue.is_own(metric) and mentioned_in(subject.name, metric)]
    return Claim(formulas[0], Certainty.PLAIN) if formulas else claim_of(subject.name)


def _or_namesake(target: Target, subject: Subject, claim: Claim | None) -> Claim | None:
    namesake = claim and namesake_meant(Runner(target, subject), claim.metric)
    return Claim(namesake, Certainty.PLAIN) if namesake else claim


def _is_broken(answer: Outcome) -> bool:
    """It fails whatever it is meant to compute."""
    return answer.value is None and exception_in(answer.message) in _BROKEN_CODE


def _metric(target: Target, subject: Subject, claim: Claim | None) -> Metric | None:
    if claim and (claim.certainty is Certainty.PLAIN or is_meant_as(Runner(target, subject), claim.metric)):
        return claim.metric
    return recognise(Runner(target, subject))
