"""Names a cause only if the mistaken formula reproduces the subject's values on fresh cases."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ..catalogue.mistakes import mistakes_in
from ..core.bounded import Bounded
from ..core.case import Settings
from ..core.data import Data
from ..core.expectation import Expectation, mistaken
from ..core.metric import Metric, Mistake
from ..core.outcome import is_finite
from ..core.scenarios import Scenario, Tier, Trigger
from ..report import Verdict
from .conventions import combinations
from .observation import Observation
from .profile import Profile
from .runner import Runner

#: A cause must account for all but this share of the error, which leaves room for an epsilon.
_UNEXPLAINED = 1e-4
#: A mistaken value is sharp if its own allowance is under this share of the error that it explains.
_SHARP = 0.1
#: A candidate is first tried on a few failures, which rules out nearly all, and then on fresh cases.
_KNOWN_CASES = 8
_FRESH_CASES, _FRESH_SLOW_CASES = 16, 3
#: One case may be reproduced by chance.
_FEWEST_WITNESSES = 2
#: Every mistake is tried under each combination of conventions, so only the simplest are tried,
#: and none that has a parameter with many values.
_COMBINATIONS, _MANY_CHOICES = 12, 10
#: On longer cases only the mistakes that need length are tried.
LONG = 5000
#: Beyond this, trying the mistakes would take longer than the rest of the check.
_LONGEST = 400_000


@dataclass(frozen=True)
class Cause:
    mistake: Mistake
    #: With the conventions that the mistake had kept from being identified.
    profile: Profile
    variant: Settings

    @property
    def text(self) -> str:
        return self.mistake.cause.format(**{**self.profile.settings, **self.variant})

    @property
    def fix(self) -> str:
        return self.mistake.fix.format(**{**self.profile.settings, **self.variant})

    @property
    def is_declared(self) -> bool:
        pattern = self.profile.metric.family.declarations.get(self.mistake.id)
        return bool(pattern and re.search(pattern, self.profile.subject.doc, re.IGNORECASE | re.MULTILINE))

    def as_metric(self) -> Metric:
        """The mistaken formula as a metric of its own, which has none of the right one's laws or range."""
        metric = self.profile.metric

        def formula(d: Data, s: Settings) -> Bounded:
            return self.mistake.formula(metric.textbook, d, {**s, **self.variant})

        unbounded = replace(metric, low=-math.inf, high=math.inf, best_only_if_perfect=False)
        return replace(unbounded, textbook=formula, most_exact_rows=0, laws=metric.laws[:1], tasks=metric.tasks[:1])

    def predicts_where_digits_are_lost(self, observations: Sequence[Observation]) -> bool:
        """Many formulas lose about as many digits on one kind of input. Each loses them on its own set of kinds."""
        lost: dict[Scenario, list[bool]] = defaultdict(list)
        for seen in observations:
            if seen.scenario.cancels and seen.decided and not seen.scenario.is_given:
                model = self.model(seen)
                if model.value is not None and np.max(model.allowed) * _UNEXPLAINED > np.max(seen.expectation.allowed):
                    lost[seen.scenario].append(seen.failed)
        return all(any(failed) for failed in lost.values() if len(failed) >= _KNOWN_CASES)

    def model(self, seen: Observation) -> Expectation:
        profile = self.profile
        return mistaken(profile.metric, self.mistake, seen.case, {**profile.settings, **self.variant}, profile.roundoff)

    def reproduces(self, seen: Observation, sharply: bool = False) -> bool:
        """Sharply, the mistaken value must also be precise enough to be told from the right one."""
        if seen.outcome.value is None or seen.case.rows > _LONGEST or (model := self.model(seen)).value is None:
            return False
        if not is_finite(model.value):
            return not seen.outcome.finite if self.mistake.breaks else not sharply
        error = seen.expectation.error(seen.outcome.value)
        slack = _UNEXPLAINED * np.minimum(np.max(error), model.size)
        if not Expectation(model.value, model.allowed + slack, model.size).admits(seen.outcome.value):
            return False
        if not sharply:
            return True
        if self.mistake.unstable:
            return model.conclusive and bool(np.all(error >= _UNEXPLAINED * model.allowed))
        return bool(np.max(model.allowed) < _SHARP * np.minimum(np.max(error), 1 + np.max(model.size)))

    def accounts_for(self, observations: Iterable[Observation]) -> bool:
        """Invalid input of one scenario is spoilt in several ways; a cause answers only for those that it speaks of."""
        return all(
            self.reproduces(seen) or (seen.tier is Tier.INVALID and self.model(seen).value is None)
            for seen in observations
        )


