"""Each formula, once, on any kind of number: intervals for the exact value, or floats with a bound on their error."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .ranks import Hits, Ranking

#: An arithmetic's own array. It has + - * /, indexing, sum() and cumsum().
type Numbers = Any


class Arithmetic(Protocol):
    def array(self, plain: NDArray[Any]) -> Numbers: ...

    def log(self, numbers: Numbers) -> Numbers: ...

    def exp2(self, plain: NDArray[Any]) -> Numbers: ...

    def bincount(self, query: NDArray[np.int64], terms: Numbers, queries: int) -> Numbers:
        """Each query's sum. `query` is sorted."""


@dataclass(frozen=True)
class Rules:
    """The conventions, under the names of the public functions' keywords."""

    k: int | None = None
    adaptive_k: bool = False
    ties: str = "first"
    drop_repeats: bool = False
    no_relevant: float | str | None = None
    gain: str = "linear"
    discount: str = "log2"
    ideal: str = "top k"
    denominator: str = "relevant"


@dataclass(frozen=True)
class Queries:
    """All that a formula reads. A formula gives a value for each query."""

    arithmetic: Arithmetic
    ranking: Ranking
    rules: Rules
    weights: NDArray[Any]

    @property
    def depth(self) -> NDArray[np.int64]:
        """The last rank that counts, for each query."""
        listed, k = self.ranking.listed, self.rules.k
        if k is None:
            return listed if self.rules.adaptive_k else np.maximum(listed, self.ranking.relevant)
        return np.minimum(listed, k) if self.rules.adaptive_k else np.full(len(listed), k)

    @property
    def hits(self) -> Hits:
        """Those whose last possible rank counts."""
        retrieved = self.ranking.retrieved
        return retrieved.only(retrieved.last <= self.depth[retrieved.query])

    @property
    def hits_by_query(self) -> NDArray[np.int64]:
        return np.bincount(self.hits.query, minlength=len(self.weights))

    def total(self, hits: Hits, terms: Numbers) -> Numbers:
        return self.arithmetic.bincount(hits.query, terms, len(self.weights))

    def ratio(self, above: NDArray[Any], below: NDArray[Any]) -> Numbers:
        return self.arithmetic.array(above) / self.arithmetic.array(below)


type Formula = Callable[[Queries], Numbers]


def counted_weights(q: Queries) -> NDArray[Any]:
    return np.where(q.ranking.relevant == 0, 0, q.weights) if q.rules.no_relevant == "skip" else q.weights


def mean(formula: Formula, q: Queries) -> Numbers:
    """Every formula gives 0 for a query with nothing relevant."""
    values, weights = formula(q), q.arithmetic.array(counted_weights(q))
    if q.rules.no_relevant == 1:
        values = values + q.arithmetic.array(q.ranking.relevant == 0)
    return (values * weights).sum() / weights.sum()


def gains(q: Queries, grades: NDArray[np.float64]) -> Numbers:
    if q.rules.gain == "exponential":
        return q.arithmetic.exp2(grades) - 1
    return q.arithmetic.array(grades > 0 if q.rules.gain == "binary" else grades)


def discounts(q: Queries, ranks: NDArray[np.int64]) -> Numbers:
    array, log = q.arithmetic.array, q.arithmetic.log
    logarithms = log(array(np.maximum(ranks, 2) if q.rules.discount == "original" else ranks + 1))
    return (1 if q.rules.discount == "ln" else log(array(np.array([2])))) / logarithms


def discounted_gain(q: Queries, hits: Hits, depth: NDArray[np.int64]) -> Numbers:
    hits = hits.within(depth)
    # A logarithm costs the most, so each rank that holds a hit gets one.
    ranks, places = np.unique(hits.first, return_inverse=True)
    discount = discounts(q, ranks)[places]
    if (hits.first < hits.last).any():
        # Tied items take the mean discount of the ranks that they share.
        end = np.minimum(hits.last, depth[hits.query])
        running = discounts(q, np.arange(1, end.max() + 1)).cumsum()
        further_ranks = running[end - 1] - running[hits.first - 1]
        discount = (discount + further_ranks) / q.arithmetic.array(hits.last - hits.first + 1)
    return q.total(hits, gains(q, hits.grade) * discount)


def dcg(q: Queries) -> Numbers:
    return discounted_gain(q, q.ranking.retrieved, q.depth)


def ndcg(q: Queries) -> Numbers:
    ideal = discounted_gain(q, q.ranking.ideal, q.ranking.relevant if q.rules.ideal == "all" else q.depth)
    is_empty = (q.ranking.relevant == 0) | (q.depth == 0)
    return dcg(q) / (ideal + q.arithmetic.array(is_empty))


def hit_count(q: Queries, depth: NDArray[np.int64]) -> Numbers:
    """A tied item counts by the share of its ranks that lie within the depth."""
    hits = q.ranking.retrieved.within(depth)
    split = hits.only(hits.last > depth[hits.query])
    whole = np.bincount(hits.query, minlength=len(depth)) - np.bincount(split.query, minlength=len(depth))
    shares = q.ratio(depth[split.query] - split.first + 1, split.last - split.first + 1)
    return q.arithmetic.array(whole) + q.total(split, shares)


def per(q: Queries, numbers: Numbers, counts: NDArray[np.int64]) -> Numbers:
    """Where a count is 0, so is the number above it."""
    return numbers / q.arithmetic.array(np.maximum(counts, 1))


def attainable(q: Queries) -> NDArray[np.int64]:
    """The most hits that any ranking could have."""
    return np.minimum(q.ranking.relevant, q.depth)


def precision(q: Queries) -> Numbers:
    places = q.ranking.listed if q.rules.k is None else q.depth
    return per(q, hit_count(q, q.depth), attainable(q) if q.rules.denominator == "capped" else places)


def recall(q: Queries) -> Numbers:
    found, relevant = hit_count(q, q.depth), q.ranking.relevant
    if q.rules.denominator == "pooled" and relevant[q.weights > 0].any():
        return found / mean(lambda _: q.arithmetic.array(relevant), q)
    return per(q, found, attainable(q) if q.rules.denominator == "capped" else relevant)


def r_precision(q: Queries) -> Numbers:
    return per(q, hit_count(q, q.ranking.relevant), q.ranking.relevant)


def hit_rate(q: Queries) -> Numbers:
    return q.arithmetic.array(q.hits_by_query > 0)


def reciprocal_rank(q: Queries) -> Numbers:
    hits = q.hits
    earliest = hits.only(np.diff(hits.query, prepend=-1) > 0)
    return q.total(earliest, 1 / q.arithmetic.array(earliest.first))


def summed_precision(q: Queries) -> Numbers:
    hits = q.hits
    return q.total(hits, q.ratio(hits.counted(), hits.last))


def average_precision(q: Queries) -> Numbers:
    counts = {"capped": attainable(q), "hits": q.hits_by_query}
    return per(q, summed_precision(q), counts.get(q.rules.denominator, q.ranking.relevant))
