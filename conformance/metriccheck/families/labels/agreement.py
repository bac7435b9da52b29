"""How often predicted labels agree with the truth."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Convention, Metric, Options, Support, Task
from ...core.scenarios import Tier, Trigger
from ..common import claims, laws
from ..common.classes import claims_many_classes, class_count, with_an_absent_class
from ..common.conventions import (
    PERCENT,
    UNPLACED,
    epsilon,
    epsilon_choice,
    guarded_ratio,
    in_denominator,
    parameter,
    plus_epsilon,
    root,
)
from . import inputs as labels
from . import mistakes
from .counts import indicators
from .overlap import EPSILON_PROBES

_WORSE_THAN_CHANCE = claims.case([0, 1, 1], [1, 0, 1])
_NEGATIVE = claims.at_least(0, _WORSE_THAN_CHANCE, "Agreement below chance is negative.")
_MULTILABEL = Task(labels.MULTILABEL, Support.OPTIONAL, tier=Tier.UNUSUAL, offered=class_count)
_ROW_EPSILON = epsilon(EPSILON_PROBES, *in_denominator("n")[1:])


def _class_tasks(variations: Sequence[Options] = (), conventions: Sequence[Convention] = ()) -> tuple[Task, Task]:
    """For metrics that have a well-known formula for two classes only."""
    return (
        Task(labels.BINARY, offered=class_count, variations=variations[:1]),
        Task(
            labels.MULTICLASS,
            Support.OR_REFUSED,
            required_if=claims_many_classes,
            trigger=Trigger.INVALID,
            offered=class_count,
            variations=[*variations, with_an_absent_class],
            conventions=conventions,
        ),
    )


def _accuracy(d: Data, s: Settings) -> Any:
    right, divide = (d.truth == d.prediction).reshape(len(d.truth), -1), partial(guarded_ratio, s=s)
    if s.get("multilabel") == "per label":
        return definitions.accuracy(d.count(right).sum(), d.weight * right.shape[1], divide)
    hits = d.count(right.all(axis=1))
    return definitions.accuracy(hits, d.weight, divide) if s.get("normalize", True) else hits


def _hamming(d: Data, s: Settings) -> Any:
    misses = (d.truth != d.prediction).reshape(len(d.truth), -1)
    return definitions.hamming(d.count(misses).sum(), d.weight * misses.shape[1], partial(guarded_ratio, s=s))


def _balanced_accuracy(d: Data, s: Settings) -> Any:
    true, predicted = indicators(d, np.unique(d.truth[d.w != 0]))
    chance = Bounded.given(1, d.u) / true.shape[1] if s.get("adjusted") else None
    return definitions.balanced_accuracy(d.count(true & predicted), d.count(true), chance, partial(guarded_ratio, s=s))


def _mcc(d: Data, s: Settings) -> Any:
    def spread(sizes: Bounded, n: Bounded) -> Any:
        if s.get("epsilon_rule") == "added to each sum" and len(sizes) == 2:
            sums = plus_epsilon(sizes, s, "added to each sum")
            return sums[0] * sums[1]
        return definitions.unlike_pairs(sizes, n).where(np.count_nonzero(sizes.value) > 1, 0)

    hits, (actual, predicted) = d.count(d.truth == d.prediction), map(d.count, indicators(d))
    return definitions.mcc(hits, actual, predicted, d.weight, spread, partial(guarded_ratio, s=s), partial(root, s=s))


def _kappa(d: Data, s: Settings) -> Any:
    true, predicted = indicators(d, s.get("labels"))
    if "labels" in s:
        listed = true.any(axis=1) & predicted.any(axis=1)
        d, true, predicted = Data(d.case.take(listed), d.roundoff), true[listed], predicted[listed]
    places = np.arange(true.shape[1])
    distances = np.abs(places[:, None] - places) / np.longdouble(max(len(places) - 1, 1))
    costs = {None: distances > 0, "linear": distances, "quadratic": distances**2}[s.get("weights")]
    observed = d.mean(Bounded.given(costs[true.argmax(axis=1), predicted.argmax(axis=1)], d.u))
    chances = (d.count(true) / d.weight)[:, None] * (d.count(predicted) / d.weight)[None, :]
    expected = (chances * Bounded.given(costs, d.u)).sum(axis=None)
    if s.get("epsilon_rule") == "added to the expected share":
        return 1 - observed / plus_epsilon(expected, s, s["epsilon_rule"])
    if s.get("epsilon_rule") == "added to the expected count":
        return 1 - observed * d.weight / plus_epsilon(expected * d.weight, s, s["epsilon_rule"])
    return definitions.cohen_kappa(1 - observed, 1 - expected, partial(guarded_ratio, s=s))


ACCURACY = Metric(
    name="accuracy",
    title="Accuracy",
    aliases=("accuracy_score", "acc", "classification_accuracy"),
    formula="mean(y = p)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}[y_i=p_i]",
    reference=metricref.accuracy_score,
    textbook=_accuracy,
    tasks=(
        Task(labels.BINARY, offered=class_count, variations=[{"normalize": False}]),
        Task(
            labels.MULTICLASS,
            Support.OR_REFUSED,
            required_if=claims_many_classes,
            trigger=Trigger.INVALID,
            offered=class_count,
            variations=[with_an_absent_class],
        ),
        Task(
            labels.MULTILABEL,
            Support.OPTIONAL,
            tier=Tier.UNUSUAL,
            offered=class_count,
            conventions=[parameter("multilabel", ["per label"])],
        ),
    ),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="With a rare class, always predicting the common one scores well and finds nothing.",
    conventions=(PERCENT, _ROW_EPSILON, UNPLACED),
    laws=(*laws.ROW_LAWS, laws.perfect(1), laws.bounds(0, 1), laws.SYMMETRY, laws.CLASS_SWAP),
    claims=[claims.at_least(0.5, _WORSE_THAN_CHANCE, "A model can do worse than a coin.")],
    mistakes=mistakes.ACCURACY,
    tiers={"class-numbers": Tier.EDGE},
)

HAMMING = Metric(
    name="hamming",
    title="Hamming loss",
    aliases=("hamming_loss", "error_rate", "misclassification_rate"),
    formula="mean(y ≠ p)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}[y_i\neq p_i]",
    reference=metricref.hamming_loss,
    textbook=_hamming,
    tasks=(*_class_tasks(), _MULTILABEL),
    unit="a fraction",
    high=1,
    fixed_scale=True,
    lesson="With one label a row it is 1 - accuracy. With several, each label is counted by itself.",
    conventions=(PERCENT, _ROW_EPSILON, UNPLACED),
    laws=(*laws.ROW_LAWS, laws.perfect(0), laws.bounds(0, 1), laws.SYMMETRY, laws.CLASS_SWAP),
    claims=[claims.at_most(0.5, _WORSE_THAN_CHANCE, "A model can do worse than a coin.")],
    mistakes=mistakes.HAMMING,
    tiers=ACCURACY.tiers,
)

BALANCED_ACCURACY = Metric(
    name="balanced_accuracy",
    title="Balanced accuracy",
    aliases=("balanced_accuracy_score", "balanced_acc", "bal_acc", "bacc"),
    formula="mean over the true classes of recall",
    tex=r"\frac{1}{K}\sum_{c=1}^{K}\frac{\mathrm{TP}_c}{\mathrm{TP}_c+\mathrm{FN}_c}",
    reference=metricref.balanced_accuracy_score,
    textbook=_balanced_accuracy,
    tasks=_class_tasks([{"adjusted": True}]),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="Every class counts alike, so always predicting one of k classes scores 1/k however common it is.",
    conventions=(
        PERCENT,
        UNPLACED,
        parameter("adjusted", [True], departs=True),
        epsilon(EPSILON_PROBES, *in_denominator("the class's size")[1:]),
    ),
    laws=(*laws.ROW_LAWS, laws.perfect(1), laws.bounds(0, 1), laws.CLASS_SWAP),
    claims=[claims.symmetric(claims.case([0, 0, 0, 1], [0, 0, 1, 1]), "Swapped, it is the mean precision.")],
    mistakes=mistakes.BALANCED_ACCURACY,
    tiers={"large-labels": None},
)

MCC = Metric(
    name="mcc",
    title="Matthews correlation coefficient",
    aliases=("matthews_corrcoef", "matthews_correlation", "matthews_corr", "matthews", "phi"),
    formula="(TP·TN - FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
    tex=r"\frac{\mathrm{TP\cdot TN-FP\cdot FN}}{\sqrt{\mathrm{(TP+FP)(TP+FN)(TN+FP)(TN+FN)}}}",
    reference=metricref.matthews_corrcoef,
    textbook=_mcc,
    tasks=_class_tasks(),
    unit="none",
    low=-1,
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where the truth or the prediction has one class only",
    lesson="It is the correlation between truth and prediction, and is high only if all four counts are good.",
    conventions=(
        PERCENT,
        UNPLACED,
        epsilon(
            EPSILON_PROBES,
            *in_denominator("the root")[1:],
            epsilon_choice("under the root", "ε is added under the root"),
            epsilon_choice("added to each sum", "ε is added to each of the four sums"),
        ),
    ),
    laws=(*laws.ROW_LAWS, laws.perfect(1), laws.bounds(-1, 1), laws.SYMMETRY, laws.CLASS_SWAP),
    claims=[_NEGATIVE],
    mistakes=mistakes.MCC,
    tiers={"large-labels": None},
)

KAPPA = Metric(
    name="cohen_kappa",
    title="Cohen's kappa",
    aliases=("cohen_kappa_score", "cohens_kappa", "kappa", "qwk", "quadratic_weighted_kappa", "quadratic_kappa"),
    formula="(observed agreement - chance agreement) / (1 - chance agreement)",
    tex=r"\frac{a_\mathrm{observed}-a_\mathrm{chance}}{1-a_\mathrm{chance}}",
    reference=metricref.cohen_kappa_score,
    textbook=_kappa,
    tasks=_class_tasks(
        [{"weights": "linear"}, {"weights": "quadratic"}, {"weights": None}, {"labels": [0, 2]}],
        [parameter("weights", ["quadratic", "linear"], departs=True)],
    ),
    unit="none",
    low=-1,
    high=1,
    best=1,
    fixed_scale=True,
    undefined="where both sides give one and the same class throughout",
    lesson="It is accuracy rescaled so that guessing with the same class shares scores 0.",
    conventions=(
        PERCENT,
        UNPLACED,
        epsilon(
            EPSILON_PROBES,
            *in_denominator("1 - chance agreement")[1:],
            epsilon_choice("added to the expected share", "ε is added to the expected disagreement"),
            epsilon_choice("added to the expected count", "ε is added to the expected count of disagreements"),
        ),
    ),
    laws=MCC.laws,
    claims=[_NEGATIVE],
    mistakes=mistakes.KAPPA,
    tiers={"large-labels": None},
)

RECORDS = (ACCURACY, BALANCED_ACCURACY, MCC, KAPPA, HAMMING)