def diagnose(
    runner: Runner,
    profile: Profile,
    failures: Sequence[Observation],
    passes: Sequence[Observation] = (),
    calibrated: bool = True,
) -> Cause | None:
    """`passes` are cases of the same trigger that the subject got right; the mistake must get them right too."""
    valued = [f for f in failures if f.outcome.finite] or [f for f in failures if f.outcome.value is not None]
    shortest = min((failure.case.rows for failure in valued), default=math.inf)
    if shortest > _LONGEST:
        return None
    known = _spread([failure for failure in valued if failure.case.rows <= max(LONG, shortest)], _KNOWN_CASES)
    fresh = cache(lambda: _fresh(runner, profile, known[len(known) // 2]))
    is_like_plain = calibrated and not known[0].variation and known[0].trigger is not Trigger.WEIGHTS
    plain = [seen for seen in runner.on_plain(profile) if seen.passed][:_KNOWN_CASES] if is_like_plain else []
    for cause in _candidates(profile, known[0], calibrated):
        if not (cause.accounts_for(known) and any(cause.reproduces(seen, sharply=True) for seen in known)):
            continue
        if not all(map(cause.reproduces, passes[:: 1 + len(passes) // _FRESH_CASES])):
            continue
        if not cause.mistake.triggers and not all(map(cause.reproduces, plain)):
            continue
        failing = [seen for seen in fresh() if seen.failed]
        if failing and cause.accounts_for(failing if cause.mistake.triggers else fresh()):
            witnesses = [seen for seen in (*failing, *known) if seen.failed and cause.reproduces(seen, sharply=True)]
            if len(witnesses) >= _FEWEST_WITNESSES:
                return cause
    return None


def plain_mistake(runner: Runner, profile: Profile) -> Cause | None:
    """A mistake that shows on plain input, where it keeps the conventions from being identified."""
    return diagnose(runner, profile, [seen for seen in runner.on_plain(profile) if seen.failed], calibrated=False)


def _spread(items: list[Any], count: int) -> list[Any]:
    return items[:: max(1, len(items) // count)]


def _fresh(runner: Runner, profile: Profile, like: Observation) -> list[Observation]:
    drawn = profile.cases(like.scenario, draw=1)
    if not like.scenario.grows and len(drawn) <= _KNOWN_CASES:
        # A count metric may match a few cases by chance.
        drawn += [case for draw in (2, 3) for case in profile.cases(like.scenario, draw)]
    cases = [case.with_options(like.drawn.options) for case in drawn if case.rows <= max(like.case.rows * 2, LONG)]
    cases = _spread(cases, _FRESH_SLOW_CASES if profile.subject.budget else _FRESH_CASES)
    decided = [seen for seen in runner.observe(profile, like.scenario, cases) if seen.decided]
    valued = [seen for seen in decided if seen.outcome.value is not None]
    return [seen for seen in valued if seen.outcome.finite or not like.outcome.finite]


def _candidates(profile: Profile, failure: Observation, calibrated: bool) -> Iterator[Cause]:
    is_ordinary = (
        failure.kind not in (Verdict.FRAGILE, Verdict.LIMIT) or failure.scenario.plain
    ) and failure.case.rows <= LONG
    mistakes = [
        mistake
        for mistake in mistakes_in(profile.metric, profile.task)
        if (failure.trigger in mistake.triggers if mistake.triggers else is_ordinary)
        and mistake.breaks != failure.outcome.finite
    ]
    every = [[]] if calibrated else combinations(profile, failure.case)
    common = [picks for picks in every if all(len(convention.choices) < _MANY_CHOICES for convention, _ in picks)]
    for picks in common[:_COMBINATIONS]:
        candidate = profile.following(picks)
        for mistake in mistakes:
            if not (picks and mistake.triggers):
                yield from (Cause(mistake, candidate, variant) for variant in mistake.variants)
