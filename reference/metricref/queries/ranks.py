"""The exact steps before any formula: sorting, and counting where the relevant items stand."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .reading import NOT_RETRIEVED, Items

#: Rules that put tied items in an order, and rules under which they share their ranks.
ORDERS, SHARED = ("first", "last", "best", "worst"), ("average", "together")


@dataclass(frozen=True)
class Hits:
    """Relevant items, by query and then by rank. Each array has an entry for every one."""

    query: NDArray[np.int64]
    grade: NDArray[np.float64]
    #: Its rank, from 1. The two differ where tied items share their ranks.
    first: NDArray[np.int64]
    last: NDArray[np.int64]

    def only(self, kept: NDArray[Any]) -> Hits:
        return Hits(self.query[kept], self.grade[kept], self.first[kept], self.last[kept])

    def within(self, depth: NDArray[np.int64]) -> Hits:
        """`depth` has the last rank that counts, for each query."""
        return self.only(self.first <= depth[self.query])

    def counted(self) -> NDArray[np.int64]:
        """For each, how many hits of its query stand no lower than it does."""
        places = self.query * (self.last.max(initial=0) + 1) + self.last
        return np.asarray(np.searchsorted(places, places, "right") - np.searchsorted(self.query, self.query))

    def in_ideal_order(self) -> Hits:
        by_grade = self.only(np.lexsort((-self.grade, self.query)))
        ranks = _ranks(by_grade.query)
        return replace(by_grade, first=ranks, last=ranks)


@dataclass(frozen=True)
class Ranking:
    retrieved: Hits
    #: Every relevant item, retrieved or not, where the best ranking would put it.
    ideal: Hits
    #: For each query, how many items are relevant, and how many are in its ranking.
    relevant: NDArray[np.int64]
    listed: NDArray[np.int64]
    has_ties: bool


def _ranks(query: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.arange(1, len(query) + 1) - np.searchsorted(query, query)


def rank(items: Items, ties: str) -> Ranking:
    count = len(items.lengths)
    query = np.repeat(np.arange(count), items.lengths)
    is_relevant, is_listed = items.grades > 0, items.scores != NOT_RETRIEVED
    unranked = np.zeros(len(query), np.int64)
    ideal = Hits(query, items.grades, unranked, unranked).only(is_relevant).in_ideal_order()

    query, grades = query[is_listed], items.grades[is_listed]
    distinct, level = np.unique(items.scores[is_listed], return_inverse=True)
    # Whole numbers that rise with the query, and within it as the score falls.
    places = query * len(distinct) - level
    # Sorting values is several times quicker than finding their order, and only the hits need an order.
    every_place, hit = np.sort(places), np.flatnonzero(grades > 0)
    hit = hit[np.argsort(places[hit])]
    top, bottom = np.searchsorted(every_place, places[hit]), np.searchsorted(every_place, places[hit], "right") - 1
    has_ties = bool((top != bottom).any())
    if has_ties and ties not in SHARED:
        tie_breakers = {"last": [-np.arange(len(query))], "best": [-grades], "worst": [grades]}
        order = np.lexsort((*tie_breakers.get(ties, ()), places))
        top = bottom = np.flatnonzero(grades[order] > 0)
        hit = order[top]
    listed = np.bincount(query, minlength=count)
    before = (np.cumsum(listed) - listed)[query[hit]]
    return Ranking(
        Hits(query[hit], grades[hit], top - before + 1, bottom - before + 1),
        ideal,
        relevant=np.bincount(ideal.query, minlength=count),
        listed=listed,
        has_ties=has_ties,
    )
