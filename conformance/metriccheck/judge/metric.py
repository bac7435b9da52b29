"""The whole examination of one implementation of one metric."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..case import Case, Settings
from ..catalogue.expectation import VISIBLE
from ..catalogue.record import Metric
from ..inputs.family import Tier
from ..report import VERDICTS, Finding, Result
from ..targets import Subject, Target
from . import calibration, conventions, digits, laws, own_data, streaming, undefined, variants
from .battery import Battery
from .calibration import calibrated
from .diagnosis import plain_mistake
from .examiner import Examiner
from .findings import Findings, finding
from .observation import Observation


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    #: The conventions that the user intends. None accepts any that is recognised.
    pins: Settings | None = None
    #: The user's own data, to be judged beside the generated cases.
    data: Case | None = None


def judge_metric(target: Target, subject: Subject, metric: Metric, plan: Plan) -> tuple[Result, list[Observation]]:
    result = Result(target.name, metric.name, subject.name)
    standings = calibrated(target, subject, metric, plan.seed)
    main = main_examiner(standings)
    everything: list[Observation] = []
    for examiner, standing in sorted(standings, key=lambda pair: pair[0] is not main):
        name = examiner.task.domain.name
        if examiner is not main and standing == "refuses" and not examiner.fatal:
            result.left_out.append(f"{name} input, which it refuses")
        elif examiner is not main and standing == "differs" and examiner.task.owed == "not at all":
            result.left_out.append(f"{name} input, which it is not meant for")
        elif examiner is not main and _fails_plainly(result, everything):
            result.left_out.append(f"{name} input, because plainer input already fails")
        else:
            everything += _examine(examiner, standing, main, plan, result)
    if plan.data is not None:
        examiners = sorted((examiner for examiner, _ in standings), key=lambda examiner: examiner is not main)
        everything += _judge_own_data(examiners, plan.data, result)
    _summarise(result, main, everything)
    return result, everything


def _judge_own_data(examiners: Sequence[Examiner], data: Case, result: Result) -> list[Observation]:
    try:
        examiner, seen = own_data.observe(examiners, data)
    except own_data.NotJudged as reason:
        result.left_out.append(f"your data, because {reason}")
        result.own_data = "not judged" if own_data.is_meant_for(examiners[0], data) else "of another kind"
        return []
    if data.sample_weight is not None and seen.case.sample_weight is None:
        result.left_out.append("your weights, which it does not take")
    result.own_data = "judged"
    for found in Findings(examiner).of([seen]):
        if found.kind != "error" and seen.severity > VISIBLE:
            found.kind = "wrong"
        _merge(result.findings, found)
    return [seen]


def main_examiner(standings: Sequence[tuple[Examiner, calibration.Standing]]) -> Examiner:
    """The task that the implementation is meant for."""
    answered = [(examiner, standing) for examiner, standing in standings if standing != "refuses"]
    for examiner, standing in answered:
        if standing == "matches" or examiner.task.owed == "always":
            return examiner
    # It is right nowhere, so take the task on which its mistake can be named.
    for examiner, _ in answered:
        if plain_mistake(examiner):
            return examiner
    return (answered or standings)[0][0]


def _fails_plainly(result: Result, observations: Sequence[Observation]) -> bool:
    return result.verdict == "error" or any(o.family.plain and o.failed and o.kind == "wrong" for o in observations)


def _examine(examiner: Examiner, standing: str, leading: Examiner, plan: Plan, result: Result) -> list[Observation]:
    task, plain, main = examiner.task, examiner.task.domain.families[0], examiner is leading
    claimed = task.claimed_by in examiner.subject.options and standing != "refuses"
    owed = main or claimed or standing == "matches" or (standing == "differs" and calibration.owes(examiner, leading))
    if not main:
        examiner.tier = Tier.EDGE if claimed else max(task.tier, Tier.EDGE if owed else Tier.UNUSUAL)
    if standing == "differs" and owed and (main or not result.failures()):
        _see_past_mistake(examiner)
    if not owed or standing == "refuses":
        family = (
            plain if main else dataclasses.replace(plain, when=f"on {task.domain.name} input", trigger=task.trigger)
        )
        observations = examiner.judge(family, *examiner.outcomes(plain))
    else:
        battery = Battery(examiner)
        observations = battery.run()
        result.left_out += battery.left_out
        if main and not examiner.fatal:
            seen, result.laws = laws.seeded(examiner, 1 if battery.quota else laws.SEEDED_EXAMPLES)
            observations += seen
        if main and not battery.quota and not any(o.failed and o.kind != "fragile" for o in observations):
            observations += laws.search(examiner)
    found = Findings(examiner).of(observations) + _mutations(examiner, observations)
    if main and not any(seen.status in ("passed", "failed") for seen in observations):
        summary = f"No case could be run: {observations[0].outcome.message}."
        found.append(finding(examiner, observations[0], "not-run", "error", "ordinary", summary))
    own = {
        k: v for k, v in variants.record(examiner).items() if k not in result.conventions or result.conventions[k] != v
    }
    if main or (task.owed != "not at all" and not own.keys() & leading.settings.keys()):
        result.conventions |= own
    elif own := {name: value for name, value in own.items() if value == value}:
        result.conventions[task.domain.name] = own
    if standing == "matches":
        fallbacks, inconsistent = undefined.review(examiner, observations)
        found += inconsistent + variants.review(examiner, observations, plan.pins)
        if fallbacks:
            result.conventions["undefined"] = fallbacks | result.conventions.get("undefined", {})
        streamed, faults = streaming.review(examiner)
        observations, found = observations + streamed, found + faults
    for new in found:
        new.curve = digits.curve(new.trigger, observations) if new.kind != "variant" else None
        if not main and f"/{plain.id}" in new.id:
            new.id = new.id.replace(plain.id, task.domain.name.replace(" ", "-"))
        _merge(result.findings, new)
    return observations


def _see_past_mistake(examiner: Examiner) -> None:
    """A mistake on every input hides the conventions; naming it brings them back."""
    if cause := plain_mistake(examiner):
        examiner.settings = conventions.with_choices(examiner.settings, cause.picks)
        examiner.identified += cause.picks


def _mutations(examiner: Examiner, observations: Sequence[Observation]) -> list[Finding]:
    changed = [seen for seen in observations if seen.outcome.mutated]
    if not changed:
        return []
    seen = min(changed, key=lambda o: (o.tier, o.case.rows < 3, o.case.rows))
    summary = f"Changes its argument {' and '.join(seen.outcome.mutated)}."
    result = finding(examiner, seen, "changes-arguments", "fragile", "mutation", summary)
    result.cause, result.fix = "It works in place on the caller's data.", "Work on a copy."
    return [result]


def _merge(findings: list[Finding], new: Finding) -> None:
    def same(known: Finding) -> bool:
        one_crash = new.id.endswith("-fails") and (known.trigger, known.got) == (new.trigger, new.got)
        one_fault = new.kind == "wrong" and not new.cause and known.trigger == new.trigger and known.task != new.task
        return known.kind == new.kind and (known.id == new.id or one_crash or one_fault)

    twin = next(filter(same, findings), None)
    if twin:
        twin.checks += new.checks
    else:
        findings.append(new)


def _summarise(result: Result, main: Examiner, observations: Sequence[Observation]) -> None:
    ran = [seen for seen in observations if seen.status != "skipped"]
    result.findings.sort(key=lambda found: VERDICTS.index(found.kind))
    result.cases = len(ran)
    if main.encoding != "vectors":
        result.conventions["input"] = main.encoding
    result.triggers = dict(Counter(seen.family.trigger for seen in ran))
    result.inconclusive = sum(seen.status == "inconclusive" for seen in ran)
    plain = [seen for seen in ran if seen.family.plain and seen.tier is Tier.ORDINARY]
    if plain and all(seen.status == "passed" for seen in plain):
        result.precision = main.precision
        ulps = [
            o.expectation.error(o.outcome.value) / np.spacing(np.array(o.expectation.size, main.precision))
            for o in plain
        ]
        result.worst_ulp = round(float(max(map(np.max, ulps))), 1)
    skipped = [seen.outcome for seen in observations if seen.status == "skipped"]
    missing = Counter(o.blocked or o.message for o in skipped if o.blocked or "not installed" in o.message)
    result.left_out += [f"{count} cases, because {reason}" for reason, count in missing.items()]
