"""The family of class labels: its fixed probes, and how a function shows what it takes its predictions for."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...core.advice import Remedy
from ...core.case import Case
from ...core.family import Behaviour
from ...core.probes import Draws, Form, Special
from ...core.scenarios import Trigger
from ..common.classes import with_classes_renamed
from ..common.columns import ColumnFamily, Content
from ..common.remedies import (
    AS_SERIES,
    AS_TENSORS,
    BINARY_LABELS,
    BINARY_TRUTH,
    TWO_CLASSES,
    WEIGHTS,
    conversions,
    on_both,
    refusal,
)

_NAMES_OF_SCORES = re.compile("prob|score|conf|logit", re.IGNORECASE)


def _labels(draws: Draws, rows: int, classes: int = 2) -> Case:
    truth = draws.labels(classes, rows)
    guesses = np.where(draws.whole(0, 2, rows) > 0, truth, draws.whole(0, classes - 1, rows))
    return Case(truth, np.concatenate([truth[:1], guesses[1:-1], (truth[-1:] + 1) % classes]))


_NO_POSITIVE = Special("no-predicted-positive", Trigger.DEGENERATE, lambda c: c.but(prediction=0 * c.prediction))
_MISSED_CLASS = Special("missed-class", Trigger.DEGENERATE, lambda c: c.but(prediction=c.prediction.clip(max=2)))


def _as_probabilities(case: Case) -> Case:
    return case.but(prediction=case.prediction * 0.5 + 0.25)


def _as_logits(case: Case) -> Case:
    return case.but(prediction=case.prediction * 5 - 2.5)


def thresholds(binary: Behaviour) -> bool:
    """It takes probabilities or logits for labels, which only makes sense for two classes."""
    return binary.is_unmoved_by(_as_probabilities) or binary.is_unmoved_by(_as_logits)


def _with_classes_reversed(case: Case) -> Case:
    return with_classes_renamed(case, np.arange(case.truth.max() + 1)[::-1])


_REMEDIES = (
    *conversions("", ""),
    AS_TENSORS,
    AS_SERIES,
    BINARY_LABELS,
    BINARY_TRUTH,
    refusal(
        "Refuse NaN.",
        "np.any({truth} != {truth}) or np.any({prediction} != {prediction})",
        "the input holds NaN",
        Trigger.INVALID,
    ),
    Remedy("Widen narrow labels.", on_both("{} = {}.astype(np.result_type({}, np.int64))"), [Trigger.DTYPE]),
    Remedy(
        "Number the classes from 0 first.",
        "{truth}, {prediction} = np.searchsorted(np.union1d({truth}, {prediction}), [{truth}, {prediction}])",
        [Trigger.ORDINARY, Trigger.DTYPE, Trigger.OFFSET, Trigger.DEGENERATE],
    ),
    TWO_CLASSES,
    refusal(
        "Refuse a class that is only predicted.",
        "not np.isin({prediction}, {truth}).all()",
        "a predicted class is never true",
        Trigger.DEGENERATE,
    ),
    WEIGHTS,
)


class Labels(ColumnFamily):
    name = "labels"
    title = "Labels"
    task = "You predict a class: classification."
    when_to_use = frozendict(
        accuracy="The classes are about equally common, and all errors cost the same",
        balanced_accuracy="The classes are imbalanced, and each matters as much",
        precision="False alarms are costly",
        recall="Missed positives are costly",
        f1="The positive class is rare, and both kinds of error matter",
        mcc="You want one number from the whole confusion matrix, even if it is imbalanced",
        cohen_kappa="You measure agreement between two raters, beyond chance",
    )
    legend = "y is a true label and p its prediction. TP, FP, FN and TN count true and false positives and negatives."
    position = 2
    content = Content.LABELS
    usual_metrics = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc")
    forms = (
        Form("binary", "binary labels", "binary", _labels, [_NO_POSITIVE], is_main=True),
        Form(
            "multiclass",
            "multiclass labels",
            "multiclass",
            partial(_labels, classes=4),
            [_MISSED_CLASS],
            Trigger.INVALID,
        ),
    )
    remedies = _REMEDIES
    parameters = frozendict({**ColumnFamily.parameters, "threshold": "threshold thresh thres thr th cutoff"})
    usual_options = frozendict({"threshold": 0.5})
    thresholded_forms = ("probabilities", "logits", "class-scores", "one-hot")

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        """On 0 and 1, every power of |y - p| and the calibration error equal the error rate.

        Such a function takes its predictions for quantities: a parameter's name says so, or more classes show it.
        """
        takes_scores = any(_NAMES_OF_SCORES.search(parameter) for parameter in main.parameters[:2])
        # On whole numbers, weighted kappa equals measures of agreement between quantities.
        weighs_distances = "weights" in main.options
        if not (
            takes_scores or weighs_distances or any(other.is_unmoved_by(_with_classes_reversed) for other in differing)
        ):
            return False
        return any(outcome.finite for outcome in main.after(_as_probabilities)[:1]) and not thresholds(main)


LABELS = Labels()
