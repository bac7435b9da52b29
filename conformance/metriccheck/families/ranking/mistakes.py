"""Mistakes that can be made in any metric of rankings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from metricref.queries import formulas
from metricref.queries.formulas import Queries

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from ..common.mistakes import MistakenFormula, on_changed_input
from .changes import each_query, holds_ids, with_scores
from .textbook import mean_of, queries_in, textbook


def computes(identifier: str, cause: str, fix: str, formula: formulas.Formula) -> Mistake:
    mistaken = textbook(formula)
    return Mistake(identifier, cause, fix, lambda right, d, s: mistaken(d, s))


def of_retrieved_only(formula: formulas.Formula, top_k: bool) -> formulas.Formula:
    """As if the ranking, or its top k, held every relevant item."""

    def mistaken(q: Queries) -> formulas.Numbers:
        hits = q.hits if top_k else q.ranking.retrieved
        relevant = np.bincount(hits.query, minlength=len(q.weights))
        return formula(replace(q, ranking=replace(q.ranking, ideal=hits.in_ideal_order(), relevant=relevant)))

    return mistaken


def _on_scores(change: Callable[[Array], Array]) -> MistakenFormula:
    return on_changed_input(lambda case, _: case if holds_ids(case) else with_scores(case, change))


def _backwards(case: Case, s: Settings) -> Case:
    if holds_ids(case):
        return with_scores(case, lambda ranked: ranked[::-1])
    return with_scores(case, lambda scores: np.where(np.isinf(scores), scores, -scores))


def _with_repeats_credited(formula: formulas.Formula) -> MistakenFormula:
    def as_grades(relevant: Array, ranked: Array) -> tuple[Array, Array]:
        return np.isin(ranked, relevant), -np.arange(len(ranked))

    def mistaken(right: Formula, d: Data, s: Settings) -> Bounded:
        q, credited = queries_in(d, s), queries_in(Data(each_query(d.case, as_grades), d.roundoff), s)
        return mean_of(formula, replace(q, ranking=replace(q.ranking, retrieved=credited.ranking.retrieved)))

    return mistaken


def _without_misses(formula: formulas.Formula) -> MistakenFormula:
    def mistaken(right: Formula, d: Data, s: Settings) -> Bounded:
        q = queries_in(d, s)
        return mean_of(formula, replace(q, weights=q.weights * (formula(q).value > 0)))

    return mistaken


_OF_THE_CUT = (
    Mistake("k-ignored", "It ignores k.", "Cut the ranking at k.", lambda right, d, s: right(d, {**s, "k": None})),
    Mistake(
        "cut-off-by-one",
        "It cuts the ranking one item too {when}.",
        "Keep exactly the first k items.",
        lambda right, d, s: right(d, {**s, "k": s["k"] + s["step"]}),
        variants=[{"when": "late", "step": 1}, {"when": "early", "step": -1}],
    ),
)


def in_any_metric(formula: formulas.Formula, takes_k: bool = True) -> Sequence[Mistake]:
    return (
        Mistake(
            "ascending",
            "It ranks from the worst to the best.",
            "Put the highest score first.",
            on_changed_input(_backwards),
        ),
        Mistake(
            "argsort-for-ranks",
            "It takes the result of argsort for the items' ranks.",
            "Index the grades with it, or apply argsort twice to get ranks.",
            _on_scores(lambda scores: -np.argsort(-scores)),
        ),
        *(_OF_THE_CUT if takes_k else ()),
        Mistake(
            "misses-left-out",
            "Queries without a hit are left out of the mean.",
            "Count them as 0.",
            _without_misses(formula),
        ),
        Mistake(
            "non-positive-scores-dropped",
            "A relevant item does not count if its score is 0 or below.",
            "Use the scores for their order only.",
            _on_scores(lambda scores: np.where(scores > 0, scores, -np.inf)),
            [Trigger.SIGN],
        ),
        Mistake(
            "repeats-credited",
            "An id that is retrieved twice counts twice.",
            "Credit each id where it first stands only.",
            _with_repeats_credited(formula),
            [Trigger.INVALID],
        ),
    )
