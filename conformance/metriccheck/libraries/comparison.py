"""Each library's value for one input, beside the exact value, and what explains the difference."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from metricref import InvalidInputError

from ..core.case import Case
from ..core.encoding import Value, to_plain
from ..core.expectation import expect, keywords
from ..core.metric import Metric, Support, Task, options_for
from ..core.scenarios import Scenario, Tier, Trigger
from ..core.schema import Holds
from ..errors import UsageError
from ..judge import battery
from ..judge.calibration import calibrated
from ..judge.diagnosis import diagnose
from ..judge.observation import Observation, Status
from ..judge.profile import Profile
from ..judge.runner import Runner
from ..report import SCHEMA
from ..selection import select
from ..targets import Target

_GIVEN = Scenario("given", Trigger.ORDINARY, "on this input", lambda random: ())
#: How many failures of a scenario must share a cause with the given input.
_WITNESSES = 6


class Standing(StrEnum):
    AGREES = "agrees"
    CONVENTION = "convention"
    DEFECT = "defect"
    INCONCLUSIVE = "inconclusive"
    NO_VALUE = "no value"


@dataclass(frozen=True)
class LibraryValue:
    library: str
    subject: str
    value: Value | None
    standing: Standing
    explanation: str


@dataclass(frozen=True)
class Comparison:
    metric: str
    case: dict[str, Any]
    #: None where the textbook has no value, and then `undefined` says why.
    exact: Value | None
    undefined: str
    answers: list[LibraryValue]

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(dataclasses.asdict(self))}


def _posed(metric: Metric, data: Case) -> tuple[Task, Case]:
    """The first task that the input fits, and the input in that task's form."""
    posed = [(task, case) for task in metric.tasks if (case := metric.family.posed(data, task.domain))]
    for task, case in posed:
        if task.domain.admits(case):
            return task, case
    if posed:
        return posed[0]  # The reference will say what is wrong with it.
    kinds = ", ".join(task.domain.name for task in metric.tasks)
    raise UsageError(f"This input is of no kind that {metric.name} takes ({kinds}). Check its shape and its labels.")


def compare(targets: Sequence[Target], metric: Metric, case: Case, seed: int = 0) -> Comparison:
    task, case = _posed(metric, case)
    if unknown := set(case.options) - keywords(metric):
        raise UsageError(f"{metric.name} has no option {', '.join(unknown)}. See metriccheck explain {metric.name}.")
    offered = {name: v for name, v in options_for(task.offered, case).items() if name in keywords(metric)}
    if needed := [name for name, v in offered.items() if isinstance(v, np.ndarray) and name not in case.options]:
        raise UsageError(f"{metric.name} needs {needed[0]}. Give it as --option {needed[0]}=1,2,4.")
    # The judge gives these options to each library that takes them.
    posed = case.but(options={**offered, **case.options})
    try:
        textbook = expect(metric, posed, task.defaults, 0.0)
    except InvalidInputError as error:
        raise UsageError(f"{metric.name} cannot be computed: {error}") from error
    answers = []
    for target in targets:
        for subject, _ in select(target, target.contents().subjects, [metric.name]).jobs:
            profiles = calibrated(runner := Runner(target, subject), metric, seed)
            if profile := _taking(profiles, task, case):
                answers.append(LibraryValue(target.name, subject.name, *_answer(runner, profile, case)))
    if not answers:
        raise UsageError(f"None of these has {metric.name} for {task.domain.name} input. Name another library.")
    return Comparison(metric.name, posed.to_json(), textbook.value, textbook.undefined, answers)


def _taking(profiles: Sequence[Profile], task: Task, case: Case) -> Profile | None:
    """That of the input's own task, unless the subject takes the input only in another shape, as in a batch."""
    if profiles and profiles[0].metric.family.schema.truth.holds is Holds.TEXT:
        # Every task is a shape of the same sentences.
        fitting = [one for one in profiles if one.domain.admits(case)]
        return min(fitting, key=lambda one: not one.matches, default=None)
    own = next((one for one in profiles if one.task is task), None)
    if own and own.matches:
        return own
    shapes = (one for one in profiles if task.support is one.task.support is Support.OPTIONAL and one.matches)
    return next((one for one in shapes if one.task.defaults == task.defaults and one.domain.admits(case)), own)


def _answer(runner: Runner, profile: Profile, case: Case) -> tuple[Value | None, Standing, str]:
    if not profile.subject.accepts(case):
        return None, Standing.NO_VALUE, "it does not take these weights or options"
    (seen,) = runner.observe(profile, _GIVEN, [case])
    if seen.outcome.value is None:
        return None, Standing.DEFECT if seen.outcome.fatal else Standing.NO_VALUE, seen.outcome.message
    if seen.failed:
        return seen.outcome.value, Standing.DEFECT, _cause(runner, profile, seen)
    return seen.outcome.value, *_explain(profile, seen)


def _explain(profile: Profile, seen: Observation) -> tuple[Standing, str]:
    if seen.status is Status.UNDEFINED:
        return Standing.CONVENTION, "its answer where the metric is undefined"
    if seen.status is Status.INCONCLUSIVE:
        return Standing.INCONCLUSIVE, f"it works in {profile.precision}, which cannot resolve this input"

    def is_right_without(names: Collection[str]) -> bool:
        return profile.expect(seen.case, profile.without(names)).admits(seen.outcome.value)

    if is_right_without(profile.settings):
        is_exact = seen.outcome.value == seen.expectation.value
        return Standing.AGREES, "" if is_exact else f"within {profile.precision} rounding"
    choices = [choice for _, choice in profile.picks]
    decisive = [choice for choice in choices if not is_right_without(choice.names)]
    return Standing.CONVENTION, "; ".join(choice.text.format(**profile.settings) for choice in decisive or choices)


def _cause(runner: Runner, profile: Profile, seen: Observation) -> str:
    """A mistaken formula that gives this value, and also the library's wrong values on generated cases."""
    scenarios: dict[str, list[Observation]] = defaultdict(list)
    for other in battery.run(runner, profile).observations:
        if other.failed and other.outcome.finite and other.tier is not Tier.INVALID and not other.variation:
            scenarios[other.scenario.id].append(other)
    for witnesses in [group for group in scenarios.values() if len(group) > 1]:
        cause = diagnose(runner, profile, [*witnesses[:_WITNESSES], seen], calibrated=profile.matches)
        if cause and cause.reproduces(seen, sharply=True):
            return cause.text
    return f"No convention or known mistake gives this value; under its conventions it is {seen.expectation.value}."
