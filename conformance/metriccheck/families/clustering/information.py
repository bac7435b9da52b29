"""The metrics that rest on the mutual information of two partitions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import metricref
from metricref.clusters import formulas
from metricref.clusters.partitions import MEANS

from ...core.metric import Choice, Convention, Metric, Mistake, Support, Task
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED
from ..common.order import in_the_other_order
from . import partitions
from .textbook import Inputs, entropies, entropies_and_chance, of_partitions

_of_entropies = partial(of_partitions, inputs=entropies)
#: Beyond this, AMI's logarithms of every likely cell size would take longer than the rest of a check.
_MOST_EXACT_ROWS = 5000

_NAMES_OF_MI = ("mi", "mutual_info", "mutual_information", "mutual_info_score")
_NORMALISER_TEXTS = {
    "geometric": "it divides by the geometric mean of the entropies",
    "min": "it divides by the smaller entropy",
    "max": "it divides by the larger entropy",
    "joint": "it divides by the joint entropy",
}


def _normaliser(methods: Sequence[str]) -> Convention:
    choices = [Choice({"average_method": method}, _NORMALISER_TEXTS[method]) for method in methods]
    return Convention("average_method", choices)


_OTHER_MEANS = [{"average_method": method} for method in MEANS[1:]]
_BASE = Convention("base", [Choice({"base": 2}, "in bits"), Choice({"base": 10}, "logarithms to base 10")])
#: People call the clusters `labels` as often as they call the truth so. Only the word "pred" settles it.
_ORDER = Convention(
    "truth",
    [Choice({"truth": "second"}, "it takes the other argument for the truth", unless_parameter="pred")],
    tie_breakers=[partitions.OTHER_BETA.id],
)


def _instead(identifier: str, cause: str, fix: str, formula: formulas.Step, inputs: Inputs = entropies) -> Mistake:
    return Mistake(identifier, cause, fix, lambda right, d, s: of_partitions(formula, inputs)(d, s))


def _mixed_bases(of_shortfall: bool = False) -> Mistake:
    return Mistake(
        "mixed-bases",
        "The numerator and the denominator use logarithms of different bases.",
        "Use one base throughout.",
        lambda right, d, s: 1 - (1 - right(d, s)) * s["factor"] if of_shortfall else right(d, s) * s["factor"],
        variants=[{"factor": math.log(base) ** power} for base in (2, 10) for power in (1, -1)],
    )


def _chance_in_numerator(true: Any, predicted: Any, joint: Any, joint_by_chance: Any, average_method: str) -> Any:
    return (joint_by_chance - joint) / formulas.NORMALISERS[average_method](true, predicted, joint)


def _beta_for_homogeneity(true: Any, predicted: Any, joint: Any, beta: float) -> Any:
    return formulas.v_measure(predicted, true, joint, beta)


_SPLIT = claims.case([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2])
_SINGLETONS = claims.case([0, 0, 1, 1], [0, 1, 2, 3])
_ROW_LAWS = (*partitions.LAWS, laws.DUPLICATION)
_NOT_SYMMETRIC = claims.symmetric(_SPLIT, "Swapping them swaps homogeneity and completeness.")
_ZERO_BY_CHANCE = claims.at_most(
    0, _SINGLETONS, "Singletons say nothing about the truth, yet they determine it on these rows."
)
_UNINFORMED = replace(_ZERO_BY_CHANCE, id="zero-by-chance", statement="Labels that ignore the truth score 0.")

NMI = Metric(
    name="nmi",
    title="Normalised mutual information",
    aliases=tuple(f"{word}_{name}" for word in ("normalized", "normalised") for name in _NAMES_OF_MI),
    formula="MI / mean(H(y), H(p))",
    tex=r"\frac{2\,\mathrm{MI}}{H(y) + H(p)}",
    reference=metricref.normalized_mutual_info_score,
    textbook=_of_entropies(formulas.nmi),
    tasks=[partitions.task(*_OTHER_MEANS)],
    unit="none",
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where the mean of the entropies is 0, as with one cluster on both sides",
    lesson="It is not adjusted for chance, and rises with the number of clusters. Say which mean divides it.",
    defaults={"average_method": "arithmetic"},
    conventions=(PERCENT, _normaliser(list(_NORMALISER_TEXTS)), UNPLACED),
    laws=(*_ROW_LAWS, laws.SYMMETRY, laws.perfect(1)),
    claims=[_UNINFORMED],
    mistakes=(
        _mixed_bases(),
        _instead(
            "root-left-out",
            "It divides by the product of the entropies.",
            "Divide by the root of that product.",
            lambda true, predicted, joint: formulas.mutual_info(true, predicted, joint) / (true * predicted),
        ),
    ),
    tiers={partitions.OTHER_BETA.id: None},
)

MUTUAL_INFO = replace(
    NMI,
    name="mutual_info",
    title="Mutual information",
    aliases=_NAMES_OF_MI,
    formula="H(y) + H(p) - H(y, p)",
    tex=r"H(y) + H(p) - H(y, p)",
    reference=metricref.mutual_info_score,
    textbook=_of_entropies(formulas.mutual_info),
    tasks=[partitions.task()],
    unit="nats",
    high=math.inf,
    best=math.inf,
    undefined="",
    lesson="Splitting a cluster never lowers it, so it cannot choose the number of clusters.",
    defaults={},
    conventions=(_BASE, UNPLACED),
    laws=(*_ROW_LAWS, laws.SYMMETRY),
    mistakes=(
        Mistake(
            "counts-for-shares",
            "The logarithms are weighted by counts of rows, not by their shares.",
            "Divide by the number of rows.",
            lambda right, d, s: right(d, s) * d.n,
        ),
    ),
)

AMI = replace(
    NMI,
    name="ami",
    title="Adjusted mutual information",
    aliases=tuple(f"{word}_{name}" for word in ("adjusted", "adj") for name in _NAMES_OF_MI),
    formula="(MI - E[MI]) / (mean(H(y), H(p)) - E[MI]), with E over all shuffles of p",
    tex=r"\frac{\mathrm{MI} - E[\mathrm{MI}]}{(H(y) + H(p))/2 - E[\mathrm{MI}]}",
    reference=metricref.adjusted_mutual_info_score,
    textbook=of_partitions(formulas.ami, entropies_and_chance),
    tasks=[
        partitions.task(*_OTHER_MEANS),
        Task(partitions.AGAINST_SINGLETONS, Support.OPTIONAL, offered={"average_method": "min"}),
    ],
    unit="none; shuffled labels score 0 on average",
    low=-math.inf,
    undefined="where every shuffle reaches the mean of the entropies, as with only singletons on both sides",
    lesson="It is 0 by chance whatever the number of clusters, and small clusters weigh more than in the Rand index.",
    conventions=(PERCENT, _normaliser(MEANS[1:]), UNPLACED),
    laws=(*partitions.LAWS, laws.SYMMETRY, laws.perfect(1)),
    claims=[
        claims.at_least(0, claims.case([0, 0, 1, 1], [0, 1, 0, 1]), "Partitions can agree less than shuffled ones do.")
    ],
    mistakes=(
        _instead(
            "chance-in-numerator-only",
            "The expected mutual information is taken from the numerator alone.",
            "Subtract it from the denominator too.",
            _chance_in_numerator,
            entropies_and_chance,
        ),
    ),
    most_exact_rows=_MOST_EXACT_ROWS,
)

HOMOGENEITY = replace(
    NMI,
    name="homogeneity",
    title="Homogeneity",
    aliases=("homogeneity_score",),
    formula="MI / H(y)",
    tex=r"\frac{\mathrm{MI}}{H(y)}",
    reference=metricref.homogeneity_score,
    textbook=_of_entropies(formulas.homogeneity),
    tasks=[partitions.task()],
    undefined="where the truth has one cluster",
    lesson="A cluster for each row scores 1, so read it beside completeness.",
    defaults={},
    conventions=(PERCENT, _ORDER, UNPLACED),
    laws=(*_ROW_LAWS, laws.perfect(1)),
    claims=[_NOT_SYMMETRIC, claims.only_perfect(1, _SINGLETONS, "Splitting a cluster costs nothing.")],
    mistakes=(_mixed_bases(), _mixed_bases(of_shortfall=True)),
)

COMPLETENESS = replace(
    HOMOGENEITY,
    name="completeness",
    title="Completeness",
    aliases=("completeness_score",),
    formula="MI / H(p)",
    tex=r"\frac{\mathrm{MI}}{H(p)}",
    reference=metricref.completeness_score,
    textbook=_of_entropies(formulas.completeness),
    undefined="where one cluster is predicted",
    lesson="Merging whole clusters costs nothing, so read it beside homogeneity.",
    claims=[_NOT_SYMMETRIC, claims.only_perfect(1, in_the_other_order(_SINGLETONS), "Merging clusters costs nothing.")],
)

V_MEASURE = replace(
    HOMOGENEITY,
    name="v_measure",
    title="V-measure",
    aliases=("v_measure_score", "v_beta"),
    formula="(1 + β)hc / (βh + c), of homogeneity h and completeness c",
    tex=r"\frac{(1+\beta)\,h\,c}{\beta h + c}",
    reference=metricref.v_measure_score,
    textbook=_of_entropies(formulas.v_measure),
    undefined="where both sides have one cluster",
    lesson="With β = 1 it is the normalised mutual information under another name.",
    defaults={"beta": 1.0},
    laws=(
        *HOMOGENEITY.laws,
        laws.identity(
            "is-nmi",
            "With β = 1 it equals the NMI with the arithmetic mean.",
            partial(laws.exact_of, metricref.normalized_mutual_info_score),
        ),
    ),
    claims=[_UNINFORMED],
    mistakes=(
        _instead(
            "arithmetic-mean",
            "It takes the arithmetic mean of homogeneity and completeness.",
            "Take their harmonic mean.",
            lambda true, predicted, joint: (true + predicted - joint) * (1 / true + 1 / predicted) / 2,
        ),
        Mistake(
            "beta-squared",
            "β is squared, as in the F-score.",
            "Use β itself: (1 + β)hc / (βh + c).",
            lambda right, d, s: right(d, {**s, "beta": np.square(s["beta"])}),
        ),
        _instead(
            "beta-for-homogeneity",
            "β gives the weight to homogeneity.",
            "Divide by βh + c, which gives it to completeness.",
            _beta_for_homogeneity,
        ),
    ),
    tiers={},
)

RECORDS = (MUTUAL_INFO, NMI, AMI, HOMOGENEITY, COMPLETENESS, V_MEASURE)
