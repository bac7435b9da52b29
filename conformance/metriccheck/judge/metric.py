"""The whole check of one implementation of one metric."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.case import Case, Settings
from ..core.metric import Metric, Support
from ..core.scenarios import Tier, Trigger
from ..core.schema import TELLING_ROWS
from ..report import Finding, Result, Verdict, at_least
from ..targets import Subject, Target
from . import battery, digits, direction, laws, own_data, streaming, switches, thresholds, undefined, variants
from .calibration import calibrated, is_required
from .diagnosis import plain_mistake
from .evidence import Evidence, check_id, finding
from .grouping import Declared, findings_in
from .observation import Observation, Status, observed
from .profile import Agreement, Profile
from .remedies import add_fixes
from .runner import Runner


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    #: The conventions that the user intends. None accepts any that is recognised.
    pins: Settings | None = None
    #: The user's own data, to be judged beside the generated cases.
    data: Case | None = None
    #: Whether limits count as fragile.
    limits: bool = False


def judge_metric(target: Target, subject: Subject, metric: Metric, plan: Plan) -> tuple[Result, list[Observation]]:
    try:
        return _judged(Runner(target, subject), metric, plan)
    except Declared as declared:
        return _under_its_declared_formula(target, subject, plan, declared)


def _under_its_declared_formula(
    target: Target, subject: Subject, plan: Plan, declared: Declared
) -> tuple[Result, list[Observation]]:
    """Pins say that the user intends the usual formula, whatever the docstring says."""
    undeclared, metric = Runner(target, replace(subject, doc="")), declared.cause.profile.metric
    if plan.pins is not None:
        return _judged(undeclared, metric, plan)
    result, observations = _judged(undeclared, declared.cause.as_metric(), plan)
    summary = f"as its docstring says: {declared.cause.text[0].lower()}{declared.cause.text[1:-1]}"
    result.add(replace(declared.finding, kind=Verdict.VARIANT, summary=summary, cause=None, fix=None, allowed=None))
    return result, observations


def _judged(runner: Runner, metric: Metric, plan: Plan) -> tuple[Result, list[Observation]]:
    subject = runner.subject
    result = Result(runner.target.name, metric.name, subject.name, file=subject.file, line=subject.line)
    result.limits_count = plan.limits
    profiles = calibrated(runner, metric, plan.seed)
    main = main_profile(runner, profiles)
    if message := battery.wants_other_weights(runner, main):
        options = {name: keyword for name, keyword in subject.options.items() if name != "sample_weight"}
        result, observations = _judged(runner.as_subject(replace(subject, options=options)), metric, plan)
        result.left_out.append(f"sample weights, for which it wants something else: {message}")
        return result, observations
    others = [profile for profile in profiles if profile is not main]
    main = _past_its_mistake(runner, main)
    evidence = _on_main_task(runner, main, plan.pins)
    evidence.record_in(result)
    observations = evidence.observations
    for profile in others:
        if reason := _why_left_out(profile, result, observations):
            result.leave_out_task(f"{profile.domain.name} input, {reason}")
        else:
            evidence = _on_other_task(runner, profile, main, plan.pins, result)
            evidence.record_in(result)
            observations += evidence.observations
    if plan.data is not None:
        result.own_data, evidence = own_data.run(runner, [main, *others], plan.data)
        evidence.record_in(result)
        observations += evidence.observations
    _summarise(result, main, observations)
    add_fixes(runner, metric.family, result, observations)
    return result, observations


def main_profile(runner: Runner, profiles: Sequence[Profile]) -> Profile:
    """That of the task which the implementation is meant for."""
    answering = [profile for profile in profiles if profile.answers]
    for profile in answering:
        if profile.matches or profile.task.support is Support.REQUIRED:
            return profile
    # It is right nowhere, so take the task on which its mistake can be named.
    return next((profile for profile in answering if plain_mistake(runner, profile)), (answering or profiles)[0])


def _past_its_mistake(runner: Runner, profile: Profile) -> Profile:
    """A mistake on every input hides the conventions; naming it brings them back."""
    cause = plain_mistake(runner, profile) if profile.agreement is Agreement.DIFFERS else None
    return cause.profile if cause else profile


def _why_left_out(profile: Profile, result: Result, observations: Sequence[Observation]) -> str | None:
    if profile.agreement in (Agreement.REFUSES, Agreement.UNREADABLE):
        return "which it refuses"
    if profile.agreement is Agreement.DIFFERS and profile.task.support is Support.OPTIONAL:
        return "which it is not meant for"
    wrong_on_plain = any(seen.scenario.plain and seen.failed and seen.kind is Verdict.WRONG for seen in observations)
    has_failed = (wrong_on_plain and result.failures()) or result.verdict == Verdict.ERROR
    return "because plainer input already fails" if has_failed else None


def _on_main_task(runner: Runner, profile: Profile, pins: Settings | None) -> Evidence:
    evidence = battery.run(runner, profile) if profile.answers else Evidence(runner.on_plain(profile))
    if profile.answers and not runner.fatal:
        evidence += laws.seeded(runner, profile)
    if profile.answers and not any(
        seen.failed and at_least(seen.kind, Verdict.UNSTABLE) for seen in evidence.observations
    ):
        evidence += laws.search(runner, profile)
    if not any(seen.decided for seen in evidence.observations):
        first = evidence.observations[0]
        summary = f"No case could be run: {first.outcome.message}."
        evidence.findings.append(finding(profile, first, "not-run", Verdict.ERROR, Trigger.ORDINARY, summary))
    evidence.conventions = profile.chosen_settings()
    evidence.recovered = _fixed_inside(profile) if profile.matches else {}
    return _reviewed(runner, profile, evidence, pins)


def _on_other_task(runner: Runner, profile: Profile, main: Profile, pins: Settings | None, so_far: Result) -> Evidence:
    task, plain = profile.task, profile.domain.plain
    is_claimed = profile.answers and task.claimed_by in profile.subject.options
    # A function for two classes agrees with some convention for more on many a small case.
    by_chance = profile.matches and task.required_if and any(seen.failed for seen in runner.on_plain(profile))
    if is_claimed or (profile.matches and not by_chance) or (profile.answers and is_required(runner, profile, main)):
        profile = profile.but(tier=Tier.EDGE if is_claimed else max(task.tier, Tier.EDGE))
        profile = profile if so_far.failures() else _past_its_mistake(runner, profile)
        evidence = battery.run(runner, profile, {found.trigger for found in so_far.findings})
    else:
        # It should have refused this input, so the plain cases are enough to show that.
        profile = profile.but(tier=max(task.tier, Tier.UNUSUAL))
        whole_task = replace(plain, when=f"on {task.domain.name} input", trigger=task.trigger)
        answers = [answer._replace(scenario=whole_task) for answer in runner.answers(profile, plain)]
        evidence = Evidence([observed(profile, answer) for answer in answers])
    evidence.conventions = _further_conventions(profile, main, so_far.conventions)
    evidence = _reviewed(runner, profile, evidence, pins)
    if "undefined" in evidence.conventions:
        evidence.conventions["undefined"] |= so_far.conventions.get("undefined", {})
    for found in evidence.findings:
        found.id = found.id.replace(f"/{plain.id}", f"/{task.domain.name.replace(' ', '-')}")
    return evidence


def _further_conventions(profile: Profile, main: Profile, known: Settings) -> dict[str, Any]:
    """They stand under the task's name if they could be taken for the main task's."""
    own = {name: value for name, value in profile.chosen_settings().items() if (name, value) not in known.items()}
    if profile.task.support is not Support.OPTIONAL and not own.keys() & main.settings.keys():
        return own
    own = {name: value for name, value in own.items() if value == value}
    return {profile.domain.name: own} if own else {}


def _reviewed(runner: Runner, profile: Profile, evidence: Evidence, pins: Settings | None) -> Evidence:
    """With the findings that its observations amount to, and with the checks that need a right formula."""
    seen = evidence.observations
    evidence += Evidence(findings=findings_in(runner, profile, seen) + _mutations(profile, seen))
    if profile.matches:
        evidence += undefined.review(runner, profile, seen) + variants.review(profile, seen, pins)
        evidence += streaming.run(runner, profile) + direction.run(runner, profile)
        if profile.task is profile.metric.tasks[0]:
            evidence += switches.run(runner, profile) + thresholds.run(runner, profile)
    for found in evidence.findings:
        found.curve = None if found.kind is Verdict.VARIANT else digits.curve(found.trigger, evidence.observations)
    return evidence


def _fixed_inside(profile: Profile) -> dict[str, str]:
    """The parameters that it has no argument for, with the values that it uses."""
    parameters = [one.name for one in profile.conventions if not one.probes and not one.departs]
    settings = {**profile.metric.defaults, **profile.settings}
    numbers = {name: settings[name] for name in parameters if isinstance(settings.get(name), int | float)}
    chosen = {name: value for name, value in profile.chosen_settings().items() if name in parameters}
    return {name: str(value) for name, value in (numbers | chosen).items() if name not in profile.subject.options}


def _mutations(profile: Profile, observations: Sequence[Observation]) -> list[Finding]:
    changed = [seen for seen in observations if seen.outcome.mutated]
    if not changed:
        return []
    seen = min(changed, key=lambda one: (one.tier, one.case.rows < TELLING_ROWS, one.case.rows))
    summary = f"Changes its argument {' and '.join(seen.outcome.mutated)}."
    found = finding(profile, seen, "changes-arguments", Verdict.FRAGILE, Trigger.MUTATION, summary)
    found.cause, found.fix = "It works in place on the caller's data.", "Work on a copy."
    found.checks = [check_id(profile, seen.check)]
    return [found]


def _summarise(result: Result, main: Profile, observations: Sequence[Observation]) -> None:
    ran = [seen for seen in observations if seen.status is not Status.SKIPPED]
    result.cases = len(ran)
    if main.layout is not main.domain.layouts[0]:
        result.conventions["input"] = main.layout.name
    result.triggers = dict(Counter(seen.trigger.value for seen in ran))
    result.inconclusive = sum(seen.status is Status.INCONCLUSIVE for seen in ran)
    plain = [seen for seen in ran if seen.scenario.plain and seen.tier is Tier.ORDINARY]
    if plain and all(seen.passed for seen in plain):
        result.precision = main.precision
        result.worst_ulp = round(max(_error_in_ulps(seen, main.precision) for seen in plain), 1)
    skipped = [seen.outcome for seen in observations if seen.status is Status.SKIPPED]
    reasons = Counter(
        outcome.blocked or outcome.message for outcome in skipped if outcome.blocked or outcome.lacks_means
    )
    result.left_out += [f"{count} cases, because {reason}" for reason, count in reasons.items()]
    result.left_out += _refusals(observations)
    result.untried_parameters = _untried_parameters(main.subject, ran)


def _refusals(observations: Sequence[Observation]) -> list[str]:
    """Of ordinary input. They are no findings, but that input was not checked."""
    refused: dict[Trigger, list[Observation]] = defaultdict(list)
    for seen in observations:
        if seen.status is Status.REFUSED and seen.needs_a_value:
            refused[seen.trigger].append(seen)
    return [
        f"{len(group)} cases that it refuses, as {group[0].scenario.when}: {group[0].outcome.message.splitlines()[0]}"
        for group in refused.values()
    ]


def _untried_parameters(subject: Subject, observations: Sequence[Observation]) -> list[str]:
    given = {name for seen in observations if seen.outcome.value is not None for name in seen.case.keywords()}
    tried = {*subject.data_names.values(), *(subject.options.get(name) for name in given)}
    return [name for name, default in subject.signature.items() if default and name not in tried]


def _error_in_ulps(seen: Observation, precision: str) -> float:
    expectation = seen.expectation
    return float(np.max(expectation.error(seen.outcome.value) / np.spacing(np.array(expectation.size, precision))))
