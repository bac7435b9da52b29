"""Pairs what a target holds with the catalogue's metrics: by name, or else by behaviour."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from . import catalogue
from .catalogue.naming import Certainty, Claim, claim_of, mentioned_in, resamples
from .core.expectation import keywords
from .core.metric import Metric
from .core.outcome import Outcome, Raised
from .judge.guesses import other_reading
from .judge.profile import Profile
from .judge.recognition import (
    FirstAnswer,
    first_answer,
    is_meant_as,
    namesake_meant,
    recognise,
    refusal_of,
    where_it_departs,
)
from .judge.runner import Runner
from .meanings import as_on_vectors, meaning_shown
from .shared_names import claim_by_values, has_parts_of_its_own, names_a_part
from .targets import Subject, Target
from .worker.shapes.arguments import ask_for, offer_wrapper

_UNKNOWN = "neither its name nor its values are those of a known metric; give its formula with --against"
_NOT_AS_NAMED = "its values are not those of {metric}, or of a known mistake in it; --metric holds it to that"
_DEPARTS = "it equals {metric} on some cases, but differs {when}; --metric {metric} holds it to that"
_NO_EVIDENCE = "nothing shows that it computes a value from targets and predictions; name it to check it"
#: A longer list holds a value for each row or class, and not several metrics.
_MOST_LISTED = 12
#: Results may be nested, as in report["test"]["errors"]["rmse"], but a structure may also hold itself.
_DEEPEST = 3
#: The start of a message says what is wrong.
_MESSAGE_LENGTH = 160


@dataclass
class Selection:
    jobs: list[tuple[Subject, Metric]] = field(default_factory=list)
    #: Known metrics that were not asked for.
    unwanted: list[tuple[Subject, Metric]] = field(default_factory=list)
    #: Functions that may be called, but are no known metric. They are among the skipped too.
    others: list[Subject] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    #: Those of the skipped that may be metrics.
    unchecked: list[str] = field(default_factory=list)


class _Skip(NamedTuple):
    reason: str
    may_be_a_metric: bool = True
    can_be_called: bool = False


type _Identified = tuple[Subject, Metric | _Skip]


def _taken_as(subject: Subject, metric: Metric) -> Subject:
    """Only the metric's own options count, so `weights` is kappa's weighting but MSE's sample weights."""
    known = keywords(metric) | metric.family.further_options
    options = {name: keyword for name, keyword in subject.options.items() if name in known}
    if list(options.values()).count(options.get("sample_weight", "")) > 1:
        del options["sample_weight"]
    return replace(subject, options=options)


def select(target: Target, subjects: Sequence[Subject], names: Sequence[str]) -> Selection:
    wanted, contents = list(dict.fromkeys(catalogue.find(name) for name in names)), target.contents()
    selection = Selection(skipped=dict(contents.skipped), unchecked=list(contents.unchecked))
    formulas = [metric for metric in wanted if catalogue.is_own(metric)]
    # A formula that stands beside its one rewrite leaves no doubt about what is to be held to it.
    rewrites = [subject for subject in subjects if catalogue.meant_by(subject.name) not in formulas]
    for whole in subjects:
        alone = len(subjects) == 1 or rewrites == [whole]
        for subject, found in _identified(target, whole, wanted, wanted if alone else []):
            if isinstance(found, Metric):
                chosen = selection.jobs if not wanted or found in wanted else selection.unwanted
                chosen.append((_taken_as(subject, found), found))
                continue
            selection.skipped[subject.name] = found.reason
            selection.unchecked += [subject.name] if found.may_be_a_metric else []
            selection.others += [subject] if found.can_be_called else []
    return selection


