"""Metrics for which an item is relevant or not."""

from dataclasses import replace

import numpy as np

import metricref
from metricref.queries import formulas
from metricref.queries.formulas import Numbers, Queries

from ...core.metric import Claim, Metric
from ..common import claims
from ..common.conventions import PERCENT, UNPLACED
from . import common, mistakes
from .common import ranked
from .inputs import tasks
from .mistakes import computes, of_retrieved_only
from .textbook import textbook

_CAPPED = "it divides by min(k, R)"


def _summed_reciprocals(q: Queries) -> Numbers:
    return q.total(q.hits, 1 / q.arithmetic.array(q.hits.first))


def _reciprocal_of_next_rank(q: Queries) -> Numbers:
    value = formulas.reciprocal_rank(q)
    return value / (1 + value)


def _reciprocal_of_last_hit(q: Queries) -> Numbers:
    latest = q.hits.only(np.diff(q.hits.query, append=-1) != 0)
    return q.total(latest, 1 / q.arithmetic.array(latest.first))


def _precision_at_every_rank(q: Queries) -> Numbers:
    """A hit adds 1/r to the precision at each rank r from its own on."""
    depth, hits = np.minimum(q.depth, q.ranking.listed), q.hits
    inverses = 1 / q.arithmetic.array(np.arange(1, depth.max() + 1))
    running, own = inverses.cumsum(), hits.first - 1
    return formulas.per(q, q.total(hits, running[depth[hits.query] - 1] - running[own] + inverses[own]), depth)


_COUNT = computes(
    "hits-not-divided",
    "It returns the number of hits.",
    "Divide it, as the formula does.",
    lambda q: formulas.hit_count(q, q.depth),
)

MRR = Metric(
    name="mrr",
    title="Mean reciprocal rank",
    aliases=(
        *("mean_reciprocal_rank", "reciprocal_rank", "recip_rank", "retrieval_reciprocal_rank", "mrr_at_k", "mrr_at"),
        *("mrr_k", "reciprocal_rank_at_k", "mean_reciprocal_rank_at_k", "rr_at_k"),
    ),
    formula="mean(1 / the rank of the first relevant item), with 0 for a query that has none in the top k",
    tex=r"\mathrm{mean}\ \max_{r\leq k}\frac{[g(r)>0]}{r}",
    reference=metricref.mean_reciprocal_rank,
    textbook=textbook(formulas.reciprocal_rank),
    tasks=tasks([]),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="Only the first hit counts. Falling from rank 1 to 2 costs as much as falling from rank 2 out of the list.",
    defaults={"ties": "first", "no_relevant": 0},
    conventions=(common.CUT, PERCENT, common.no_relevant(1, "skip"), UNPLACED),
    laws=(*common.FRACTION_LAWS, common.PERFECT),
    claims=[
        claims.equal(
            "mean-rank",
            "It is 1 / the mean rank of the first hit.",
            [ranked([1, 0, 0], [0, 0, 1]), ranked([0, 1, 0], [0, 1, 0])],
            "The mean rank is 2 in both, but a first rank counts for more than a third one loses.",
        )
    ],
    mistakes=(
        computes("every-hit-added", "It adds 1/rank for every hit.", "Stop at the first hit.", _summed_reciprocals),
        computes(
            "every-hit-averaged",
            "It averages 1/rank over all the hits.",
            "Stop at the first hit.",
            lambda q: formulas.per(q, _summed_reciprocals(q), q.hits_by_query),
        ),
        computes(
            "every-relevant-averaged",
            "It averages 1/rank over all the relevant items.",
            "Stop at the first hit.",
            lambda q: formulas.per(q, _summed_reciprocals(q), q.ranking.relevant),
        ),
        computes("last-hit", "It takes the rank of the last hit.", "Stop at the first hit.", _reciprocal_of_last_hit),
        computes("rank-off-by-one", "It counts ranks from 2.", "The first item has rank 1.", _reciprocal_of_next_rank),
        *mistakes.in_any_metric(formulas.reciprocal_rank),
    ),
    tiers=dict.fromkeys(["graded", "fractional-grades", "negative-grades"]),
)

