"""Learns how a subject wants its input, and gives its profile on each of a metric's tasks."""

from collections.abc import Sequence

from ..core.metric import Metric, Support
from ..core.scenarios import Layout
from .conventions import identify_evident, plain_probes
from .precision import with_precision
from .profile import Agreement, Profile
from .runner import Runner


def calibrated(runner: Runner, metric: Metric, seed: int = 0) -> list[Profile]:
    """Each task starts from what was found on the first one that matched."""
    subject, profiles = runner.subject, list[Profile]()
    for task in metric.tasks:
        if subject.tasks is not None and task.domain.name not in subject.tasks:
            continue
        leading = next((profile for profile in profiles if profile.matches), None)
        profiles.append(_on_task(runner, Profile.blank(subject, metric, task, seed), leading))
        if runner.fatal and not any(profile.matches for profile in profiles):
            break
    return [_unless_by_accident(profile, profiles) for profile in profiles]


def _unless_by_accident(profile: Profile, profiles: Sequence[Profile]) -> Profile:
    """If it is right in one layout, a wrong number in another does not show that it takes that one."""
    right_in, first = [other.layout for other in profiles if other.matches], profile.domain.layouts[0]
    if right_in and profile.layout not in (first, *right_in):
        return profile.but(layout=first, agreement=Agreement.REFUSES)
    return profile


def _on_task(runner: Runner, blank: Profile, leading: Profile | None) -> Profile:
    """In the first layout in which it matches, or else in the first in which it answers."""
    layouts, containers = blank.domain.layouts, runner.containers(blank.metric.family)
    if leading:
        shared = [
            (convention, choice) for convention, choice in leading.picks if convention in blank.metric.conventions
        ]
        fitted = {name: leading.settings[name] for _, choice in shared for name in choice.names}
        blank, containers = blank.following(shared, **fitted).but(precision=leading.precision), [leading.container]
        if leading.layout in layouts:
            layouts = list(dict.fromkeys([leading.layout, layouts[0]]))
    attempts: list[Profile] = []
    for layout in layouts:
        if attempts and not _is_worth_trying(layout, attempts[0].agreement):
            continue
        attempts.append(attempt := _in_layout(runner, blank.but(layout=layout), containers))
        if attempt.matches:
            return attempt
        if attempt.agreement is Agreement.CRASHES:
            break
    # A function of class scores reads a single column as a table with one class.
    trusted = [one for one in attempts if one is attempts[0] or one.layout.reads_lists or not blank.domain.scored]
    if answering := next((attempt for attempt in trusted if attempt.answers), None):
        return answering
    if blank.offers and attempts[0].agreement is Agreement.REFUSES and _has_optional_offers(blank) and not leading:
        unoffered = _on_task(runner, blank.but(offers=False), leading)
        return unoffered if unoffered.matches else attempts[0]
    return attempts[0]


def _is_worth_trying(layout: Layout, first: Agreement) -> bool:
    if first is Agreement.UNREADABLE or layout.reads_lists:
        return first is Agreement.UNREADABLE and layout.reads_lists
    return first is Agreement.REFUSES or layout.outranks_a_wrong_value


def _has_optional_offers(profile: Profile) -> bool:
    plain = profile.cases(profile.domain.plain)[:1]
    return any(profile.prepare(case).options.keys() - {*case.options, *profile.subject.required} for case in plain)


def _in_layout(runner: Runner, profile: Profile, containers: Sequence[str]) -> Profile:
    crashes_before = len(runner.fatal)
    profile = with_container(runner, profile, containers)
    if (plain := plain_probes(runner, profile)) and not runner.misreads(profile):
        if identified := identify_evident(runner, profile, profile.domain.quorum):
            return with_precision(runner, identified).but(agreement=Agreement.MATCHES)
        gives_lists = all(isinstance(one.outcome.value, list) for one in plain)
        is_unreadable = gives_lists and profile.task in profile.metric.main_tasks
        return profile.but(agreement=Agreement.UNREADABLE if is_unreadable else Agreement.DIFFERS)
    return profile.but(agreement=Agreement.CRASHES if len(runner.fatal) > crashes_before else Agreement.REFUSES)


def with_container(runner: Runner, profile: Profile, containers: Sequence[str]) -> Profile:
    """The first of them in which the subject returns a value."""
    for container in containers:
        attempt = profile.but(container=container)
        outcomes = [answer.outcome for answer in runner.answers(attempt, attempt.domain.plain)]
        if any(outcome.value is not None or outcome.fatal for outcome in outcomes):
            return attempt
    return profile.but(container=containers[0])


def is_required(runner: Runner, profile: Profile, main: Profile) -> bool:
    """Whether a subject that is right on its main task, and not on this one, is meant for this one too."""
    if shows := profile.task.required_if:
        return shows(runner.behaviour(main), runner.behaviour(profile))
    return profile.task.support is Support.REQUIRED
