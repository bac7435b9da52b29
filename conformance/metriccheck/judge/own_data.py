"""The user's own data, as one more case. A wrong value on it is wrong, however unusual the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..core.case import Case
from ..core.expectation import TOO_WIDE, VISIBLE
from ..core.outcome import Reply
from ..core.scenarios import Scenario, Tier, Trigger
from ..report import OwnData, Verdict
from .evidence import Evidence
from .grouping import findings_in
from .observation import Observation, Status
from .profile import Profile
from .runner import Runner


class _NotJudged(Exception):
    """The message completes "left out your data, because ..."."""


def run(runner: Runner, profiles: Sequence[Profile], data: Case) -> tuple[OwnData, Evidence]:
    try:
        profile, seen = _on_first_task_that_fits(runner, profiles, data)
    except _NotJudged as reason:
        # One file may hold metrics for quantities and for classes, and the data suits only some of them.
        status = OwnData.NOT_JUDGED if profiles[0].metric.family.suits(data) else OwnData.OF_ANOTHER_KIND
        return status, Evidence(left_out=[f"your data, because {reason}"])
    # What the docstring declares was settled on the generated cases.
    evidence = Evidence([seen], findings_in(runner, profile.but(subject=replace(profile.subject, doc="")), [seen]))
    if data.sample_weight is not None and seen.case.sample_weight is None:
        evidence.left_out.append("your weights, which it does not take")
    for found in evidence.findings:
        if found.kind is not Verdict.ERROR and seen.severity > VISIBLE:
            found.kind = Verdict.WRONG
    return OwnData.JUDGED, evidence


def _on_first_task_that_fits(runner: Runner, profiles: Sequence[Profile], data: Case) -> tuple[Profile, Observation]:
    metric = profiles[0].metric
    data = data if "sample_weight" in runner.subject.options else data.but(sample_weight=None)
    if len(metric.main_tasks) > 1:
        # Its answers in the other shapes mean nothing.
        profiles = [profiles[0], *(profile for profile in profiles[1:] if profile.matches)]
    attempts = [attempt for profile in profiles if (attempt := _on_task(runner, profile, data))]
    if not attempts:
        raise _NotJudged(f"it is not input that {metric.name} is defined for")
    profile, seen = next((pair for pair in attempts if pair[1].outcome.value is not None), attempts[0])
    if seen.status is Status.UNDEFINED:
        raise _NotJudged(f"{metric.name} has no value on it ({seen.expectation.undefined})")
    if seen.status is Status.INCONCLUSIVE:
        raise _NotJudged(f"in {profile.precision}, rounding alone may change the value by over {TOO_WIDE:.0%}")
    if not seen.decided:
        raise _NotJudged(f"it answers with {seen.outcome.message}")
    return profile, seen


def _on_task(runner: Runner, profile: Profile, data: Case) -> tuple[Profile, Observation] | None:
    """The call that says most: one that fails, or else one that passes."""
    domain = profile.domain
    if (case := profile.metric.family.posed(data, domain)) is None:
        return None
    calls = [case.take([row]) for row in range(case.rows)] if domain.by_row else [case]
    attempts = [_observe(runner, profile, call) for call in calls if domain.admits(call)]
    return min(attempts, key=lambda pair: (not pair[1].failed, not pair[1].passed), default=None)


def _observe(runner: Runner, profile: Profile, case: Case) -> tuple[Profile, Observation]:
    scenario = Scenario("your-data", Trigger.ORDINARY, "on your data", lambda _: [case], is_given=True)
    attempts = [(reading, runner.observe(reading, scenario, [posed])[0]) for reading, posed in _readings(profile, case)]
    reading, seen = next((pair for pair in attempts if pair[1].passed), attempts[0])
    may_refuse = profile.task is not profile.metric.tasks[0] or not _has_usual_labels(profile, case)
    return reading, replace(
        seen, tier=Tier.EDGE if may_refuse and seen.outcome.kind is Reply.REFUSAL else Tier.ORDINARY
    )


def _readings(profile: Profile, case: Case) -> Iterator[tuple[Profile, Case]]:
    """Where nothing says which class is positive, the value for either is right."""
    settings = {**profile.metric.defaults, **profile.settings}
    if settings.get("average") != "binary":
        yield profile, case
        return
    classes = np.unique(np.concatenate([case.truth.ravel(), case.prediction.ravel()]))[::-1].tolist()
    if settings["pos_label"] in classes:
        yield profile, case
    elif "pos_label" in profile.subject.options:
        yield profile, case.with_options({"pos_label": classes[0]})
    else:
        yield from ((profile.following([], pos_label=label), case) for label in classes)


def _has_usual_labels(profile: Profile, case: Case) -> bool:
    """A function may refuse any others, and a single row."""
    plain = profile.domain.cases(profile.domain.plain, profile.seed)[0]
    if plain.truth.dtype.kind == "i":
        classes = np.unique(case.truth).tolist()
        if classes not in (list(range(len(classes))), np.unique(plain.truth).tolist()):
            return False
    return profile.domain.tier(case) is Tier.ORDINARY
