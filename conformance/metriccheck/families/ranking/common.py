"""The conventions, laws and claims that the metrics of rankings share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.case import Case
from ...core.encoding import ragged
from ...core.metric import Choice, Claim, Convention, Law
from ...core.scenarios import Trigger
from ..common import laws
from .changes import each_query, holds_ids, perfectly_ranked, renamed, rescaled
from .scenarios import FIXED_KS

CUT = Convention(
    "k",
    [Choice({"k": k}, f"k is {k}") for k in FIXED_KS],
    tie_breakers=["lone-hit", "long-lists"],
    departs=False,
)
ADAPTIVE_K = Convention(
    "adaptive_k",
    [Choice({"adaptive_k": True}, "k shrinks to the length of a shorter ranking")],
    tie_breakers=["short-lists"],
)
_NO_RELEVANT = {0: "scores 0", 1: "scores 1", "skip": "is left out"}


def no_relevant(*rules: int | str) -> Convention:
    choices = [Choice({"no_relevant": rule}, f"a query with nothing relevant {_NO_RELEVANT[rule]}") for rule in rules]
    return Convention("no_relevant", choices, ["nothing-relevant"], departs=False)


def denominators(**texts: str) -> Convention:
    choices = [Choice({"denominator": rule}, text) for rule, text in texts.items()]
    return Convention("denominator", choices, tie_breakers=["all-relevant"])


def ranked(*queries: Sequence[float], **options: Any) -> Case:
    """Each query is its grades, from the first rank to the last."""
    return Case(ragged(queries), ragged(np.arange(len(one), 0, -1) for one in queries), options=options)


def rises_with_k(grades: Sequence[int], k: int, why: str) -> Claim:
    examples = ranked(grades, k=k), ranked(grades, k=k + 1)
    return Claim("rises-with-k", "A larger k never lowers the value.", examples, lambda low, high: low <= high, why)


def everywhere(law: Law, precondition: Callable[[Case], bool] = lambda case: True) -> Law:
    return replace(law, on_every_task=True, precondition=precondition)


def _is_scored(case: Case) -> bool:
    return not holds_ids(case)


def _promoted(case: Case) -> Case:
    def of_scores(grades: Any, scores: Any) -> tuple[Any, Any]:
        return grades, np.where(np.arange(len(grades)) == grades.argmax(), (1 + scores.max()) / 2, scores)

    return each_query(case, of_scores)


_PROMOTION = Law(
    "promotion",
    "Moving an item of the highest grade to the first rank never lowers the value.",
    Trigger.ORDINARY,
    lambda case, _: (case, _promoted(case)),
    lambda before, *_: (before, np.inf),
)
LAWS = (
    *laws.ROW_LAWS,
    everywhere(laws.invariance("item-order", "Reordering or renaming the items changes nothing.", renamed)),
    everywhere(laws.invariance("monotone", "Scaling a query's scores by c > 0 changes nothing.", rescaled), _is_scored),
    everywhere(_PROMOTION, _is_scored),
)
FRACTION_LAWS = (*LAWS, everywhere(laws.bounds(0, 1)))
PERFECT = everywhere(laws.constant("perfect-ranking", "The best ranking scores 1.", perfectly_ranked, 1.0))
