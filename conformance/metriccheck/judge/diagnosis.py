"""Names a cause only if the mistaken formula reproduces the target's outputs on fresh cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..case import Settings
from ..catalogue.expectation import Expectation, modelled
from ..catalogue.impostors import impostors
from ..catalogue.mistakes.forms import FORMS
from ..catalogue.mistakes.general import GENERAL
from ..catalogue.record import Choice, Convention, Mistake
from ..inputs.family import Tier
from . import conventions
from .examiner import Examiner
from .observation import Observation

#: A cause must account for all but this share of the error, which leaves room for an epsilon.
_UNEXPLAINED = 1e-4
#: A candidate is first tried on a few failures, which rules out nearly all, and then on fresh cases.
_KNOWN_CASES = 8
_FRESH_CASES = 16
#: Every mistake is tried under each combination of conventions, so only the simplest are tried.
_COMBINATIONS = 12
#: On longer cases only the mistakes that need length are tried.
_LONG = 5000
#: Beyond this, trying the mistakes would take longer than the rest of the check.
_LONGEST = 400_000


@dataclass(frozen=True)
class Cause:
    mistake: Mistake
    settings: Settings
    #: Conventions that the mistake had kept from being identified.
    picks: Sequence[tuple[Convention, Choice]] = ()

    def model(self, examiner: Examiner, seen: Observation) -> Expectation:
        metric = examiner.metric
        formula = partial(self.mistake.formula, metric.textbook)
        try:
            return modelled(metric, formula, seen.case, self.settings, examiner.roundoff)
        except (ValueError, IndexError, KeyError, TypeError, ZeroDivisionError):
            # Mistaken formulas break on input that they were not meant for, as their authors' do.
            return Expectation(None)

    def reproduces(self, examiner: Examiner, seen: Observation, strictly: bool = False) -> bool:
        """Strictly, the mistaken value must also be sharp enough to be told from the right one."""
        if seen.outcome.value is None or seen.case.rows > _LONGEST:
            return False
        model = self.model(examiner, seen)
        if model.value is None:
            return False
        if not np.isfinite(model.value).all():
            return not seen.outcome.finite if self.mistake.breaks else not strictly
        error = seen.expectation.error(seen.outcome.value)
        slack = _UNEXPLAINED * np.minimum(np.max(error), model.size)
        if not Expectation(model.value, model.allowed + slack, model.size).admits(seen.outcome.value):
            return False
        if self.mistake.unstable:
            return not strictly or (model.conclusive and bool(np.all(error >= _UNEXPLAINED * model.allowed)))
        return not strictly or bool(np.max(model.allowed) < 0.1 * np.minimum(np.max(error), 1 + np.max(model.size)))


def diagnose(
    examiner: Examiner, failures: Sequence[Observation], calibrated: bool = True, passes: Sequence[Observation] = ()
) -> Cause | None:
    """`passes` are cases of the same trigger that the target got right; the mistake must get them right too."""
    valued = [f for f in failures if f.outcome.finite] or [f for f in failures if f.outcome.value is not None]
    shortest = min((f.case.rows for f in valued), default=_LONGEST + 1)
    if shortest > _LONGEST:
        return None
    valued = [f for f in valued if f.case.rows <= max(_LONG, shortest)]
    known = valued[:: max(1, len(valued) // _KNOWN_CASES)]
    fresh: list[Observation] | None = None
    for cause in _candidates(examiner, known[0], calibrated):
        if not (_accounts_for(examiner, cause, known) and any(cause.reproduces(examiner, o, True) for o in known)):
            continue
        if not all(cause.reproduces(examiner, seen) for seen in passes[:: 1 + len(passes) // _FRESH_CASES]):
            continue
        if fresh is None:
            fresh = _fresh(examiner, known[len(known) // 2])
        if not _accounts_for(examiner, cause, [seen for seen in fresh if seen.failed or not cause.mistake.triggers]):
            continue
        evidence = [seen for seen in (*fresh, *known) if seen.failed and cause.reproduces(examiner, seen, True)]
        if len(evidence) >= 2 and any(seen.failed for seen in fresh):
            return cause
    return None


def plain_mistake(examiner: Examiner) -> Cause | None:
    """A mistake that shows on plain input, where it keeps the conventions from being identified."""
    plain = examiner.task.domain.families[0]
    failures = [seen for seen in examiner.judge(plain, *examiner.outcomes(plain)) if seen.failed]
    return diagnose(examiner, failures, calibrated=False)


def _accounts_for(examiner: Examiner, cause: Cause, observations: Sequence[Observation]) -> bool:
    """Invalid input of one family is spoilt in several ways; a cause answers only for those that it speaks of."""
    return all(
        cause.reproduces(examiner, seen) or (seen.tier is Tier.INVALID and cause.model(examiner, seen).value is None)
        for seen in observations
    )


def _fresh(examiner: Examiner, like: Observation) -> list[Observation]:
    drawn = examiner.cases(like.family, draw=1)
    # Short families need more draws, or a count metric may match by chance.
    drawn += [] if like.family.grows or len(drawn) > 8 else [c for n in (2, 3) for c in examiner.cases(like.family, n)]
    cases = [case for case in drawn if case.rows <= max(like.case.rows * 2, _LONG)]
    count = _FRESH_CASES if examiner.subject.budget is None else 3
    cases = [case.with_options(like.drawn.options) for case in cases[:: max(1, len(cases) // count)]]
    judged = [seen for seen in examiner.observe(like.family, cases) if seen.status in ("passed", "failed")]
    return [
        seen for seen in judged if seen.outcome.finite or (seen.outcome.value is not None and not like.outcome.finite)
    ]


def _candidates(examiner: Examiner, failure: Observation, calibrated: bool) -> Iterator[Cause]:
    ordinary = (failure.kind != "fragile" or failure.family.plain) and failure.case.rows <= _LONG
    mistakes = [
        mistake
        for mistake in (*examiner.metric.mistakes, *impostors(examiner.metric, examiner.task), *GENERAL, *FORMS)
        if (failure.family.trigger in mistake.triggers if mistake.triggers else ordinary)
        and mistake.breaks != failure.outcome.finite
    ]
    combinations = [] if calibrated else conventions.combinations(examiner, failure.case)
    common = [picks for picks in combinations if all(len(convention.choices) < 10 for convention, _ in picks)]
    for picks in common[:_COMBINATIONS] or [[]]:
        settings = conventions.with_choices(examiner.settings, picks)
        for mistake in [m for m in mistakes if not (picks and m.triggers)]:
            for variant in mistake.variants:
                yield Cause(mistake, {**settings, **variant}, picks)
