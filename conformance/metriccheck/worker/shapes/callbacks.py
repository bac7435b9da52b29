"""Functions that a framework calls: LightGBM's and XGBoost's metrics, and Hugging Face's `compute_metrics`."""

from __future__ import annotations

from typing import Iterator

from .calls import CLASSES, PAIR, PREDICTION, TRUTH, Call, Callee, Translation, is_required
from .outputs import PER_CLASS, outputs_for
from .words import DATASET, EVAL_PREDICTION

_DATASET = """\
import numpy as np

class StandInDataset:
    def __init__(self, label, weight=None):
        self.label, self.weight = label.astype(float), weight

    def get_label(self):
        return self.label

    def get_weight(self):
        return self.weight

    def num_data(self):
        return len(self.label)

    num_row = num_data
"""
_WEIGHTED = """
def with_dataset(parameter, label, no_weights, sample_weight=None, **others):
    weight = no_weights if sample_weight is None else sample_weight
    return {parameter: StandInDataset(label, weight), **others}
"""
_EVAL_PREDICTION = """\
from collections import namedtuple

EvalPrediction = namedtuple("EvalPrediction", ["predictions", "label_ids"])
"""


def boosting_callback(callee: Callee) -> Iterator[Call]:
    """They differ in how they say that there are no weights, and in how they lay out the scores of classes."""
    names = [parameter.name for parameter in callee.parameters]
    if len(names) < 2 or not (callee.mentions("get_label") or (callee.called(DATASET) and callee.mentions("label"))):
        return
    scores, dataset = names[:2]
    if callee.mentions("get_weight|weight"):
        for no_weights in ("None", "np.array([])", f"np.ones(len({TRUTH}))"):
            source = f"with_dataset({dataset!r}, {TRUTH}, {no_weights}{{keywords}})"
            options = ["sample_weight"] if callee.mentions("get_weight") else []
            yield Call(
                {scores: f"{PREDICTION}.astype(float)"},
                _DATASET + _WEIGHTED,
                "{}",
                Translation(source, [dataset], options),
            )
    labels = {dataset: f"StandInDataset({TRUTH})"}
    yield Call({scores: f"{PREDICTION}.astype(float)", **labels}, _DATASET)
    for table in (f"per_class({PAIR})", f"per_class({PAIR}).T.ravel()"):
        yield Call({scores: table, **labels}, _DATASET + PER_CLASS, examples=CLASSES)


def trainer_callback(callee: Callee) -> Iterator[Call]:
    required = [parameter.name for parameter in callee.parameters if is_required(parameter)]
    if len(required) != 1:
        return
    if callee.called(EVAL_PREDICTION) or callee.mentions("label_ids") or callee.name.endswith("compute_metrics"):
        for output in outputs_for(callee):
            values = {required[0]: f"EvalPrediction({output.source}, {TRUTH})"}
            yield Call(values, output.helpers + _EVAL_PREDICTION, examples=output.examples)