def _identified(
    target: Target, subject: Subject, wanted: Sequence[Metric], given: Sequence[Metric]
) -> list[_Identified]:
    """The subject or its parts, each with its metric or the reason why it has none. `given` is what the user says."""
    if subject.metric:
        return [
            (subject, catalogue.meant_by(subject.metric) or _Skip(f"{subject.metric} is no known metric", True, True))
        ]
    formulas = [metric for metric in wanted if catalogue.is_own(metric) and mentioned_in(subject.name, metric)]
    # A formula that was asked for claims every function that has its name, whatever stands around it.
    claim = Claim(formulas[0], Certainty.PLAIN) if formulas else claim_of(subject.title or subject.name)
    if not subject.safe_to_try and (claim is None or claim.certainty is Certainty.QUALIFIED):
        return [(subject, _Skip(_NO_EVIDENCE, may_be_a_metric=False))]
    runner = Runner(target, subject)
    claims: list[Claim | None] = [Claim(metric, Certainty.PLAIN) for metric in given]
    claim = claim if given else meaning_shown(partial(_runner_for, runner), claim, wanted)
    if claim and not claims and claim.metric not in wanted:
        claim = _by_shared_name(runner, claim) if wanted else _or_namesake(runner, claim)
    claims = claims or [claim]
    answer = first_answer(runner, claims[0].metric if claims[0] else None)
    if parts := _parts(target, subject, answer, claims[0]):
        return _identified_parts(parts, claims, is_given=bool(given))
    return [(subject, _metric_of(runner, answer, one)) for one in claims]


def _or_namesake(runner: Runner, claim: Claim | None) -> Claim | None:
    namesake = claim and namesake_meant(_runner_for(runner, claim.metric), claim.metric)
    return Claim(namesake, Certainty.PLAIN) if namesake else claim and _by_shared_name(runner, claim)


def _by_shared_name(runner: Runner, claim: Claim) -> Claim:
    return claim_by_values(partial(_runner_for, runner), claim)


class _Part(NamedTuple):
    runner: Runner
    answer: FirstAnswer
    #: What its key, or the label beside it, says that it is.
    claim: Claim | None


def _parts(target: Target, subject: Subject, answer: FirstAnswer, claim: Claim | None, depth: int = 1) -> list[_Part]:
    """The numbers in the dict, tuple or list that it returns."""
    outcome, parts = answer.outcome, []
    keys: Sequence[str | int] = outcome.parts
    if outcome.type == "list" and isinstance(outcome.value, list) and claim is None and depth == 1:
        keys = range(len(outcome.value)) if len(outcome.value) <= _MOST_LISTED else ()
    for key in keys:
        runner = Runner(target, subject.part(key))
        own, label = first_answer(runner, answer.metric), outcome.labels.get(str(key), str(key))
        inherited = claim if claim and names_a_part(label, claim.metric) else None
        named = inherited or (None if has_parts_of_its_own(subject.name, label) else claim_of(label))
        if named and named.certainty is Certainty.PLAIN and resamples(subject.name):
            named = _doubted(named)
        if own.outcome.parts and depth < _DEEPEST:
            parts += _parts(target, runner.subject, own, named, depth + 1)
        elif own.outcome.type not in ("", "bool") or named:
            if named is not inherited:
                named = _or_namesake(runner, meaning_shown(partial(_runner_for, runner), named))
            parts.append(_Part(runner, own, named))
    return parts


def _identified_parts(parts: Sequence[_Part], claims: Sequence[Claim | None], is_given: bool) -> list[_Identified]:
    """The function's own name speaks of its main result, which people put first, unless another part is that metric."""
    found = [_metric_of(*part) for part in parts]
    unnamed = [index for index, part in enumerate(parts) if part.claim is None]
    if (claim := claims[0]) and unnamed and not any(one and one.metric in found for one in claims):
        main = unnamed[0]
        if len(parts) == 1 or not isinstance(found[main], Metric):
            found[main] = _metric_of(
                parts[main].runner, parts[main].answer, claim if is_given or len(parts) == 1 else _doubted(claim)
            )
    return [(part.runner.subject, metric) for part, metric in zip(parts, found, strict=True)]