MAP = replace(
    MRR,
    name="map",
    namesake="average_precision",
    title="Mean average precision",
    aliases=(
        *("mean_average_precision", "map_at_k", "map_at", "mapk", "apk", "ap_at_k", "average_precision_at_k"),
        *("average_precision_at", "mean_average_precision_at_k", "mean_avg_precision", "retrieval_average_precision"),
    ),
    formula="mean(sum of the precision at each hit in the top k / R)",
    tex=r"\mathrm{mean}\ \frac{1}{R}\sum_{r\leq k}[g(r)>0]\ \mathrm{precision}@r",
    reference=metricref.mean_average_precision,
    textbook=textbook(formulas.average_precision, ("best", "worst", "together")),
    tasks=tasks(["together"]),
    undefined="where a query has no relevant item",
    lesson="With a cut at k, three denominators are in use: R, min(k, R) and the number of hits. Say which you mean.",
    defaults={"ties": "first"},
    laws=common.FRACTION_LAWS,
    conventions=(
        common.CUT,
        PERCENT,
        common.ADAPTIVE_K,
        common.denominators(capped=_CAPPED, hits="it divides by the number of hits, so a missed item costs nothing"),
        common.no_relevant(0, 1, "skip"),
        UNPLACED,
    ),
    claims=[
        Claim(
            "all-hits",
            "If all the top k are relevant, the value is 1.",
            [ranked([1, 1, 1], k=2)],
            lambda value: value == 1,
            "It cannot reach 1 where more than k items are relevant.",
        )
    ],
    mistakes=(
        computes(
            "divided-by-k",
            "It divides by the length of the ranking.",
            "Divide by the number of relevant items.",
            lambda q: formulas.per(q, formulas.summed_precision(q), q.depth),
        ),
        computes("not-divided", "The precisions are only summed.", "Divide by R.", formulas.summed_precision),
        computes(
            "every-rank-averaged",
            "It averages the precision at every rank.",
            "Take it at the relevant items only, and divide by R.",
            _precision_at_every_rank,
        ),
        computes(
            "hits-not-counted",
            "It adds 1/rank for each hit, and not the precision there.",
            "Add (hits so far) / rank.",
            lambda q: formulas.per(q, _summed_reciprocals(q), q.ranking.relevant),
        ),
        *mistakes.in_any_metric(formulas.average_precision),
    ),
)

PRECISION = replace(
    MRR,
    name="precision_at_k",
    namesake="precision",
    title="Precision at k",
    aliases=("precision_at_n", "precision_k", "p_at_k", "prec_at_k", "top_k_precision", "retrieval_precision"),
    formula="mean(hits in the top k / k)",
    tex=r"\mathrm{mean}\ \frac{1}{k}\sum_{r\leq k}[g(r)>0]",
    reference=metricref.precision_at_k,
    textbook=textbook(formulas.precision),
    tasks=tasks(["first"]),
    lesson="It ignores the order within the top k, and cannot reach 1 where fewer than k items are relevant.",
    defaults={"ties": "average", "no_relevant": 0},
    conventions=(
        common.CUT,
        PERCENT,
        common.ADAPTIVE_K,
        common.denominators(capped=_CAPPED),
        common.no_relevant(1, "skip"),
        UNPLACED,
    ),
    laws=common.FRACTION_LAWS,
    claims=[common.rises_with_k([1, 0, 1], 1, "Each further miss lowers it.")],
    mistakes=(
        _COUNT,
        computes(
            "divided-by-all-retrieved",
            "It divides the hits in the top k by the length of the whole ranking.",
            "Divide by k.",
            lambda q: formulas.per(q, formulas.hit_count(q, q.depth), q.ranking.listed),
        ),
        *mistakes.in_any_metric(formulas.precision),
    ),
)

