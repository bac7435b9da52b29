"""Metrics of the order in which scores put the rows or the classes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded, stack
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Formula, Metric, Options, Support, Task
from ...core.scenarios import Tier
from ..common import claims, laws
from ..common.classes import POSITIVE_LABEL, claims_many_classes, class_count
from ..common.conventions import PERCENT, epsilon, epsilon_choice, parameter
from . import inputs as scores
from . import mistakes
from .curves import Area, area_under, precision_recall_area, roc_area
from .probabilities import true_classes

_GRID = Convention(
    "thresholds",
    [
        Choice({"thresholds": points}, f"scores are binned by {points} evenly spaced thresholds")
        for points in (
            200,
            100,
            101,
            1000,
            1001,
            10,
            11,
            20,
            21,
            50,
            51,
            201,
            256,
            500,
            501,
            2000,
            2001,
            10_000,
            10_001,
        )
    ],
    tie_breakers=["close-scores"],
)
_AREAS = {
    "trapezoid": "the trapezoid rule, from precision 1 at recall 0",
    "interpolated": "the area is interpolated as Davis and Goadrich do",
    "envelope": "precision is replaced by its highest later value",
    "trapezoid from the first precision": "the trapezoid rule, level up to the first threshold",
    "open trapezoid": "the trapezoid rule, from the first threshold on",
    "trapezoid from 0": "the trapezoid rule, from precision 0 at recall 0",
    "11-point": "the 11-point interpolated average",
    "101-point": "the 101-point interpolated average",
}
_RANK_LAWS = (*laws.ROW_LAWS, laws.bounds(0, 1), laws.MONOTONE)
_BACKWARDS = claims.case([1, 0, 1, 0], [0.1, 0.4, 0.35, 0.8])


def _over_classes(area: Area) -> Formula:
    def formula(d: Data, s: Settings) -> Bounded:
        def one(positive: Array, values: Array, weights: Array = d.w) -> Bounded:
            return area_under(area, d, positive, values, weights, s)

        true, values, mode = true_classes(d, s), d.prediction, s.get("average", "macro")
        if values.ndim == 1:
            return one(true[:, 1], values)
        if mode == "micro":
            pooled = one(true.ravel(), values.ravel(), np.repeat(d.w, true.shape[1]))
            return Bounded(pooled.value, pooled.radius * true.shape[1], pooled.u)
        if mode == "samples":
            return d.mean(stack([one(t, v, np.ones(len(t))) for t, v in zip(true, values, strict=True)]))
        pairs = list(itertools.permutations(range(true.shape[1]), 2))
        if s.get("multi_class") == "ovo":
            rows = np.column_stack([true[:, a] | true[:, b] for a, b in pairs])
            areas = stack([one(true[:, a], values[:, a], d.w * rows[:, i]) for i, (a, _) in enumerate(pairs)])
        else:
            rows, areas = true, stack([one(true[:, k], values[:, k]) for k in range(true.shape[1])])
        if mode == "weighted":
            return (areas * d.count(rows)).sum() / d.count(rows).sum()
        return areas if mode is None else areas.mean()

    return formula


def _top_k(d: Data, s: Settings) -> Any:
    true = true_classes(d, s)
    columns = np.nonzero(true)[1]
    earlier = np.arange(true.shape[1]) < columns[:, None]
    wins_ties = {"higher index": None, "lower index": earlier, "hits": False, "misses": ~true}[s["ties"]]
    hits = d.count(definitions.in_top_k(columns, d.prediction, s["k"], wins_ties))
    return definitions.accuracy(hits, d.weight) if s.get("normalize", True) else hits


def _tasks(binary: Sequence[Options], multiclass: Settings, *more: Options) -> tuple[Task, ...]:
    modes: list[Options] = [{"average": mode} for mode in ("weighted", "micro", None)]
    average = parameter("average", ("weighted", "micro", None))
    return (
        Task(scores.RANKINGS, conventions=[POSITIVE_LABEL] if binary else [], variations=binary),
        Task(
            scores.RANKING_TABLES,
            Support.OR_REFUSED,
            required_if=claims_many_classes,
            offered=lambda case: {**class_count(case), **multiclass},
            defaults=multiclass,
            conventions=[average, *(parameter(name, ["ovo"]) for name in multiclass)],
            variations=[*modes, *more],
        ),
        Task(
            scores.MULTILABEL,
            Support.OPTIONAL,
            Tier.UNUSUAL,
            offered=class_count,
            conventions=[average],
            variations=modes,
        ),
    )


ROC_AUC = Metric(
    name="roc_auc",
    title="Area under the ROC curve",
    aliases=("roc_auc_score", "auc", "auroc", "auc_roc", "area_under_roc"),
    formula="the share of positive-negative pairs that are ordered rightly, a tie counting half",
    tex=r"\frac{1}{n_1n_0}\sum_{y_i=1}\ \sum_{y_j=0}\left([p_i>p_j]+\frac{[p_i=p_j]}{2}\right)",
    reference=metricref.roc_auc_score,
    textbook=_over_classes(roc_area),
    tasks=_tasks([], {"multi_class": "ovr"}, {"multi_class": "ovo"}, {"multi_class": "ovo", "average": "weighted"}),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where only one class occurs",
    lesson="Only the order of the scores matters, so it says nothing about calibration. Guessing scores 0.5.",
    conventions=(
        PERCENT,
        _GRID,
        epsilon(
            ["agreement", "rare-class"],
            epsilon_choice("added", "ε is added to the number of pairs"),
            epsilon_choice("added to each class", "ε is added to the size of each class"),
        ),
    ),
    laws=(*_RANK_LAWS, laws.REVERSAL),
    claims=[claims.at_least(0.5, _BACKWARDS, "Scores that lean the wrong way fall below chance.")],
    mistakes=mistakes.ROC_AUC,
)

AVERAGE_PRECISION = replace(
    ROC_AUC,
    name="average_precision",
    title="Average precision",
    aliases=("average_precision_score", "avg_precision", "ap", "pr_auc", "auc_pr", "auprc", "aupr"),
    formula="sum over the thresholds of precision × the gain in recall",
    tex=r"\sum_t\,(\mathrm{recall}_t-\mathrm{recall}_{t-1})\ \mathrm{precision}_t",
    reference=metricref.average_precision_score,
    textbook=_over_classes(precision_recall_area),
    tasks=_tasks([{"pos_label": 0}], {}),
    undefined="where no row is positive",
    lesson="Guessing scores the share of positives. Tied rows pass a threshold together, whatever their order.",
    conventions=(
        PERCENT,
        Convention("area", [Choice({"area": rule}, text) for rule, text in _AREAS.items()], tie_breakers=["ties"]),
        _GRID,
        epsilon(
            ["agreement", "rare-class"],
            *(
                epsilon_choice(f"added to {place}", f"ε is added to the denominator of {place}")
                for place in ("recall", "precision", "precision and recall")
            ),
        ),
    ),
    laws=_RANK_LAWS,
    claims=[claims.at_least(0.5, claims.case([1, 0, 0, 0], [0.5] * 4), "Chance level is the share of positives.")],
    mistakes=mistakes.AVERAGE_PRECISION,
)

TOP_K = Metric(
    name="top_k_accuracy",
    title="Top-k accuracy",
    aliases=("top_k_accuracy_score", "top_k", "top_k_acc", "top_n_accuracy", "top_k_categorical_accuracy"),
    formula="mean(the true class is among the k highest scores)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}[\,\mathrm{rank}(p_{i,\,y_i})\leq k\,]",
    reference=metricref.top_k_accuracy_score,
    textbook=_top_k,
    tasks=[
        Task(
            scores.CLASS_SCORES,
            offered=lambda case: {**class_count(case), "k": 2},
            variations=[{"k": 1}, {"k": 3}, {"normalize": False}],
        )
    ],
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="It only grows with k, and is 1 once k reaches the number of classes. Ties at the cut need a rule.",
    defaults={"k": 2, "ties": "higher index"},
    conventions=(
        PERCENT,
        parameter("k", (1, 3, 5, 4)),
        Convention("ties", [Choice({"ties": "lower index"}, "ties go to the lower index")], ["ties"], departs=False),
        Convention(
            "tied", [Choice({"ties": t}, f"ties at the cut count as {t}") for t in ("hits", "misses")], ["ties"]
        ),
    ),
    laws=_RANK_LAWS,
    claims=[
        claims.only_perfect(
            1,
            claims.case([0, 1, 2], [[0.3, 0.5, 0.2], [0.2, 0.3, 0.5], [0.5, 0.2, 0.3]]),
            "Here the first choice is wrong in every row.",
        ),
    ],
    mistakes=mistakes.TOP_K,
)

RECORDS = (ROC_AUC, AVERAGE_PRECISION, TOP_K)
