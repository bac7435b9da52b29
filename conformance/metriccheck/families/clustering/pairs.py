"""The metrics that count pairs of rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import metricref
from metricref.clusters import formulas

from ...core.bounded import WIDE, Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Metric, Mistake
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED
from . import partitions
from .textbook import of_partitions, pair_counts, sizes_in

_of_pairs = partial(of_partitions, inputs=pair_counts)


def _instead(identifier: str, cause: str, fix: str, formula: formulas.Step) -> Mistake:
    return Mistake(identifier, cause, fix, lambda right, d, s: _of_pairs(formula)(d, s))


def _self_pairs(formula: formulas.Step) -> Mistake:
    def counts(d: Data, s: Settings) -> dict[str, Bounded]:
        return {name: count + d.n * s["share"] for name, count in pair_counts(d, s).items()}

    return Mistake(
        "self-pairs",
        "Each row is paired with itself too.",
        "Count size × (size - 1) / 2 pairs in a cluster.",
        lambda right, d, s: of_partitions(formula, counts)(d, s),
        variants=[{"share": 0.5}, {"share": 1}],
    )


def _overflow(*forms: Callable[..., tuple[Any, Any]]) -> Mistake:
    """Each form gives a numerator and a denominator, from the pair counts and a function that wraps around."""

    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        half = 2 ** (s["bits"] - 1)
        above, below = s["form"](**sizes_in(d.case).pairs(), wrapped=lambda whole: (whole + half) % (2 * half) - half)
        value = WIDE(above) / WIDE(below)
        return Bounded(value, right(d, s).radius * (1 + abs(value)), d.u)

    return Mistake(
        "pair-overflow",
        "Products of pair counts overflow int{bits}.",
        "Convert the counts to Python integers or to float64 before multiplying.",
        formula,
        [Trigger.SIZE],
        [{"form": form, "bits": bits} for bits in (64, 32) for form in forms],
    )


def _ari_by_chance(true: int, predicted: int, joint: int, every: int, wrapped: formulas.Step) -> tuple[Any, Any]:
    by_chance = WIDE(wrapped(true * predicted)) / every
    return joint - by_chance, (true + predicted) / 2 - by_chance


def _ari_of_ordered_pairs(true: int, predicted: int, joint: int, every: int, wrapped: formulas.Step) -> tuple[Any, Any]:
    above = 4 * (joint * every - true * predicted)
    below = 4 * (true * (every - predicted) + predicted * (every - true))
    return 2 * wrapped(above), wrapped(below)


def _fowlkes_mallows(true: int, predicted: int, joint: int, every: int, wrapped: formulas.Step) -> tuple[Any, Any]:
    return joint, np.sqrt(WIDE(wrapped(true * predicted)))


_CROSSED = claims.case([0, 0, 1, 1], [0, 1, 0, 1])
_DUPLICATION = claims.equal(
    "duplication",
    "Repeating every row changes nothing.",
    (_CROSSED, _CROSSED.take([0, 1, 2, 3] * 2)),
    "A row and its copy are a new pair, on which both sides agree.",
)

RAND = Metric(
    name="rand",
    title="Rand index",
    aliases=("rand_index", "rand_score"),
    formula="(N - T - P + 2B) / N",
    tex=r"\frac{N - T - P + 2B}{N}",
    reference=metricref.rand_score,
    textbook=_of_pairs(formulas.rand),
    tasks=[partitions.task()],
    unit="a share of the pairs of rows",
    high=1,
    best=1,
    fixed_scale=True,
    undefined="on one row",
    lesson="With many clusters most pairs are apart on both sides, so even shuffled labels score near 1.",
    conventions=(PERCENT, UNPLACED),
    laws=(*partitions.LAWS, laws.SYMMETRY, laws.perfect(1)),
    claims=[_DUPLICATION],
    mistakes=(
        _self_pairs(formulas.rand),
        _instead(
            "pairs-apart-ignored",
            "Only the pairs that are together on both sides count as agreements.",
            "Count the pairs that are apart on both sides too.",
            lambda true, predicted, joint, every: joint / every,
        ),
        _instead(
            "pair-jaccard",
            "The pairs that are apart on both sides are left out, which gives the Jaccard index of the pairs.",
            "Count them in the numerator and in the denominator.",
            lambda true, predicted, joint, every: joint / (true + predicted - joint),
        ),
        Mistake(
            "labels-compared",
            "It compares the two labels of each row, as accuracy does.",
            "Compare pairs of rows: the numbers of the clusters mean nothing.",
            lambda right, d, s: d.count(d.truth == d.prediction) / d.n,
        ),
    ),
    tiers={partitions.OTHER_BETA.id: None},
)

ADJUSTED_RAND = replace(
    RAND,
    name="adjusted_rand",
    title="Adjusted Rand index",
    aliases=("ari", "adjusted_rand_index", "adjusted_rand_score", "adj_rand"),
    formula="(B - TP/N) / ((T + P)/2 - TP/N)",
    tex=r"\frac{B - TP/N}{(T+P)/2 - TP/N}",
    reference=metricref.adjusted_rand_score,
    textbook=_of_pairs(formulas.adjusted_rand),
    unit="none; shuffled labels score 0 on average",
    low=-0.5,
    undefined="where both sides have one cluster, or both have only singletons",
    lesson="It is 0 by chance whatever the number of clusters, but large clusters hold most pairs and decide it.",
    claims=[claims.at_least(0, _CROSSED, "Partitions can agree less than shuffled ones do."), _DUPLICATION],
    mistakes=(
        _self_pairs(formulas.adjusted_rand),
        _instead(
            "maximum-not-halved",
            "The largest index is taken to be T + P.",
            "Use their mean, (T + P) / 2.",
            lambda true, predicted, joint, every: (
                (joint * every - true * predicted) / ((true + predicted) * every - true * predicted)
            ),
        ),
        _overflow(_ari_of_ordered_pairs, _ari_by_chance),
    ),
)

FOWLKES_MALLOWS = replace(
    RAND,
    name="fowlkes_mallows",
    title="Fowlkes–Mallows index",
    aliases=("fmi", "fm_score", "fm_index", "fowlkes_mallows_index", "fowlkes_mallows_score"),
    formula="B / √(TP)",
    tex=r"\frac{B}{\sqrt{TP}}",
    reference=metricref.fowlkes_mallows_score,
    textbook=_of_pairs(formulas.fowlkes_mallows),
    unit="none",
    undefined="where a side has only singletons",
    lesson="It is not adjusted for chance: with few clusters, shuffled labels score well above 0.",
    mistakes=(
        _self_pairs(formulas.fowlkes_mallows),
        _instead(
            "harmonic-mean",
            "It takes the harmonic mean of the pairs' precision and recall.",
            "Take their geometric mean.",
            lambda true, predicted, joint, every: 2 * joint / (true + predicted),
        ),
        _overflow(_fowlkes_mallows),
    ),
)

RECORDS = (RAND, ADJUSTED_RAND, FOWLKES_MALLOWS)
