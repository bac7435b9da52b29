"""Losses of predicted probabilities and margins."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

import metricref
from metricref import definitions
from metricref.dispatch import Averaging

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Claim, Convention, Metric, Options, Parameter, Support, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.classes import POSITIVE_LABEL, claims_many_classes, class_count
from ..common.conventions import (
    SMALLEST_EPSILON,
    UNPLACED,
    WEIGHT_EPSILON,
    epsilon_choice,
    epsilon_for,
    parameter,
    plus_epsilon,
)
from . import inputs as scores
from . import mistakes

_CONFIDENT_MISS = claims.case([1, 0], [0.01, 0.5])
_LOGITS = Convention(
    "logits", [Choice({"logits": True}, "it takes logits, not probabilities", unless_parameter="prob")]
)
_CLIPS = Convention(
    "eps",
    [
        Choice(
            {}, "probabilities are clipped to [{eps:.6g}, 1 - {eps:.6g}]", Parameter("eps", SMALLEST_EPSILON, 1.001e-3)
        ),
        epsilon_choice("floor", "probabilities are floored at ε"),
        epsilon_choice("added", "ε is added inside the logarithm"),
        epsilon_choice("clipped and added", "probabilities are clipped at ε, and ε is added inside the logarithm"),
        epsilon_choice("clipped and renormalised", "probabilities are clipped at ε and renormalised"),
    ],
    probes=("near-certain", "certain"),
    coarse=False,
)

#: A keyword called eps does not say where it is applied.
_EPS_KEYWORD = Convention(
    "eps_keyword",
    [
        Choice({"eps_keyword": rule}, f"its eps is {words}")
        for rule, words in {
            "floor": "a floor",
            "added": "added inside the logarithm",
            "clipped and added": "a clip, and is added inside the logarithm",
            "clipped and renormalised": "a clip, after which rows are renormalised",
        }.items()
    ],
    probes=["given-eps"],
    departs=False,
    coarse=False,
)


def true_classes(d: Data, s: Settings) -> Array:
    """For each row and column of scores, whether that is the true class."""
    if d.truth.ndim == 2:
        return np.equal(d.truth, 1)
    columns = d.prediction.shape[1] if d.prediction.ndim == 2 else 2
    classes = np.array(s["labels"]) if "labels" in s else np.unique(d.truth)
    if d.prediction.ndim == 1 and d.truth.dtype.kind != "U":
        positive = d.truth == s.get("pos_label", 1)
        return np.column_stack([~positive, positive])
    return np.equal(d.truth[:, None], classes if len(classes) == columns else np.arange(columns))


def _probabilities(d: Data, s: Settings) -> Bounded:
    """As a table. Its rows may be renormalised, which is allowed for."""
    p = d.p
    if p.value.ndim == 1:
        return _beside_complement(1 / (1 + (-p).exp()) if s.get("logits") else p)
    p = p.exp() if s.get("logits") else p
    normalised = p / p.sum(axis=1)[:, None]
    return normalised if s.get("logits") else Bounded(p.value, normalised.radius, p.u)


def _beside_complement(p: Bounded) -> Bounded:
    rest = 1 - p
    return Bounded(np.c_[rest.value, p.value], np.c_[rest.radius, p.radius], p.u)


def _clipped(p: Bounded, size: Bounded) -> Bounded:
    return p.at_most(1 - size).at_least(size)


def _log_loss(d: Data, s: Settings) -> Any:
    if "eps_keyword" in s and "eps" in d.case.options:
        s = {**s, "eps": None, "epsilon": s["eps"], "epsilon_rule": s["eps_keyword"]}
    clip = s["epsilon"] if s.get("epsilon_rule") == "clipped and added" else s.get("eps")
    if clip and d.prediction.ndim == 1 and not s.get("logits"):
        p = _beside_complement(_clipped(d.p, Bounded.given(clip, d.p.u)))
    else:
        p = _probabilities(d, s)
        p = _clipped(p, Bounded.given(clip, p.u)) if clip else p
    if (size := epsilon_for("clipped and renormalised", p, s)) is not None:
        p = _clipped(p, size)
        p = p / p.sum(axis=1)[:, None]
    if (size := epsilon_for("floor", p, s)) is not None:
        p = p.at_least(size)

    def log(probabilities: Bounded) -> Bounded:
        nats = plus_epsilon(probabilities, s, "added", "clipped and added").log()
        return nats / Bounded.given(np.log(np.longdouble(2)), p.u) if s.get("bits") else nats

    return definitions.log_loss(p[true_classes(d, s)], d if s.get("normalize", True) else Averaging(d.total), log)


def _brier(d: Data, s: Settings) -> Any:
    true, halved = true_classes(d, s), s.get("scale_by_half", "auto")
    total = definitions.brier(true.astype(int), _probabilities(d, s), d, partial(Bounded.sum, axis=1))
    if s.get("classes") == "averaged":
        return total / true.shape[1]
    return total / (2 if halved is True or (halved == "auto" and true.shape[1] == 2) else 1)


def _hinge(d: Data, s: Settings) -> Any:
    true = true_classes(d, s)
    if d.prediction.ndim == 1:
        return definitions.hinge(d.p * np.where(true[:, 1], 1, -1), 0, d)
    over_rivals = Bounded.sum if s.get("rivals") == "summed" else Bounded.max
    w = Averaging(lambda losses: d.mean(over_rivals(losses.where(~true, 0), axis=1)))
    return definitions.hinge(d.p[true][:, None], d.p, w)


def _tasks(binary: Sequence[Options], shared: Sequence[Options], conventions: Sequence[Convention]) -> list[Task]:
    """A function is often meant for one of these encodings alone."""
    table = partial(Task, offered=class_count, variations=shared, conventions=conventions)
    return [
        Task(scores.PROBABILITIES, Support.OR_REFUSED, variations=[*binary, *shared], conventions=[POSITIVE_LABEL]),
        table(scores.PROBABILITY_TABLES, Support.OR_REFUSED, required_if=claims_many_classes),
        table(scores.ONE_HOT, Support.OPTIONAL),
        table(scores.TWO_COLUMNS, Support.OPTIONAL),
    ]


LOG_LOSS = Metric(
    name="log_loss",
    title="Log loss",
    aliases=(
        *("cross_entropy", "binary_cross_entropy", "categorical_cross_entropy", "sparse_categorical_cross_entropy"),
        *("bce", "negative_log_likelihood", "logistic_loss"),
    ),
    formula="-mean(log(probability given to the true class))",
    tex=r"-\frac{1}{n}\sum_{i=1}^{n}\log p_{i,\,y_i}",
    reference=metricref.log_loss,
    textbook=_log_loss,
    tasks=_tasks([{"eps": 0}, {"eps": 1e-7}], [{"normalize": False}], []),
    unit="nats",
    undefined="where the true class gets probability 0",
    lesson="One confident miss can outweigh all other rows, and then the value mostly shows the library's clip.",
    conventions=(
        _LOGITS,
        Convention("bits", [Choice({"bits": True}, "in bits: the logarithm's base is 2")]),
        _EPS_KEYWORD,
        _CLIPS,
        WEIGHT_EPSILON,
        UNPLACED,
    ),
    laws=(*laws.ROW_LAWS, laws.bounds(0, math.inf), laws.CLASS_SWAP),
    claims=[claims.at_most(1, _CONFIDENT_MISS, "A confident miss costs without limit.")],
    mistakes=mistakes.LOG_LOSS,
)

BRIER = Metric(
    name="brier",
    title="Brier score",
    aliases=("brier_score_loss", "brier_score"),
    formula="mean((y - p)²), summed over the classes if there are more than two",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-p_i)^2",
    reference=metricref.brier_score_loss,
    textbook=_brier,
    tasks=_tasks(
        [{"pos_label": 0}], [{"scale_by_half": True}, {"scale_by_half": False}], [parameter("classes", ["averaged"])]
    ),
    unit="none",
    high=2,
    lesson="It is the MSE of probabilities. Unlike log loss it is bounded, so one confident miss cannot dominate.",
    conventions=(_LOGITS, parameter("scale_by_half", [False, True], departs=True)),
    laws=(*laws.ROW_LAWS, laws.bounds(0, 2), laws.CLASS_SWAP),
    claims=[claims.at_most(0.25, _CONFIDENT_MISS, "That is the score of always saying 0.5; a model can do worse.")],
    mistakes=mistakes.BRIER,
)

HINGE = Metric(
    name="hinge",
    title="Hinge loss",
    aliases=("hinge_loss",),
    formula="mean(max(0, 1 - y·p)), with y = ±1",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\max(0,\ 1-y_i\,p_i)",
    reference=metricref.hinge_loss,
    textbook=_hinge,
    tasks=(
        Task(scores.SIGNED_MARGINS, Support.OR_REFUSED, trigger=Trigger.SIGN),
        Task(scores.MARGINS, Support.OR_REFUSED, trigger=Trigger.ZERO),
        Task(
            scores.CLASS_SCORES,
            Support.OR_REFUSED,
            required_if=claims_many_classes,
            offered=class_count,
            conventions=[parameter("rivals", ["summed"], True)],
        ),
    ),
    unit="the margin's unit",
    lesson="A right answer still costs until its margin reaches 1. It takes decision values, not probabilities.",
    laws=(*laws.ROW_LAWS, laws.bounds(0, math.inf)),
    claims=[
        Claim(
            "free-if-right",
            "Classifying every row rightly scores 0.",
            [claims.case([1, -1], [0.5, -0.5])],
            lambda value: value == 0,
            "Each row needs a margin of at least 1.",
        )
    ],
    mistakes=mistakes.HINGE,
)

RECORDS = (LOG_LOSS, BRIER, HINGE)
