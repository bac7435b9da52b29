"""Compares one metric in two releases, value by value, and groups the differences into changes."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from ..comparison.change import Change, Kind
from ..core.expectation import CLEAR_ERROR
from ..core.metric import Metric
from ..core.scenarios import Tier
from ..judge import streaming
from ..judge.calibration import calibrated
from ..judge.observation import Status
from ..judge.runner import Runner
from ..judge.shrinking import KEPT_SHARE, minimised
from ..judge.snippets import call_and_snippet
from ..report import Verdict, worst
from ..targets import Subject, Target
from . import kinds
from .kinds import Effect
from .pairs import Pair, PairedTask, Release
from .reports import compare_findings
from .signatures import compare_positions


def compare_values(
    targets: tuple[Target, Target], subjects: tuple[Subject, Subject], metric: Metric, seed: int
) -> tuple[list[Change], int]:
    """The changes, and how many inputs ran on both."""
    shared = subjects[0].options.keys() & subjects[1].options.keys()
    old, new = (
        _releases(target, _taking(s, shared), metric, seed) for target, s in zip(targets, subjects, strict=True)
    )
    tasks = [PairedTask(old[name], new[name]) for name in old if name in new]
    tasks = _meant(tasks) if len(metric.main_tasks) > 1 else tasks
    changes: list[Change] = []
    for task in tasks:
        task.run()
        changes += _support(task)
    changes += _precision(tasks) + _grouped([pair for task in tasks for pair in task.differing]) + _remarks(tasks)
    changes += compare_positions(tasks[0].old, tasks[0].new) if tasks else []
    if tasks and subjects[0].stream and subjects[1].stream:
        before, after = streaming.run(*tasks[0].old).findings, streaming.run(*tasks[0].new).findings
        changes += compare_findings(metric.name, subjects[1].name, before, after)
    return changes, sum(task.cases for task in tasks)


def _meant(tasks: list[PairedTask]) -> list[PairedTask]:
    """Where a function needs only one of the shapes, its numbers in the others mean nothing."""
    matching = [task for task in tasks if task.old.profile.matches or task.new.profile.matches]
    return matching or [task for task in tasks if task.old.profile.answers or task.new.profile.answers] or tasks


def _taking(subject: Subject, shared: set[str]) -> Subject:
    """An option that only one release has is a change of signature, and is never sent."""
    options = {name: keyword for name, keyword in subject.options.items() if name in shared or name in subject.required}
    return dataclasses.replace(subject, options=options)


def _releases(target: Target, subject: Subject, metric: Metric, seed: int) -> dict[str, Release]:
    first, *others = calibrated(runner := Runner(target, subject), metric, seed)
    profiles = [first, *(profile.but(tier=max(profile.task.tier, Tier.EDGE)) for profile in others)]
    return {profile.domain.name: Release(runner, profile) for profile in profiles}


def _support(task: PairedTask) -> list[Change]:
    """A kind of input or an option that only one release takes is one change, however many cases show it."""
    groups: dict[str, list[Pair]] = defaultdict(list)
    kept: list[Pair] = []
    whole = [any(side) for side in zip(*task.answered.values(), strict=True)]
    for pair in task.differing:
        variation = pair.options if all(whole) else ""
        answered = task.answered[variation] if all(whole) else whole
        (kept if answered[0] == answered[1] else groups[variation]).append(pair)
    task.differing, changes = kept, []
    for variation, pairs in groups.items():
        pairs = [pair for pair in pairs if pair.old.outcome.finite != pair.new.outcome.finite]
        if effect := kinds.effect(pairs[0].old, pairs[0].new) if pairs else None:
            what = f"{task.new.profile.domain.name} input" + (f" with {variation}" if variation else "")
            words = "Now takes" if pairs[0].new.outcome.finite else "No longer takes"
            changes.append(_change(_smallest(pairs, effect), pairs, effect.kind, f"{words} {what}."))
    return changes


def _precision(tasks: Sequence[PairedTask]) -> list[Change]:
    """Each release is allowed the errors of its own precision, so no single case shows that."""
    for task in tasks[:1]:
        pairs = [pair for pair in task.differing if pair.new.scenario.plain]
        if pairs and task.old.profile.precision != task.new.profile.precision:
            kind = Kind.FIXED if task.new.profile.roundoff < task.old.profile.roundoff else Kind.REGRESSED
            return [
                _change(
                    pairs[0],
                    pairs,
                    kind,
                    f"Works in {task.new.profile.precision} in place of {task.old.profile.precision}.",
                )
            ]
    return []


def _grouped(pairs: Sequence[Pair]) -> list[Change]:
    """One change for each effect and scenario, unless plain input already shows that effect."""
    effects = [(pair, effect) for pair in pairs if (effect := kinds.effect(pair.old, pair.new))]
    shown = {(effect, pair.new.scenario) for pair, effect in effects}
    effects = [(p, kinds.GRAVER[e] if (kinds.GRAVER.get(e), p.new.scenario) in shown else e) for p, e in effects]
    on_plain = {(effect, pair.task, pair.options) for pair, effect in effects if pair.new.scenario.plain}
    if any(effect is kinds.RIGHT for effect, _, _ in on_plain):
        # Mending the formula also moves what it gives where no value is right.
        effects = [
            (p, kinds.NOISE if e is kinds.CONVENTION and p.new.status is not Status.PASSED else e) for p, e in effects
        ]
    groups: dict[tuple[Effect, str], list[Pair]] = defaultdict(list)
    for pair, effect in sorted(effects, key=lambda item: (not item[0].new.scenario.plain, bool(item[0].options))):
        scenario, about = pair.new.scenario, ""
        if effect.kind == Kind.DRIFT or (effect, pair.task, "") in on_plain:
            about = "everything"
        elif effect is kinds.CONVENTION and pair.new.status is Status.PASSED:
            about = _conventions(pair)
        elif effect.kind == Kind.CONVENTION and pair.new.status is Status.UNDEFINED:
            about = pair.new.expectation.undefined
        elif (effect, pair.task, pair.options) in on_plain:
            about = pair.options
        elif scenario.is_given:
            alike = (key for key, group in groups.items() if group[0].new.scenario.trigger == scenario.trigger)
            about = next((about for known, about in alike if known == effect), scenario.trigger)
        groups[effect, about or scenario.id].append(pair)
    return [_of_group(effect, group) for (effect, _), group in groups.items()]


def _of_group(effect: Effect, pairs: list[Pair]) -> Change:
    example = min(pairs, key=lambda pair: pair.new.case.rows) if effect.kind == Kind.DRIFT else _smallest(pairs, effect)
    seen, profile = example.new, example.task.new.profile
    where = "" if profile.task is profile.metric.tasks[0] else profile.domain.name
    notes = ", ".join(filter(None, [where, example.options]))
    summary = f"{effect.words} {seen.scenario.when}{f' ({notes})' if notes else ''}."
    if effect is kinds.DRIFT:
        summary = "Rounds differently, within what arithmetic allows."
    elif effect is kinds.CONVENTION and seen.status is Status.PASSED:
        summary = _conventions(example) or summary
    return _change(example, pairs, effect.kind, summary)


def _conventions(pair: Pair) -> str:
    old, new = (
        {convention.name: choice.text.format(**profile.settings) for convention, choice in profile.picks}
        for _, profile in (pair.task.old, pair.task.new)
    )
    names = [name for name in old | new if old.get(name) != new.get(name)]
    before, after = ("; ".join(texts.get(name, f"the textbook's {name}") for name in names) for texts in (old, new))
    return f"Was: {before}. Now: {after}." if names else ""


def _remarks(tasks: Sequence[PairedTask]) -> list[Change]:
    groups: dict[str, list[Pair]] = defaultdict(list)
    for task in tasks:
        for remark, pairs in task.remarks.items():
            groups[remark] += pairs
    return [_change(min(pairs, key=_plainness), pairs, Kind.API, remark) for remark, pairs in groups.items()]


def _plainness(pair: Pair) -> tuple[bool, bool, int]:
    return not pair.answer.scenario.plain, bool(pair.options), pair.drawn.rows


def _visibility(pair: Pair) -> float:
    old, new = pair.old.outcome, pair.new.outcome
    return min(kinds.gap(old.value, new.value), CLEAR_ERROR) if old.finite and new.finite else CLEAR_ERROR / 2


def _smallest(pairs: Sequence[Pair], effect: Effect) -> Pair:
    """The plainest example, made smaller for as long as it shows the same effect as clearly."""
    first = pairs[0]
    alike = [pair for pair in pairs if pair.new.scenario is first.new.scenario and pair.options == first.options]
    best = min(alike, key=lambda pair: (-_visibility(pair), pair.new.case.rows))
    if best.old.outcome.fatal or best.new.outcome.fatal or best.new.expectation.value is None:
        return best

    def shows_it(pair: Pair) -> bool:
        is_clear = _visibility(pair) >= _visibility(best) * KEPT_SHARE
        return is_clear and pair.new.tier is best.new.tier and kinds.effect(pair.old, pair.new) == effect

    profile, observe = best.task.new.profile, partial(best.task.observe, best.new.scenario)
    return minimised(best, profile.domain, observe, shows_it, slow=profile.subject.budget is not None)


def _change(example: Pair, pairs: Sequence[Pair], kind: Kind, summary: str) -> Change:
    profile, seen = example.task.new.profile, example.new
    case, exact = seen.case, seen.expectation.value
    if kind == Kind.CONVENTION and exact is not None:
        # Each release is right by its own convention, so show the textbook's value.
        exact = profile.expect(case, profile.task.defaults).value
    return Change(
        profile.metric.name,
        profile.subject.name,
        kind,
        seen.scenario.trigger,
        summary,
        seen.sent.to_json(),
        call_and_snippet(profile.subject, seen.sent)[0],
        example.old.outcome.answer,
        seen.outcome.answer,
        exact,
        len(pairs),
        list(dict.fromkeys(pair.check for pair in pairs)),
        _verdict_of_fault(pairs) if kind == Kind.FIXED else None,
    )


def _verdict_of_fault(pairs: Sequence[Pair]) -> Verdict:
    """A gain in precision fixes no one case, and moves every value."""
    verdicts = [
        pair.old.kind if pair.old.failed else Verdict.UNSTABLE if pair.old.scenario.plain else Verdict.FRAGILE
        for pair in pairs
    ]
    return worst(verdicts)
