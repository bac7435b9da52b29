"""Compares one metric in two releases, value by value, and groups the differences into changes."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Sequence

from ..catalogue.expectation import VISIBLE
from ..catalogue.record import Metric
from ..comparison.change import Change
from ..inputs.family import Tier
from ..judge import streaming
from ..judge.calibration import calibrated
from ..judge.examiner import Examiner
from ..judge.shrinking import fewer_digits, fewer_rows
from ..judge.snippets import call_and_snippet
from ..report import VERDICTS
from ..targets import Subject, Target
from . import kinds
from .kinds import Effect
from .pairs import Pair, PairedTask
from .reports import compare_findings
from .signatures import compare_positions

_SHRINKS = 30


def compare_values(
    targets: tuple[Target, Target], subjects: tuple[Subject, Subject], metric: Metric, seed: int
) -> tuple[list[Change], int]:
    """The changes, and how many inputs ran on both."""
    shared = subjects[0].options.keys() & subjects[1].options.keys()
    old, new = (
        _examiners(target, _taking(s, shared), metric, seed) for target, s in zip(targets, subjects, strict=True)
    )
    tasks = [PairedTask(old[name], new[name]) for name in old if name in new]
    changes: list[Change] = []
    for task in tasks:
        task.run()
        changes += _support(task)
    changes += _precision(tasks) + _grouped([pair for task in tasks for pair in task.differing]) + _remarks(tasks)
    changes += compare_positions(tasks[0].old, tasks[0].new) if tasks else []
    if tasks and subjects[0].stream and subjects[1].stream:
        before, after = streaming.review(tasks[0].old)[1], streaming.review(tasks[0].new)[1]
        changes += compare_findings(metric.name, subjects[1].name, before, after)
    return changes, sum(task.cases for task in tasks)


def _taking(subject: Subject, shared: set[str]) -> Subject:
    """An option that only one release has is a change of signature, and is never sent."""
    options = {name: keyword for name, keyword in subject.options.items() if name in shared or name in subject.required}
    return dataclasses.replace(subject, options=options)


def _examiners(target: Target, subject: Subject, metric: Metric, seed: int) -> dict[str, Examiner]:
    standings = calibrated(target, subject, metric, seed)
    for examiner, _ in standings[1:]:
        examiner.tier = max(examiner.task.tier, Tier.EDGE)
    return {examiner.task.domain.name: examiner for examiner, _ in standings}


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
            what = f"{task.new.task.domain.name} input" + (f" with {variation}" if variation else "")
            words = "Now takes" if pairs[0].new.outcome.finite else "No longer takes"
            changes.append(_change(_smallest(pairs, effect), pairs, effect.kind, f"{words} {what}."))
    return changes


def _precision(tasks: Sequence[PairedTask]) -> list[Change]:
    """Each release is allowed the errors of its own precision, so no single case convicts it."""
    for task in tasks[:1]:
        pairs = [pair for pair in task.differing if pair.new.family.plain]
        if pairs and task.old.precision != task.new.precision:
            kind = "fixed" if task.new.roundoff < task.old.roundoff else "regressed"
            return [_change(pairs[0], pairs, kind, f"Works in {task.new.precision} in place of {task.old.precision}.")]
    return []


def _grouped(pairs: Sequence[Pair]) -> list[Change]:
    """One change for each effect and family, unless plain input already shows that effect."""
    effects = [(pair, effect) for pair in pairs if (effect := kinds.effect(pair.old, pair.new))]
    shown = {(effect, pair.new.family) for pair, effect in effects}
    effects = [(p, kinds.GRAVER[e] if (kinds.GRAVER.get(e), p.new.family) in shown else e) for p, e in effects]
    on_plain = {(effect, pair.task, pair.options) for pair, effect in effects if pair.new.family.plain}
    if any(effect is kinds.RIGHT for effect, _, _ in on_plain):
        # Mending the formula also moves what it gives where no value is right.
        effects = [(p, kinds.NOISE if e is kinds.CONVENTION and p.new.status != "passed" else e) for p, e in effects]
    groups: dict[tuple[Effect, str], list[Pair]] = defaultdict(list)
    for pair, effect in sorted(effects, key=lambda item: (not item[0].new.family.plain, bool(item[0].options))):
        family, about = pair.new.family, ""
        if effect.kind == "drift" or (effect, pair.task, "") in on_plain:
            about = "everything"
        elif effect is kinds.CONVENTION and pair.new.status == "passed":
            about = _conventions(pair)
        elif effect.kind == "convention" and pair.new.status == "undefined":
            about = pair.new.expectation.undefined
        elif (effect, pair.task, pair.options) in on_plain:
            about = pair.options
        elif family.is_fixture:
            alike = (key for key, group in groups.items() if group[0].new.family.trigger == family.trigger)
            about = next((about for known, about in alike if known == effect), family.trigger)
        groups[effect, about or family.id].append(pair)
    return [_of_group(effect, group) for (effect, _), group in groups.items()]


def _of_group(effect: Effect, pairs: list[Pair]) -> Change:
    example = min(pairs, key=lambda pair: pair.new.case.rows) if effect.kind == "drift" else _smallest(pairs, effect)
    seen = example.new
    where = "" if example.task.new.task is example.task.new.metric.tasks[0] else example.task.new.task.domain.name
    notes = ", ".join(filter(None, [where, example.options]))
    summary = f"{effect.words} {seen.family.when}{f' ({notes})' if notes else ''}."
    if effect is kinds.DRIFT:
        summary = "Rounds differently, within what arithmetic allows."
    elif effect is kinds.CONVENTION and seen.status == "passed":
        summary = _conventions(example) or summary
    return _change(example, pairs, effect.kind, summary)


def _conventions(pair: Pair) -> str:
    old, new = (
        {convention.name: choice.text.format(**examiner.settings) for convention, choice in examiner.identified}
        for examiner in (pair.task.old, pair.task.new)
    )
    names = [name for name in old | new if old.get(name) != new.get(name)]
    before, after = ("; ".join(texts.get(name, f"the textbook's {name}") for name in names) for texts in (old, new))
    return f"Was: {before}. Now: {after}." if names else ""


def _remarks(tasks: Sequence[PairedTask]) -> list[Change]:
    groups: dict[str, list[Pair]] = defaultdict(list)
    for task in tasks:
        for remark, pairs in task.remarks.items():
            groups[remark] += pairs
    return [_change(min(pairs, key=_plainness), pairs, "api", remark) for remark, pairs in groups.items()]


def _plainness(pair: Pair) -> tuple[bool, bool, int]:
    return not pair.new.family.plain, bool(pair.options), pair.new.case.rows


def _visibility(pair: Pair) -> float:
    old, new = pair.old.outcome, pair.new.outcome
    return min(kinds.gap(old.value, new.value), 10 * VISIBLE) if old.finite and new.finite else 5 * VISIBLE


def _smallest(pairs: Sequence[Pair], effect: Effect) -> Pair:
    """The plainest example, made smaller for as long as it shows the same effect as clearly."""
    first = pairs[0]
    alike = [pair for pair in pairs if pair.new.family is first.new.family and pair.options == first.options]
    best = min(alike, key=lambda pair: (-_visibility(pair), pair.new.case.rows))
    if best.old.outcome.fatal or best.new.outcome.fatal or best.new.expectation.value is None:
        return best
    task, clear = best.task, _visibility(best) / 4
    for simplify in (fewer_rows, fewer_digits):
        for _ in range(2 if task.new.subject.budget else _SHRINKS):
            cases = (case for case in simplify(best.new.drawn) if task.new.task.domain.admits(case))
            tried = (task.observe(best.new.family, [case])[0] for case in cases)
            fitting = (p for p in tried if kinds.effect(p.old, p.new) == effect and _visibility(p) >= clear)
            if (smaller := next((p for p in fitting if p.new.tier == best.new.tier), None)) is None:
                break
            best = smaller
    return best


def _change(example: Pair, pairs: Sequence[Pair], kind: str, summary: str) -> Change:
    examiner, seen = example.task.new, example.new
    case, exact = examiner.prepare(seen.drawn), seen.expectation.value
    if kind == "convention" and exact is not None:
        # Each release is right by its own convention, so show the textbook's value.
        exact = examiner.expect(case, examiner.task.defaults).value
    return Change(
        examiner.metric.name,
        examiner.subject.name,
        kind,
        seen.family.trigger,
        summary,
        case.to_json(),
        call_and_snippet(examiner.subject, case)[0],
        example.old.outcome.answer,
        seen.outcome.answer,
        exact,
        len(pairs),
        list(dict.fromkeys(f"{pair.task.new.task.domain.name}/{pair.new.check}" for pair in pairs)),
        _verdict_of_fault(pairs) if kind == "fixed" else None,
    )


def _verdict_of_fault(pairs: Sequence[Pair]) -> str:
    """A gain in precision fixes no one case, and moves every value."""
    verdicts = [
        pair.old.kind if pair.old.failed else "unstable" if pair.old.family.plain else "fragile" for pair in pairs
    ]
    return min(verdicts, key=VERDICTS.index)
