"""Precision, recall and their blends."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.metric import Choice, Convention, Metric, Options, Support, Task
from ...core.scenarios import Tier, Trigger
from ..common import claims, laws
from ..common.classes import POSITIVE_LABEL, claims_many_classes, class_count, with_an_absent_class
from ..common.conventions import (
    PERCENT,
    UNPLACED,
    epsilon,
    epsilon_choice,
    guarded_ratio,
    in_denominator,
    parameter,
    plus_epsilon,
    smoothing,
)
from . import inputs as labels
from . import mistakes
from .counts import Counts, averaged

EPSILON_PROBES = ("few-counts", "empty-cells", "agreement")
_ZERO_DIVISION = Convention(
    "zero_division",
    [Choice({"zero_division": value}, f"0/0 gives {value}") for value in (0, 1, math.nan)],
    probes=("empty-cells", "missed-class", "absent-class", "empty-labels"),
    departs=False,
)
_EXAMPLE = claims.case([1, 1, 1, 0, 0], [1, 0, 0, 0, 0])
_CLASSES_SWAPPED = claims.equal(
    "either-class",
    "It does not matter which class is called positive.",
    [_EXAMPLE, _EXAMPLE.with_options({"pos_label": 0})],
    "True negatives do not enter it.",
)


def _modes(*modes: str | None, departs: bool = False) -> Convention:
    choices = [
        Choice({"average": mode}, f"{mode} average" if mode else "one value per class", None, mode == "one class")
        for mode in modes
    ]
    return Convention("average", choices, departs=departs)


def _tasks(offered: Settings, *more: Options) -> tuple[Task, ...]:
    def offering(**own: object) -> Options:
        return lambda case: {**class_count(case), **offered, **own}

    fallbacks = [{"zero_division": value} for value in (0, 1, math.nan)]
    # Under these averages, a class that is declared and never occurs counts for nothing.
    absent: list[Options] = [
        *({"labels": [0, 1, 2, 9], "zero_division": 0, "average": mode} for mode in ("micro", "weighted")),
        lambda case: {**with_an_absent_class(case), "average": "weighted"},
    ]
    modes: list[Options] = [{"average": mode} for mode in ("micro", "weighted", None)]
    return (
        Task(
            labels.BINARY,
            conventions=(_modes("macro", "weighted", "micro", None, departs=True), POSITIVE_LABEL),
            defaults={"average": "binary"},
            offered=offering(),
            variations=[{"pos_label": 0}, *fallbacks[1:], *more],
        ),
        Task(
            labels.MULTICLASS,
            Support.OR_REFUSED,
            required_if=claims_many_classes,
            trigger=Trigger.INVALID,
            conventions=[_modes("weighted", "micro", None, "one class")],
            defaults={"average": "macro"},
            offered=offering(average="macro"),
            variations=[
                *modes,
                *fallbacks,
                {"labels": [2, 0]},
                {"labels": [1, 2, 9], "zero_division": 0},
                *absent,
                *more[:1],
            ],
        ),
        Task(
            labels.MULTILABEL,
            Support.OPTIONAL,
            tier=Tier.UNUSUAL,
            conventions=[_modes("micro", "samples", "weighted", None)],
            defaults={"average": "macro"},
            offered=offering(average="macro"),
            variations=[*modes, {"average": "samples"}, {"average": "samples", "zero_division": 1}],
        ),
    )


def ratio(numerator: Bounded, denominator: Bounded, s: Settings) -> Bounded:
    quotient = guarded_ratio(numerator, denominator, s)
    return quotient.where(denominator != 0, s["zero_division"]) if "zero_division" in s else quotient


def _of_counts(formula: Callable[..., Bounded]) -> Callable[[Counts, Settings], Bounded]:
    return lambda c, s: formula(c.tp, c.fp, c.fn, partial(ratio, s=s))


def _f_score(beta: Callable[[Settings], float]) -> Callable[[Counts, Settings], Bounded]:
    def score(c: Counts, s: Settings) -> Bounded:
        square, rule = beta(s) ** 2, s.get("epsilon_rule", "")
        direct = definitions.fbeta(c.tp, c.fp, c.fn, partial(ratio, s=s), beta(s))
        inner = {**s, "epsilon_rule": "smoothing" if "smoothing" in rule else "added"} if "P and R" in rule else {}
        inner = dict(s) if rule == "unplaced" else inner
        precision, recall = (guarded_ratio(c.tp, c.tp + errors, inner).or_zero() for errors in (c.fp, c.fn))
        outer = plus_epsilon(square * precision + recall, s, *([rule] if "P + R" in rule else []))
        blended = ((1 + square) * precision * recall / outer).or_zero()
        if "P and R" not in rule and "P + R" not in rule:
            # The value is the direct form's, but the longer way round may lose more.
            return Bounded(direct.value, np.maximum(direct.radius, blended.radius), direct.u)
        return blended.where(c.tp + c.fp + c.fn != 0, s.get("zero_division", blended))

    return score


def _record(name: str, score: Callable[[Counts, Settings], Bounded], rules: Sequence[Choice], **own: object) -> Metric:
    return replace(
        Metric(
            name=name,
            title="",
            aliases=(),
            formula="",
            tex="",
            reference=getattr(metricref, f"{name}_score"),
            textbook=averaged(score),
            tasks=_tasks({}),
            unit="a fraction",
            high=1,
            best=1,
            fixed_scale=True,
            lesson="",
            defaults={"average": "binary", "pos_label": 1},
            conventions=(PERCENT, _ZERO_DIVISION, epsilon(EPSILON_PROBES, *rules), UNPLACED),
            laws=(*laws.ROW_LAWS, laws.perfect(1), laws.bounds(0, 1)),
            claims=[_CLASSES_SWAPPED],
            tiers={"large-labels": None},
        ),
        **own,  # type: ignore[arg-type]
    )


_F_RULES = (
    epsilon_choice("added to P and R, and to P + R", "ε is added to the denominators of P, R and F"),
    epsilon_choice("added to P + R", "denominator is P + R + ε"),
    epsilon_choice("added to P and R", "ε is added to the denominators of P and R"),
    *in_denominator("the sum of counts")[1:],
    smoothing(largest=1.0),
    epsilon_choice("smoothing P and R, and P + R", "ε smooths P and R, and is added to P + R"),
    epsilon_choice("smoothing P and R", "ε smooths P and R"),
)

PRECISION = _record(
    "precision",
    _of_counts(definitions.precision),
    (*in_denominator("TP + FP")[1:], smoothing()),
    title="Precision",
    aliases=("precision_score", "ppv", "positive_predictive_value", "prec"),
    formula="TP / (TP + FP)",
    tex=r"\mathrm{\frac{TP}{TP+FP}}",
    undefined="where nothing is predicted positive",
    lesson="Of the rows called positive, the share that is. One safe call is enough to score 1.",
    mistakes=mistakes.PRECISION,
)
RECALL = _record(
    "recall",
    _of_counts(definitions.recall),
    (*in_denominator("TP + FN")[1:], smoothing()),
    title="Recall",
    aliases=("recall_score", "sensitivity", "tpr", "true_positive_rate"),
    formula="TP / (TP + FN)",
    tex=r"\mathrm{\frac{TP}{TP+FN}}",
    undefined="where no row is positive",
    lesson="Of the positive rows, the share that is found. Calling everything positive scores 1.",
    mistakes=mistakes.RECALL,
)
F1 = _record(
    "f1",
    _f_score(lambda s: 1.0),
    _F_RULES,
    title="F1 score",
    aliases=("f1_score", "f1_measure", "f_measure", "dice"),
    formula="2·TP / (2·TP + FP + FN)",
    tex=r"\mathrm{\frac{2\,TP}{2\,TP+FP+FN}}",
    undefined="where no row is positive and none is predicted so",
    lesson="It is the harmonic mean of precision and recall. The macro F1 is the mean of the classes' F1 scores.",
    mistakes=mistakes.F_SCORE,
)
FBETA = _record(
    "fbeta",
    _f_score(lambda s: s["beta"]),
    _F_RULES,
    title="F-beta score",
    aliases=("fbeta_score", "f2", "f2_score"),
    formula="(1 + β²)·TP / ((1 + β²)·TP + β²·FN + FP)",
    tex=r"\frac{(1+\beta^2)\,\mathrm{TP}}{(1+\beta^2)\,\mathrm{TP}+\beta^2\,\mathrm{FN+FP}}",
    tasks=_tasks({"beta": 2.0}, {"beta": 0.5}, {"beta": 1.0}, {"beta": 3.0}),
    undefined=F1.undefined,
    lesson="Recall counts β times as much as precision.",
    defaults={**F1.defaults, "beta": 1.0},
    conventions=(parameter("beta", (2.0, 0.5, 3.0, 1.5, 5.0, 0.25)), *F1.conventions),
    claims=[
        replace(
            _CLASSES_SWAPPED, counterexample=[c.with_options({"beta": 2.0}) for c in _CLASSES_SWAPPED.counterexample]
        )
    ],
    mistakes=(*mistakes.F_BETA, *mistakes.F_SCORE),
)
JACCARD = _record(
    "jaccard",
    _of_counts(definitions.jaccard),
    (*in_denominator("TP + FP + FN")[1:], smoothing(largest=1.0)),
    title="Jaccard index",
    aliases=("jaccard_score", "jaccard_similarity", "iou", "intersection_over_union"),
    formula="TP / (TP + FP + FN)",
    tex=r"\mathrm{\frac{TP}{TP+FP+FN}}",
    undefined=F1.undefined,
    lesson="It is the overlap of two sets over their union, and equals F1 / (2 - F1).",
    mistakes=mistakes.JACCARD,
)

RECORDS = (PRECISION, RECALL, F1, FBETA, JACCARD)
