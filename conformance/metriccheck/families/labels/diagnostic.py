"""The ratios by which a diagnostic test is judged."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Claim, Convention, Formula, Metric, Mistake, Task, options_for
from ...core.scenarios import Random, Scenario, Trigger
from ..common import claims, laws
from ..common.classes import POSITIVE_LABEL
from ..common.conventions import (
    UNPLACED,
    epsilon,
    epsilon_choice,
    guarded_ratio,
    in_denominator,
    plus_epsilon,
    smoothing,
)
from . import inputs as labels
from .counts import Counts, averaged
from .overlap import EPSILON_PROBES, RECALL, ratio

_EXAMPLE = claims.case([1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0, 0])
_MORE_NEGATIVES = _EXAMPLE.take([*range(8), *range(3, 8)])


def _either_class(why: str) -> list[Claim]:
    examples = [_EXAMPLE, _EXAMPLE.with_options({"pos_label": 0})]
    return [claims.equal("either-class", "It does not matter which class is called positive.", examples, why)]


def _with_one_as_positive(task: Task) -> Task:
    """With 0 as the positive label, specificity is recall. So that is no convention, unless a parameter selects it."""
    if POSITIVE_LABEL not in task.conventions:
        return task

    def offered(case: Case) -> Settings:
        return {**options_for(task.offered, case), "pos_label": 1}

    return replace(task, conventions=[one for one in task.conventions if one is not POSITIVE_LABEL], offered=offered)


def _with_class_weights(task: Task) -> Task:
    """No textbook says whether a weighted average goes by each class's own rows, or by the ratio's denominator."""
    if task.domain is labels.BINARY:
        return task
    plain = task.domain.plain

    def make(random: Random) -> list[Case]:
        return [case.with_options({"average": "weighted"}) for case in plain.make(random)]

    probe = Scenario("weighted-average", Trigger.ORDINARY, plain.when, make)
    choice = Choice({"class_weights": "denominators"}, "the weighted average goes by the denominators")
    return replace(
        task,
        domain=replace(task.domain, scenarios=(*task.domain.scenarios, probe)),
        conventions=[*task.conventions, Convention("class_weights", [choice], [probe.id], departs=False)],
    )


def _conventions(denominator: str) -> list[Convention]:
    guard = epsilon(EPSILON_PROBES, *in_denominator(denominator)[1:], smoothing())
    return [guard if one.name == guard.name and not one.last_resort else one for one in RECALL.conventions]


def _of_negatives(formula: definitions.Step) -> Formula:
    score = averaged(lambda c, s: formula(c.tn, c.fp, c.fn, partial(ratio, s=s)))

    def under_class_weights(d: Data, s: Settings) -> Bounded:
        is_pooled = s["average"] == "weighted" and "class_weights" in s
        return score(d, {**s, "average": "micro"} if is_pooled else s)

    return under_class_weights


def _computes(right: str, *others: tuple[str, Callable[[Counts], Bounded]]) -> list[Mistake]:
    def mistake(text: str, score: Callable[[Counts], Bounded]) -> Mistake:
        formula = averaged(lambda counts, s: score(counts))
        return Mistake("wrong-counts", f"It computes {text}.", f"Use {right}.", lambda _, d, s: formula(d, s))

    return [mistake(*other) for other in others]


_OF_AVERAGES = [mistake for mistake in RECALL.mistakes if mistake.id != "wrong-counts"]
_SHARE_OF_ALL = "TN / n", lambda c: c.tn / (c.tp + c.fp + c.fn + c.tn)

SPECIFICITY = replace(
    RECALL,
    name="specificity",
    title="Specificity",
    aliases=("specificity_score", "tnr", "true_negative_rate"),
    loose_names=("selectivity",),
    formula="TN / (TN + FP)",
    tex=r"\mathrm{\frac{TN}{TN+FP}}",
    reference=metricref.specificity_score,
    textbook=_of_negatives(definitions.specificity),
    tasks=[_with_class_weights(_with_one_as_positive(task)) for task in RECALL.tasks],
    undefined="where no row is negative",
    lesson="Of the negative rows, the share that is called negative. Calling everything negative scores 1.",
    conventions=_conventions("TN + FP"),
    claims=_either_class("With the other class as positive, it is the sensitivity."),
    mistakes=(
        *_computes("TN / (TN + FP)", _SHARE_OF_ALL, ("TN / TN + FP, without brackets", lambda c: 1 + c.fp)),
        *_OF_AVERAGES,
    ),
)

NPV = replace(
    SPECIFICITY,
    name="npv",
    title="Negative predictive value",
    aliases=("negative_predictive_value", "npv_score"),
    loose_names=(),
    formula="TN / (TN + FN)",
    tex=r"\mathrm{\frac{TN}{TN+FN}}",
    reference=metricref.negative_predictive_value,
    textbook=_of_negatives(definitions.npv),
    undefined="where nothing is predicted negative",
    lesson="Of the rows called negative, the share that is. Where positives are rare, any test scores near 1.",
    conventions=_conventions("TN + FN"),
    claims=[
        claims.equal(
            "prevalence",
            "It is a property of the test, whatever the share of positives.",
            [_EXAMPLE, _MORE_NEGATIVES],
            "More negatives raise it, although sensitivity and specificity stay as they are.",
        )
    ],
    mistakes=(
        *_computes("TN / (TN + FN)", _SHARE_OF_ALL, ("TN / TN + FN, without brackets", lambda c: 1 + c.fn)),
        *_OF_AVERAGES,
    ),
)


def _likelihood_ratio(formula: definitions.Step) -> Formula:
    def score(c: Counts, s: Settings) -> Bounded:
        def divide(above: Bounded, below: Bounded) -> Bounded:
            if s.get("epsilon_rule") != "added to the last":
                return guarded_ratio(above, below, s)
            is_of_counts = above is c.tp or above is c.tn
            return above / (below if is_of_counts else plus_epsilon(below, s, "added to the last"))

        value: Bounded = formula(c.tp, c.fp, c.fn, c.tn, divide)
        return value

    def of_positive_class(d: Data, s: Settings) -> Bounded:
        is_greater = s["pos_label"] == "greater"
        return averaged(score)(d, {**s, "pos_label": np.union1d(d.truth, d.prediction)[-1]} if is_greater else s)

    return of_positive_class


def _sensitivity(c: Counts) -> Bounded:
    return c.tp / (c.tp + c.fn)


def _specificity(c: Counts) -> Bounded:
    return c.tn / (c.tn + c.fp)


LR_POSITIVE = Metric(
    name="lr_positive",
    title="Positive likelihood ratio",
    aliases=("positive_likelihood_ratio", "likelihood_ratio_positive", "lr_plus", "lr_pos", "plr"),
    formula="sensitivity / (1 - specificity)",
    tex=r"\mathrm{\frac{TP\,/\,(TP+FN)}{FP\,/\,(FP+TN)}}",
    reference=metricref.positive_likelihood_ratio,
    textbook=_likelihood_ratio(definitions.lr_positive),
    tasks=[Task(labels.BINARY, offered={"pos_label": 1}, variations=[{"pos_label": 0}])],
    unit="a factor on the odds",
    best=math.inf,
    undefined="where there is no false positive, or only one class",
    lesson="A positive result multiplies the odds by it, whatever the prevalence. A test that says nothing scores 1.",
    defaults=RECALL.defaults,
    conventions=(
        Convention(
            "pos_label",
            [Choice({"pos_label": "greater"}, "the greater label is the positive one", beyond_reference=True)],
            probes=["other-labels"],
            departs=False,
        ),
        epsilon(
            EPSILON_PROBES,
            epsilon_choice("added to the last", "ε is added to the denominator of the ratio"),
            epsilon_choice("added", "ε is added to every denominator"),
        ),
        UNPLACED,
    ),
    laws=(*laws.ROW_LAWS, laws.bounds(0, math.inf)),
    claims=_either_class("With the other class as positive, it is 1 over the other likelihood ratio."),
    mistakes=_computes(
        "sensitivity / (1 - specificity)",
        ("sensitivity / specificity", lambda c: _sensitivity(c) / _specificity(c)),
        ("sensitivity / 1 - specificity, without brackets", lambda c: _sensitivity(c) - _specificity(c)),
        ("TP / FP, which depends on the prevalence", lambda c: c.tp / c.fp),
        ("specificity / (1 - sensitivity)", lambda c: _specificity(c) / (1 - _sensitivity(c))),
        ("the diagnostic odds ratio", lambda c: c.tp * c.tn / (c.fp * c.fn)),
    ),
)

LR_NEGATIVE = replace(
    LR_POSITIVE,
    name="lr_negative",
    title="Negative likelihood ratio",
    aliases=("negative_likelihood_ratio", "likelihood_ratio_negative", "lr_minus", "lr_neg", "nlr"),
    formula="(1 - sensitivity) / specificity",
    tex=r"\mathrm{\frac{FN\,/\,(TP+FN)}{TN\,/\,(FP+TN)}}",
    reference=metricref.negative_likelihood_ratio,
    textbook=_likelihood_ratio(definitions.lr_negative),
    best=0,
    undefined="where there is no true negative, or only one class",
    lesson="A negative result multiplies the odds by it, so lower is better. A test that says nothing scores 1.",
    laws=(*LR_POSITIVE.laws, laws.perfect(0)),
    mistakes=_computes(
        "(1 - sensitivity) / specificity",
        ("1 - sensitivity / specificity, without brackets", lambda c: 1 - _sensitivity(c) / _specificity(c)),
        ("FN / TN, which depends on the prevalence", lambda c: c.fn / c.tn),
        ("(1 - specificity) / sensitivity", lambda c: (1 - _specificity(c)) / _sensitivity(c)),
        ("specificity / (1 - sensitivity)", lambda c: _specificity(c) / (1 - _sensitivity(c))),
    ),
)

RECORDS = (SPECIFICITY, NPV, LR_POSITIVE, LR_NEGATIVE)
