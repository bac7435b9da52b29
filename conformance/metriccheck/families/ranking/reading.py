"""Whether a function reads a case as a ranking. One that was written for other input often returns a number too."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.outcome import Outcome
from ...worker.signatures import SYNONYMS
from .changes import each_query, holds_ids, perfectly_ranked, renamed, rescaled
from .family import GROUP

#: Enough plain cases to show what a value depends on.
_ASKED = 6
#: A parameter for numbers of which the lowest is the best.
_LOWEST_FIRST = re.compile(r"(?<![a-z])(ranks?|positions?|dist(ance)?s?)(?![a-z])")


def _regraded(case: Case, direction: int) -> Case:
    """The best or the worst ranking, reached by moving the grades and not the scores."""

    def moved(grades: Array, scores: Array) -> tuple[Array, Array]:
        return np.sort(grades)[::direction][np.argsort(np.argsort(scores))], scores

    return each_query(case, moved)


def _numbers(outcomes: Iterable[Outcome]) -> Array:
    return np.array([outcome.value if isinstance(outcome.value, float) else np.nan for outcome in outcomes])


def _extremes(few: Behaviour, extreme: Callable[[Case, int], Case]) -> tuple[Array, Array]:
    """Its values for the best rankings and for the worst."""
    return _numbers(few.after(lambda case: extreme(case, 1))), _numbers(few.after(lambda case: extreme(case, -1)))


def _has_k(parameters: Sequence[str]) -> bool:
    return any(name in SYNONYMS["k"].split() for name in parameters)


def _reads(harmless: Callable[[Case], Case], plain: Behaviour) -> bool:
    valued = [(case, outcome) for case, outcome in plain.answered if outcome.finite]
    few = replace(plain, answered=valued[:_ASKED])
    if len(valued) < _ASKED or not few.is_unmoved_by(harmless):
        return False
    varies = len(set(_numbers(outcome for _, outcome in valued))) > 1
    # A k in percent cuts most plain rankings to nothing. A large k that is fixed inside cuts only the longest.
    fewest = _ASKED // 2 + 1 if _has_k(plain.parameters) else 1

    def differ(best: Array, worst: Array) -> bool:
        # A function may have no value for a ranking without a hit. That counts only if it is no constant.
        return bool((np.isfinite(best) & (best != worst) & (np.isfinite(worst) | varies)).sum() >= fewest)

    best, worst = _extremes(few, perfectly_ranked)
    is_a_correlation = (best * worst < 0).any()
    takes_ranks = (best < worst).any() and any(_LOWEST_FIRST.search(name.lower()) for name in plain.parameters)
    if is_a_correlation or takes_ranks or not differ(best, worst):
        return False
    return holds_ids(valued[0][0]) or differ(*_extremes(few, _regraded))


#: Its value depends on which items come first, and not on the size of the scores or the spelling of the ids.
reads_scores, reads_ids = partial(_reads, rescaled), partial(_reads, renamed)


def reads_grades_and_k(plain: Behaviour) -> bool:
    return _has_k(plain.parameters[:2]) and reads_ids(plain)


def reads_groups(plain: Behaviour) -> bool:
    return GROUP in plain.options and reads_scores(plain)


def scores_each_query(plain: Behaviour) -> bool:
    """A function that returns a mean must show on several queries that it is right."""
    twice = replace(plain, answered=plain.answered[:1]).after(lambda case: case.take([0, 0]))
    return any(isinstance(outcome.value, list) for outcome in twice) and reads_scores(plain)
