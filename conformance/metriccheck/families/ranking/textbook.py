"""Evaluates the reference's own formulas over `Bounded`, which gives the allowance."""

from dataclasses import fields, replace
from functools import lru_cache

import numpy as np

from metricref import UndefinedMetricError
from metricref.queries import formulas
from metricref.queries.exactly import require_a_value
from metricref.queries.formulas import Queries, Rules
from metricref.queries.ranks import Ranking, rank
from metricref.queries.reading import Items, read

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula
from ..common.conventions import plus_epsilon

_RULES = [field.name for field in fields(Rules)]
#: A subject's probes are scored under many combinations of conventions, and are sorted only once.
_KEPT_RANKINGS = 1024


class _Bounding:
    def __init__(self, roundoff: float) -> None:
        self._roundoff = roundoff

    def array(self, plain: Array) -> Bounded:
        return Bounded.given(plain, self._roundoff)

    def log(self, numbers: Bounded) -> Bounded:
        return numbers.log()

    def exp2(self, plain: Array) -> Bounded:
        return (self.array(plain) * self.array(np.array(2)).log()).exp()

    def bincount(self, query: Array, terms: Bounded, queries: int) -> Bounded:
        column = np.arange(len(query)) - np.searchsorted(query, query)
        value, radius = np.zeros((2, queries, column.max(initial=0) + 1), terms.value.dtype)
        value[query, column], radius[query, column] = terms.value, terms.radius
        return Bounded(value, radius, terms.u).sum(axis=1)


@lru_cache(maxsize=_KEPT_RANKINGS)
def _items(case: Case, drop_repeats: bool) -> Items:
    return read(case.truth, case.prediction, drop_repeats)


@lru_cache(maxsize=_KEPT_RANKINGS)
def _ranking(case: Case, drop_repeats: bool, ties: str) -> Ranking:
    return rank(_items(case, drop_repeats), ties)


def queries_in(d: Data, s: Settings) -> Queries:
    rules = Rules(**{name: s[name] for name in _RULES if name in s})
    return Queries(_Bounding(d.u), _ranking(d.case, rules.drop_repeats, rules.ties), rules, d.w)


def mean_of(formula: formulas.Formula, q: Queries) -> Bounded:
    """NaN where the reference has no value."""
    try:
        require_a_value(q)
    except UndefinedMetricError:
        return Bounded.given(np.nan, 0.0)
    mean: Bounded = formulas.mean(formula, q)
    return mean


def textbook(formula: formulas.Formula, tie_rules: tuple[str, ...] = ("best", "worst")) -> Formula:
    """A sort may put tied items in any order, so the allowance reaches the value under each of `tie_rules`."""

    def bounded(d: Data, s: Settings) -> Bounded:
        q = queries_in(d, s)
        value = mean_of(formula, q)
        # A run of equal queries is one term here, and many in a subject's sum.
        radius = value.radius + abs(value.value) * (d.n - d.case.stored_rows) * value.u
        if q.ranking.has_ties:
            others = [mean_of(formula, replace(q, ranking=_ranking(d.case, False, rule))) for rule in tie_rules]
            radius += max(abs(other.value - value.value) + other.radius for other in others)
            # Divided by the hits alone, the best order need not give the highest value.
            radius += np.inf if q.rules.denominator == "hits" else 0
        return plus_epsilon(Bounded(value.value, radius, value.u), s)

    return bounded