def _doubted(claim: Claim) -> Claim:
    """One of several results may be something else, such as the curve whose area is the metric."""
    return claim._replace(certainty=Certainty.AMBIGUOUS)


def _metric_of(runner: Runner, answer: FirstAnswer, claim: Claim | None) -> Metric | _Skip:
    outcome = answer.outcome
    if outcome.blocked:
        # It may have caught the refusal, and what it returns may be a fallback. Only a right value says what it is.
        recognised = recognise(runner) if outcome.value is not None else None
        return recognised.metric if recognised else _Skip(outcome.blocked)
    if claim and (reason := _other_input_meant(_runner_for(runner, claim.metric), claim.metric)):
        return _Skip(reason, can_be_called=True)
    if claim and claim.alternative and (recognised := recognise(runner)) and recognised.metric is claim.alternative:
        claim = None
    if claim and runner.subject.guessed:
        if condition := other_reading(_runner_for(runner, claim.metric), claim.metric):
            return _Skip(f"it is {claim.metric.name} if {condition}", can_be_called=True)
        claim = _doubted(claim) if claim.certainty is Certainty.PLAIN else claim
    if claim and (outcome.raised is Raised.BROKEN or _is_as_claimed(runner, answer, claim)):
        return claim.metric
    if recognised := as_on_vectors(runner, recognise(runner)):
        when = where_it_departs(runner, recognised)
        return (
            _Skip(_DEPARTS.format(metric=recognised.metric.name, when=when), True, True) if when else recognised.metric
        )
    refusal = refusal_of(_runner_for(runner, claim.metric), claim.metric) if claim else None
    if claim and refusal and (needed := _foreign_options(runner.subject, claim.metric)):
        return _Skip(ask_for(needed))
    if refusal or outcome.value is None:
        return _Skip(_why_it_has_no_value(runner.subject, refusal or outcome), can_be_called=True)
    if claim and runner.subject.guessed:
        wrapper = offer_wrapper(runner.subject.name, runner.subject.blank_call)
        return _Skip(f"on stand-in arguments its values are not those of {claim.metric.name}; {wrapper}", True, True)
    return _Skip(_NOT_AS_NAMED.format(metric=claim.metric.name) if claim else _UNKNOWN, can_be_called=True)


def _other_input_meant(runner: Runner, metric: Metric) -> str | None:
    container = runner.containers(metric.family)[0]
    profiles = (Profile.blank(runner.subject, metric, task).but(container=container) for task in metric.main_tasks)
    return metric.family.other_input_meant(map(runner.behaviour, profiles))


def _foreign_options(subject: Subject, metric: Metric) -> list[str]:
    """The parameters that it requires and that only another metric would supply, as `max_val` in an RMSE."""
    supplied = _taken_as(subject, metric).options.values()
    return sorted({subject.options[name] for name in subject.required if name in subject.options} - {*supplied})


def _runner_for(runner: Runner, metric: Metric) -> Runner:
    return runner.as_subject(_taken_as(runner.subject, metric))


def _is_as_claimed(runner: Runner, answer: FirstAnswer, claim: Claim) -> bool:
    if claim.certainty is not Certainty.PLAIN:
        return is_meant_as(_runner_for(runner, claim.metric), claim.metric)
    gave_a_number = answer.metric is claim.metric and isinstance(answer.outcome.value, float)
    return gave_a_number or answer.outcome.fatal or refusal_of(_runner_for(runner, claim.metric), claim.metric) is None


def _why_it_has_no_value(subject: Subject, outcome: Outcome) -> str:
    wrapper = offer_wrapper(subject.name, subject.blank_call)
    if isinstance(outcome.value, list):
        return f"it returns {len(outcome.value)} numbers; {wrapper}"
    if outcome.value is not None:
        return f"its values do not show that it reads its input as that metric does; {wrapper}"
    return f"on plain arrays it gives {textwrap.shorten(outcome.message, _MESSAGE_LENGTH)}; {wrapper}"
