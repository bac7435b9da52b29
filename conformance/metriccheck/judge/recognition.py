"""Tells which metric a function computes, from its values alone."""

import itertools
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..catalogue import METRICS, families_in_use, in_use, is_own
from ..catalogue.naming import suggested_by
from ..core.case import Case
from ..core.expectation import Expectation
from ..core.metric import Metric, Task
from ..core.outcome import Outcome, Raised
from ..core.scenarios import Domain, Tier, Trigger
from ..report import Verdict
from ..targets import Subject
from ..worker.signatures import named_as_pair
from .calibration import calibrated, is_required, with_container
from .conventions import COARSE, combinations, identify_evident, matches, probes
from .diagnosis import diagnose, plain_mistake
from .observation import Observation
from .profile import Agreement, Profile
from .runner import Runner

#: With no name to go by, this share of the plain probes must match. A fallback may spoil one or two.
_QUORUM = 0.9
#: With more conventions than this, some metric fits almost any function of 0 and 1.
_MOST_PICKS = 2
#: The scenario in which a domain of scores holds only 0 and 1.
_HARD_SCORES = "hard-scores"
#: Other formulas part from a metric on ordinary input of these kinds.
_TELLING = (Trigger.ORDINARY, Trigger.TIES, Trigger.SIGN, Trigger.OFFSET)
_TELLING_CASES = 12
#: Without it, files that are checked side by side would each work out the same values.
_FIRST_VALUES = threading.Lock()
#: NumPy's words when an array is handed to `float` or to the `math` module.
_ARRAY_FOR_A_NUMBER = re.compile(r"^TypeError: only \S+ arrays can be converted to Python scalars")


class FirstAnswer(NamedTuple):
    outcome: Outcome
    #: The metric whose plain case it was given, and that case's length.
    metric: Metric
    rows: int


def first_answer(runner: Runner, first: Metric | None = None) -> FirstAnswer:
    """What it makes of plain input of any family: the first answer, or else the first refusal."""
    refusals = []
    metrics = [*filter(None, [first]), *families_in_use().values()]
    for metric, task in [(one, task) for one in metrics for task in one.main_tasks]:
        for case, outcome in _first_outcomes(runner, metric, task):
            answer = FirstAnswer(outcome, metric, case.rows)
            if outcome.parts or outcome.fatal or outcome.blocked or outcome.value is not None:
                return answer
            refusals.append(answer)
    return next((answer for answer in refusals if answer.outcome.raised is Raised.BROKEN), refusals[0])


def _first_outcomes(runner: Runner, metric: Metric, task: Task) -> Iterator[tuple[Case, Outcome]]:
    """On the task's first plain case, in each container in turn."""
    blank = Profile.blank(runner.subject, metric, task)
    case = _first_case(task.domain)
    if case and runner.subject.accepts(case):
        for container in runner.containers(metric.family):
            yield case, runner.once(blank.but(container=container), case)


@cache
def _first_case(domain: Domain) -> Case | None:
    return next(iter(domain.cases(domain.plain, seed=0)), None)


def recognise(runner: Runner) -> Profile | None:
    """Of the metrics that fit, the one that needs the fewest conventions; among those, the first."""
    fits: list[Profile] = []
    for metric in in_use():
        fits += itertools.islice(filter(None, (_fit(runner, metric, task) for task in metric.tasks)), 1)
        if runner.fatal or (fits and _distance(fits[-1]) == (0, 0)):
            break
    return None if runner.fatal else _best_of(runner, fits)


def _best_of(runner: Runner, fits: Sequence[Profile]) -> Profile | None:
    """If the nearest only coincides, an earlier family's may still hold, as for labels that are taken for answers."""
    best = min(fits, key=_distance, default=None)
    if best is None or is_own(best.metric):
        return best
    if rivals := _rivals_of(runner, best.metric):
        return next((rival for rival in rivals if _matches_on_hard_scores(runner, rival)), None)
    if not _only_coincides(runner, calibrated(runner, best.metric)):
        return best
    return _best_of(runner, list(itertools.takewhile(lambda fit: fit.metric.family is not best.metric.family, fits)))


def _distance(profile: Profile) -> tuple[int, int]:
    metric = profile.metric
    return len(profile.picks), 0 if profile.task in metric.main_tasks else list(metric.tasks).index(profile.task)


def _fit(runner: Runner, metric: Metric, task: Task) -> Profile | None:
    value = next((one.value for _, one in _first_outcomes(runner, metric, task) if one.value is not None), None)
    if value is None:
        return None
    with _FIRST_VALUES:
        expected = _first_values(metric, task, frozenset(runner.subject.options), tuple(runner.subject.required))
    # An allowance that admits anything would start a search through every combination of conventions.
    admitting = (one for one in expected if one.admits(value, COARSE))
    if not any(one.conclusive or one.relative_error(value) <= COARSE for one in admitting):
        return None
    blank = _unidentified(runner, metric, task)
    profile = None if runner.misreads(blank) else identify_evident(runner, blank, _QUORUM)
    return profile if profile and len(profile.picks) <= _MOST_PICKS else None