RECALL = replace(
    PRECISION,
    name="recall_at_k",
    namesake="recall",
    title="Recall at k",
    aliases=("recall_at_n", "recall_k", "r_at_k", "top_k_recall", "retrieval_recall"),
    formula="mean(hits in the top k / R)",
    tex=r"\mathrm{mean}\ \frac{1}{R}\sum_{r\leq k}[g(r)>0]",
    reference=metricref.recall_at_k,
    textbook=textbook(formulas.recall),
    undefined="where a query has no relevant item",
    lesson="R counts every relevant item, retrieved or not. In each query, k × precision = R × recall.",
    defaults={"ties": "average"},
    conventions=(
        common.CUT,
        PERCENT,
        common.denominators(capped=_CAPPED, pooled="hits and relevant items are pooled over the queries"),
        common.no_relevant(0, 1, "skip"),
        UNPLACED,
    ),
    claims=[
        claims.equal(
            "only-the-top",
            "Only the top k items matter.",
            [ranked([1, 0, 0], k=2), ranked([1, 0, 1], k=2)],
            "A relevant item below k raises R.",
        )
    ],
    mistakes=(
        _COUNT,
        computes(
            "unretrieved-ignored",
            "It divides by the relevant items that were retrieved.",
            "Divide by all the relevant items.",
            of_retrieved_only(formulas.recall, top_k=False),
        ),
        *mistakes.in_any_metric(formulas.recall),
    ),
)

HIT_RATE = replace(
    MRR,
    name="hit_rate",
    title="Hit rate",
    aliases=("hit_rate_at_k", "hit_rate_at", "hit_at_k", "hr_at_k", "success_at_k", "retrieval_hit_rate"),
    formula="mean(some relevant item is in the top k)",
    tex=r"\mathrm{mean}\ \max_{r\leq k}[g(r)>0]",
    reference=metricref.hit_rate,
    textbook=textbook(formulas.hit_rate),
    lesson="One hit is as good as k. It equals recall only where each query has one relevant item.",
    claims=[claims.only_perfect(1, ranked([0, 1, 0, 1], k=2), "One hit anywhere in the top k is enough.")],
    mistakes=(
        replace(_COUNT, fix="Count a query once, however many hits it has."),
        *mistakes.in_any_metric(formulas.hit_rate),
    ),
)

R_PRECISION = replace(
    RECALL,
    name="r_precision",
    namesake="",
    title="R-precision",
    aliases=("r_prec", "retrieval_r_precision"),
    formula="mean(hits in the top R / R)",
    tex=r"\mathrm{mean}\ \frac{1}{R}\sum_{r\leq R}[g(r)>0]",
    reference=metricref.r_precision,
    textbook=textbook(formulas.r_precision),
    tasks=tasks(["first"], takes_k=False),
    lesson="Each query is cut at its own number of relevant items, where precision and recall are equal.",
    conventions=(PERCENT, common.no_relevant(0, 1, "skip"), UNPLACED),
    laws=MRR.laws,
    claims=[
        claims.equal(
            "order-blind",
            "Swapping two neighbours changes nothing.",
            [ranked([1, 1, 0]), ranked([1, 0, 1])],
            "That holds above rank R and below it, but not across it.",
        )
    ],
    mistakes=(
        computes(
            "unretrieved-ignored",
            "It takes R for the number of relevant items that were retrieved.",
            "Count all the relevant items.",
            of_retrieved_only(formulas.r_precision, top_k=False),
        ),
        computes(
            "cut-off-by-one",
            "It cuts the ranking after R + 1 items.",
            "Keep exactly the first R.",
            lambda q: formulas.per(q, formulas.hit_count(q, q.ranking.relevant + 1), q.ranking.relevant),
        ),
        *mistakes.in_any_metric(formulas.r_precision, takes_k=False),
    ),
)

RECORDS = (MRR, MAP, PRECISION, RECALL, HIT_RATE, R_PRECISION)
