"""The family of scores for classes: its fixed probes, and how a function shows that it ranks."""

import numpy as np

from ...core.advice import Remedy
from ...core.case import Case
from ...core.encoding import Array, Value
from ...core.family import Behaviour, Family
from ...core.probes import Draws, Form, Special
from ...core.scenarios import Trigger
from ..common.changes import with_cell
from ..common.columns import ColumnFamily, Content
from ..common.remedies import AS_SERIES, AS_TENSORS, BINARY_TRUTH, FLAT_TRUTH, NO_NAN, TWO_CLASSES, WEIGHTS, conversions


def _probabilities(draws: Draws, rows: int) -> Case:
    truth = draws.labels(2, rows)
    return Case(truth, (draws.whole(1, 74, rows) + 25 * truth) / 100)


def _logits(draws: Draws, rows: int) -> Case:
    truth = draws.labels(2, rows)
    return Case(truth, (draws.whole(-35, 20, rows) + 15 * truth) / 10)


def _class_scores(draws: Draws, rows: int) -> Case:
    truth = draws.labels(6, rows)
    shares = draws.whole(1, 99, rows, 6) + 40 * np.eye(6, dtype=np.int64)[truth]
    return Case(truth, shares / shares.sum(axis=1, keepdims=True))


def _one_hot(draws: Draws, rows: int) -> Case:
    case = _class_scores(draws, rows)
    return case.but(truth=np.eye(6)[case.truth])


def _sweep(name: str, scores: Array) -> Special:
    """Two negative rows, and then a positive one at each step, so that any move of a threshold changes a label."""
    return Special(name, Trigger.ORDINARY, lambda _: Case(np.repeat([0, 1], [2, len(scores) - 2]), scores))


_SPECIAL_PROBABILITIES = (
    Special("ties", Trigger.TIES, lambda case: case.but(prediction=np.round(case.prediction, 1).clip(0.1, 0.9))),
    Special("near-certain", Trigger.SCALE, lambda case: case.but(prediction=with_cell(case.prediction, 1e-9, row=0))),
    _sweep("every-tenth", np.r_[0.5, 9.5, 1:10] / 10),
    _sweep("every-percent", np.r_[2, 98, 1:100] / 100),
)


class Scores(ColumnFamily):
    name = "scores"
    title = "Scores"
    task = "You predict a score or a probability for each class: classification before the threshold."
    when_to_use = frozendict(
        roc_auc="You ask how well the scores separate the classes, at any threshold",
        average_precision="The classes are imbalanced and the positives rare, as in fraud or anomaly detection",
        log_loss="The probabilities matter, and a confident error should cost dearly",
        brier="The probabilities matter, and no single row should dominate",
        top_k_accuracy="There are many classes, and a short list of guesses will do",
    )
    legend = "y is a true label and p the model's score."
    position = 3
    content = Content.SCORES
    usual_metrics = ("roc_auc", "average_precision")
    remedies = (
        *conversions("", ", dtype=float"),
        FLAT_TRUTH,
        AS_TENSORS,
        AS_SERIES,
        BINARY_TRUTH,
        NO_NAN,
        Remedy("Widen narrow labels.", "{truth} = {truth}.astype(np.result_type({truth}, np.int64))", [Trigger.DTYPE]),
        TWO_CLASSES,
        WEIGHTS,
    )
    forms = (
        Form("probabilities", "probabilities", "binary", _probabilities, _SPECIAL_PROBABILITIES, is_main=True),
        Form("logits", "logits", "binary", _logits, [_sweep("every-tenth", np.r_[-32, 32, -30:31] / 10)]),
        Form("class-scores", "class scores", "multiclass", _class_scores),
        Form("one-hot", "one-hot targets", "one-hot", _one_hot),
    )

    def is_meant_despite(self, other: Family, plain: Behaviour) -> bool:
        """On predictions of 0 and 1, ROC AUC equals balanced accuracy.

        A function ranks if it tells apart scores that all lie above 0.5, and ignores a nudge that keeps their order.
        """
        if not (isinstance(other, ColumnFamily) and other.content is Content.LABELS and plain.answered):
            return False

        def values(start: float, slope: float) -> list[Value | None]:
            outcomes = plain.after(lambda case: case.but(prediction=start + slope * case.prediction))
            return [outcome.value if outcome.finite else None for outcome in outcomes]

        high, nudged, flipped = values(0.55, 0.4), values(0.55 + 2.0**-20, 0.4), values(0.95, -0.4)
        return None not in high and high == nudged and high != flipped


SCORES = Scores()