@lru_cache(maxsize=4096)
def _first_values(metric: Metric, task: Task, options: frozenset[str], required: tuple[str, ...]) -> list[Expectation]:
    """On the task's first case, under each simple set of conventions. They rule out nearly every metric at once."""
    blank = Profile.blank(Subject("", options=dict.fromkeys(options, ""), required=required), metric, task)
    case = _first_case(task.domain)
    assert case is not None
    case = blank.prepare(case)
    return [blank.following(picks).model(case) for picks in combinations(blank, case) if len(picks) <= _MOST_PICKS]


def where_it_departs(runner: Runner, profile: Profile) -> str | None:
    """The words for some telling input on which a function that was recognised by value is not that metric."""
    matching = [one for one in calibrated(runner, profile.metric) if one.matches and one.task.tier <= Tier.EDGE]
    departures = (failures for one in matching or [profile] for failures in _departures(runner, one))
    return next((failures[0].scenario.when for failures in departures), None)


def _departs_for_no_known_reason(runner: Runner, profile: Profile) -> bool:
    failures = next(_departures(runner, profile), None)
    return failures is not None and diagnose(runner, profile, failures) is None


def _departures(runner: Runner, profile: Profile) -> Iterator[list[Observation]]:
    """The clearly wrong values in each telling scenario that has some."""
    for scenario in profile.domain.scenarios:
        tier = profile.metric.tiers.get(scenario.id, scenario.tier)
        if scenario.trigger in _TELLING and tier in (Tier.ORDINARY, Tier.EDGE):
            seen = runner.observe(profile, scenario, profile.cases(scenario)[:_TELLING_CASES])
            if failures := [one for one in seen if one.failed and one.kind is Verdict.WRONG and one.severity > COARSE]:
                yield failures


def is_meant_as(runner: Runner, metric: Metric) -> bool:
    """It computes this metric or a known mistake in it, or it has the metric's name and reads its input."""
    profiles = calibrated(runner, metric)
    if matching := next((profile for profile in profiles if profile.matches), None):
        is_other = not matching.domain.understood_by and _departs_for_no_known_reason(runner, matching)
        return not (is_other or _only_coincides(runner, profiles))
    reading = [profile for profile in profiles if profile.answers and profile.domain.understood_by]
    if reading and suggested_by(runner.subject.name) is metric:
        return True
    return any(one.answers and plain_mistake(runner, one) for one in reading or profiles[: len(metric.main_tasks)])


def refusal_of(runner: Runner, metric: Metric) -> Outcome | None:
    """Why no case of this metric gets a value that can be judged, if none does. Broken code is judged all the same."""
    profiles = calibrated(runner, metric)
    if runner.fatal or any(profile.matches for profile in profiles):
        return None
    if any(profile.answers for profile in profiles) and not _is_only_a_guess(runner, profiles[0]):
        return None
    outcomes = [answer.outcome for answer in runner.answers(profiles[0], profiles[0].domain.plain)]
    is_broken = any(outcome.raised is Raised.BROKEN for outcome in outcomes)
    return None if is_broken or _takes_neither_arrays_nor_numbers(runner, profiles[0], outcomes[0]) else outcomes[0]


def _is_only_a_guess(runner: Runner, profile: Profile) -> bool:
    """Any function of two numbers gives a value for each row, so its parameters or a known mistake must confirm it."""
    names = list(profile.subject.data_names.values())
    takes_a_pair = len(names) == 2 and named_as_pair(*names)
    return profile.layout.reads_lists and not takes_a_pair and plain_mistake(runner, profile) is None


def _takes_neither_arrays_nor_numbers(runner: Runner, profile: Profile, outcome: Outcome) -> bool:
    """It computes with the arrays and takes the result for one number, yet it is no function of single numbers."""
    case = _first_case(profile.domain)
    if case is None or not _ARRAY_FOR_A_NUMBER.search(outcome.message):
        return False
    return runner.once(profile.but(container="only_row"), case.take([0])).raised is Raised.ACCIDENT


def _unidentified(runner: Runner, metric: Metric, task: Task) -> Profile:
    return with_container(runner, Profile.blank(runner.subject, metric, task), runner.containers(metric.family))


def _only_coincides(runner: Runner, profiles: Sequence[Profile]) -> bool:
    main = next((one for one in profiles if one.matches and one.task in one.metric.main_tasks), profiles[0])
    others = [one for one in profiles if one is not main]
    differing = [one for one in others if one.agreement is Agreement.DIFFERS and one.task.required_if]
    if any(is_required(runner, one, main) and not plain_mistake(runner, one) for one in differing):
        return True
    return main.metric.family.may_only_coincide(runner.behaviour(main), [runner.behaviour(one) for one in differing])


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
