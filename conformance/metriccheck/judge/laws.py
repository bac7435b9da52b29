"""Holds a target to its metric's laws: on seeded cases, and then by a search among short ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricref import UndefinedMetricError

from ..core.case import Case
from ..core.expectation import factor
from ..core.metric import Law, LawTrial
from ..core.scenarios import Scenario, Trigger
from ..report import LawStatus, Verdict, at_least
from .battery import budget_of
from .evidence import Evidence
from .observation import Observation, Status
from .profile import Profile
from .runner import Runner

#: Enough to try each of a law's amounts once.
_SEEDED_ROWS = (6, 9, 10, 13, 14, 17)
#: A law's own arithmetic rounds a few times.
_OWN_ROUNDING = 8 * 2.0**-53
#: The battery has run a thousand cases by then, so the search is short.
_SEARCHED_EXAMPLES = 40
#: Under a small bound, values repeat and are 0 more often.
_BOUNDS = (1024, 2, 1024, 16, 256)


def applicable(profile: Profile) -> list[Law]:
    is_first, weighted = profile.task is profile.metric.tasks[0], "sample_weight" in profile.subject.options
    laws = [law for law in profile.metric.laws if is_first or law.on_every_task]
    return [law for law in laws if weighted or law.trigger is not Trigger.WEIGHTS]


def observe(runner: Runner, profile: Profile, law: Law, bases: Sequence[Case]) -> Evidence:
    admits = profile.domain.admits
    trials = [trial for trial in law.trials(bases) if admits(trial.before) and admits(trial.after)]
    cases = list(dict.fromkeys(case for trial in trials for case in (trial.before, trial.after)))
    when = f"against the law that {law.statement[0].lower()}{law.statement[1:-1]}"
    scenario = Scenario(law.id, law.trigger, when, lambda _: cases, law.tier, cancels=law.trigger is Trigger.OFFSET)
    seen = dict(zip(cases, runner.observe(profile, scenario, cases), strict=True))
    statuses = [_status(profile, trial, seen[trial.before], seen[trial.after]) for trial in trials]
    return Evidence(list(seen.values()), laws={law.id: LawStatus.of_all(statuses)})


def _status(profile: Profile, trial: LawTrial, before: Observation, after: Observation) -> LawStatus:
    if trial.law.relation is None:
        return {Status.PASSED: LawStatus.HELD, Status.FAILED: LawStatus.BROKEN}.get(after.status, LawStatus.UNTESTED)
    scale = factor(profile.settings)

    def holds(first: object, second: object) -> bool | None:
        if not (isinstance(first, float) and isinstance(second, float)):
            return None
        values, own_error = (first / scale, second / scale), _OWN_ROUNDING * after.expectation.size / scale
        # The allowances take time to find, and are seldom needed.
        return trial.holds(*values, 0.0, own_error) or trial.holds(
            *values, before.expectation.allowed / scale, own_error + after.expectation.allowed / scale
        )

    try:
        in_theory = holds(before.expectation.value, after.expectation.value)
        in_practice = holds(before.outcome.value, after.outcome.value)
    except ZeroDivisionError, UndefinedMetricError:
        return LawStatus.UNTESTED  # The textbook has no value here, so the law is silent.
    if in_theory is None or in_practice is None:
        return LawStatus.UNTESTED
    if not in_theory:
        return LawStatus.WAIVED
    if not in_practice and (before.failed or after.failed):
        return LawStatus.BROKEN
    return LawStatus.HELD if in_practice and after.status is not Status.INCONCLUSIVE else LawStatus.UNTESTED


def seeded(runner: Runner, profile: Profile) -> Evidence:
    generator, count = np.random.default_rng([profile.seed, 1]), 1 if budget_of(runner, profile) else None
    bases = [profile.domain.sample(generator, rows) for rows in _SEEDED_ROWS[:count]]
    return sum((observe(runner, profile, law, bases) for law in applicable(profile)), Evidence())


def search(runner: Runner, profile: Profile) -> Evidence:
    """The observations of the first example that breaks a law, among short ones with many equal values."""
    from_integers = profile.domain.from_integers
    if from_integers is None or budget_of(runner, profile):
        return Evidence()
    generator = np.random.default_rng([profile.seed, 2])
    laws = [replace(law, amounts=[amount]) for law in applicable(profile) for amount in law.amounts]
    for index, rows in enumerate(sorted(generator.integers(3, 11, _SEARCHED_EXAMPLES))):
        drawn = generator.integers(_BOUNDS[index % len(_BOUNDS)], size=(rows, 3))
        case, law = from_integers(list(map(tuple, drawn.tolist()))), laws[generator.integers(len(laws))]
        seen = observe(runner, profile, law, [case]).observations if profile.domain.admits(case) else []
        # Rare unusual input is the battery's business: a finding that came and went would spoil a baseline.
        if any(one.failed and at_least(one.kind, Verdict.UNSTABLE) for one in seen):
            return Evidence(seen)
    return Evidence()
