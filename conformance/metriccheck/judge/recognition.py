"""Tells which metric a function computes, from its values alone."""

from __future__ import annotations

from collections.abc import Sequence

from ..catalogue import METRICS, families_in_use, in_use, is_own
from ..catalogue.naming import suggested_by
from ..core.metric import Metric, Task
from ..core.outcome import Outcome
from .calibration import calibrated, is_required, with_container
from .conventions import COARSE, identify_evident, matches, probes
from .diagnosis import plain_mistake
from .profile import Agreement, Profile
from .runner import Runner

#: With no name to go by, this share of the plain probes must match.
_QUORUM = 0.75
#: The scenario in which a domain of scores holds only 0 and 1.
_HARD_SCORES = "hard-scores"


def first_answer(runner: Runner, first: Metric | None = None) -> Outcome:
    """What it makes of plain input of any family: the first answer, or else the first refusal."""
    refusals = []
    for metric in [*filter(None, [first]), *families_in_use().values()]:
        blank = Profile.blank(runner.subject, metric, metric.tasks[0])
        plain = blank.cases(blank.domain.plain)[:1]
        for container in runner.containers(metric.family) if plain else ():
            (outcome,) = runner.run(blank.but(container=container), plain)
            if outcome.blocked:
                # A library may try its luck once, as it is first used.
                (outcome,) = runner.run(blank.but(container=container), plain)
            if outcome.parts or outcome.fatal or outcome.blocked or outcome.value is not None:
                return outcome
            refusals.append(outcome)
    return refusals[0]


def recognise(runner: Runner) -> Metric | None:
    """Of the metrics that fit, the one that needs the fewest conventions; among those, the first."""
    fits: list[tuple[int, int, Metric]] = []
    for metric in in_use():
        for rank, task in enumerate(metric.tasks):
            profile = _unidentified(runner, metric, task)
            if runner.fatal:
                return None
            if not runner.misreads(profile) and (identified := identify_evident(runner, profile, _QUORUM)):
                fits.append((len(identified.picks), rank, metric))
                break
        if fits and fits[-1][:2] == (0, 0):
            break
    if not fits:
        return None
    best = min(fits, key=lambda fit: fit[:2])[2]
    if is_own(best):
        return best
    if rivals := _rivals_of(runner, best):
        return next((rival.metric for rival in rivals if _matches_on_hard_scores(runner, rival)), None)
    return None if _only_coincides(runner, calibrated(runner, best)) else best


def is_meant_as(runner: Runner, metric: Metric) -> bool:
    """It computes this metric or a known mistake in it, or it has the metric's name and reads its input."""
    profiles = calibrated(runner, metric)
    if any(profile.matches for profile in profiles):
        return not _only_coincides(runner, profiles)
    reading = [profile for profile in profiles if profile.answers and profile.domain.understood_by]
    if reading and suggested_by(runner.subject.name) is metric:
        return True
    return any(profile.answers and plain_mistake(runner, profile) for profile in reading or profiles[:1])


def _unidentified(runner: Runner, metric: Metric, task: Task) -> Profile:
    return with_container(runner, Profile.blank(runner.subject, metric, task), runner.containers(metric.family))


def _only_coincides(runner: Runner, profiles: Sequence[Profile]) -> bool:
    main, *others = profiles
    differs = any(one.agreement is Agreement.DIFFERS and is_required(runner, one, main) for one in others)
    return main.metric.family.may_only_coincide(runner.behaviour(main), differs)


def _rivals_of(runner: Runner, metric: Metric) -> list[Profile]:
    """The metrics of another family, if the subject shows that it belongs there."""
    others = [other for other in METRICS.values() if other.tasks[0].domain.scenario(_HARD_SCORES)]
    profiles = (_unidentified(runner, other, other.tasks[0]) for other in others if other.family is not metric.family)
    return [one for one in profiles if one.metric.family.is_meant_despite(metric.family, runner.behaviour(one))]


def _matches_on_hard_scores(runner: Runner, profile: Profile) -> bool:
    hard = probes(runner, profile, [_HARD_SCORES])
    return matches(profile, hard, COARSE) >= _QUORUM * len(hard) > 0


def namesake_meant(runner: Runner, named: Metric) -> Metric | None:
    """Another family's metric of the same name, if the subject shows that it is that one and not this."""
    others = [other for other in METRICS.values() if other.namesake == named.name]
    if not others or any(profile.matches for profile in calibrated(runner, named)):
        return None
    for other in others:
        # Both families may take labels and scores, and then only the values tell them apart.
        if any(one.matches or (one.answers and not one.domain.scored) for one in calibrated(runner, other)):
            return other
    return None
