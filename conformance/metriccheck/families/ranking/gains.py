"""Metrics of graded relevance, discounted by rank."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import metricref
from metricref.queries import formulas
from metricref.queries.formulas import Numbers, Queries
from metricref.queries.ranks import Hits

from ...core.metric import Choice, Convention, Metric, Mistake
from ..common import claims
from ..common.conventions import PERCENT, UNPLACED
from . import common, mistakes
from .inputs import tasks
from .mistakes import computes, of_retrieved_only
from .textbook import textbook

_GAIN = Convention(
    "gain",
    [
        Choice({"gain": "exponential"}, "the gain is 2^grade - 1"),
        Choice({"gain": "binary"}, "every grade above 0 gains 1"),
    ],
    ["graded"],
)
_ORIGINAL = Choice({"discount": "original"}, "the discount is log2(rank), from the second rank on")
_DISCOUNTS: dict[str, Callable[[Queries, Hits], Numbers]] = {
    "log2(rank + 2)": lambda q, hits: formulas.discounts(q, hits.first + 1),
    "the rank": lambda q, hits: 1 / q.arithmetic.array(hits.first),
    "nothing": lambda q, hits: q.arithmetic.array(np.ones(len(hits.first))),
}


def _other_discounts(normalised: bool) -> list[Mistake]:
    def mistake(number: int, name: str) -> Mistake:
        def gain(q: Queries, hits: Hits) -> Numbers:
            return q.total(hits, formulas.gains(q, hits.grade) * _DISCOUNTS[name](q, hits))

        def formula(q: Queries) -> Numbers:
            return gain(q, q.hits) / (gain(q, q.ranking.ideal.within(q.depth)) if normalised else 1)

        identifier = ("discount-off-by-one", "discount-by-rank", "no-discount")[number]
        return computes(
            identifier, f"It divides each gain by {name}.", "Divide by log2(rank + 1), from rank 1.", formula
        )

    return [mistake(*pair) for pair in enumerate(_DISCOUNTS)]


def _against_k_hits(q: Queries) -> Numbers:
    ranks = np.arange(1, q.depth.max() + 1)
    return formulas.dcg(q) / formulas.discounts(q, ranks).cumsum()[q.depth - 1]


def _with_two_gains(q: Queries) -> Numbers:
    def under(gain: str) -> Queries:
        return replace(q, rules=replace(q.rules, gain=gain))

    return formulas.dcg(under("exponential")) / formulas.discounted_gain(under("linear"), q.ranking.ideal, q.depth)


NDCG = Metric(
    name="ndcg",
    title="Normalised discounted cumulative gain",
    aliases=(
        *("ndcg_score", "ndcg_at_k", "ndcg_at", "ndcg_at_n", "ndcg_k", "normalized_dcg", "normalised_dcg"),
        *("normalized_discounted_cumulative_gain", "retrieval_normalized_dcg"),
    ),
    formula="mean(DCG / the DCG of the best ranking of all the judged items)",
    tex=r"\mathrm{mean}\ \frac{\sum_{r\leq k} g(r)/\log_2(r+1)}{\sum_{r\leq k} g^{*}(r)/\log_2(r+1)}",
    reference=metricref.ndcg_score,
    textbook=textbook(formulas.ndcg),
    tasks=tasks(["first"]),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where a query has no relevant item",
    lesson="The best ranking holds every relevant item, retrieved or not. Two gains are in use, so say which you mean.",
    defaults={"ties": "average"},
    conventions=(
        common.CUT,
        PERCENT,
        Convention("discount", [_ORIGINAL]),
        Convention(
            "ideal", [Choice({"ideal": "all"}, "the best ranking is not cut at k")], tie_breakers=["long-lists"]
        ),
        common.ADAPTIVE_K,
        _GAIN,
        common.no_relevant(0, 1, "skip"),
        UNPLACED,
    ),
    laws=(*common.FRACTION_LAWS, common.PERFECT),
    claims=[
        common.rises_with_k([1, 0, 1], 1, "The best ranking gains from a larger k too."),
        claims.equal(
            "only-the-top",
            "Only the top k items matter.",
            [common.ranked([1, 0, 0], k=2), common.ranked([1, 0, 1], k=2)],
            "A relevant item below k raises the best ranking's DCG.",
        ),
    ],
    mistakes=(
        computes(
            "ideal-from-top-k",
            "The best ranking is made from the top k items alone.",
            "Sort the grades of all the judged items, and cut at k afterwards.",
            of_retrieved_only(formulas.ndcg, top_k=True),
        ),
        computes(
            "ideal-from-retrieved",
            "The best ranking is made from the retrieved items alone.",
            "Make it from every relevant item, retrieved or not.",
            of_retrieved_only(formulas.ndcg, top_k=False),
        ),
        computes(
            "ideal-of-k-hits",
            "The best ranking is taken to have a relevant item at every rank.",
            "Give it min(k, R) relevant items.",
            _against_k_hits,
        ),
        computes(
            "two-gains",
            "The ranking gains 2^grade - 1, but the best ranking gains the grade.",
            "Use one gain for both.",
            _with_two_gains,
        ),
        *_other_discounts(normalised=True),
        *mistakes.in_any_metric(formulas.ndcg),
    ),
)

DCG = replace(
    NDCG,
    name="dcg",
    title="Discounted cumulative gain",
    aliases=("dcg_score", "dcg_at_k", "dcg_at", "dcg_k", "discounted_cumulative_gain"),
    formula="mean(sum of g(r) / log2(r + 1) over the top k ranks)",
    tex=r"\mathrm{mean}\ \sum_{r\leq k}\frac{g(r)}{\log_2(r+1)}",
    reference=metricref.dcg_score,
    textbook=textbook(formulas.dcg),
    unit="the grades' unit",
    high=np.inf,
    best=np.inf,
    fixed_scale=False,
    undefined="",
    lesson="It grows with the number of relevant items, so queries that have many outweigh the others.",
    defaults={"ties": "average", "no_relevant": 0},
    conventions=(
        common.CUT,
        Convention("discount", [_ORIGINAL, Choice({"discount": "ln"}, "the discount is ln(rank + 1)")]),
        _GAIN,
        common.no_relevant("skip"),
    ),
    laws=common.LAWS,
    claims=[claims.at_most(1, common.ranked([1, 1, 0]), "Only NDCG is divided by the best value.")],
    mistakes=(*_other_discounts(normalised=False), *mistakes.in_any_metric(formulas.dcg)),
    tiers={"negative-grades": None},
)

RECORDS = (NDCG, DCG)
