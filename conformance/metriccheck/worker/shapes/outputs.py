"""What a model might put out for the predictions of a case: one number for each row, or one for each class."""

from __future__ import annotations

from typing import Iterator, NamedTuple, Sequence

from .calls import CLASSES, PAIR, PREDICTION, Callee, Example

_AS_FLOATS = """\
import numpy as np

def as_floats(values):
    return values if values.dtype.kind == "f" else values.astype(float)
"""
_AS_LOGITS = """
def as_logits(values):
    if (abs(values) > 15).any() or (np.diff(np.unique(values)) < 1e-6).any():
        raise ValueError("logits so large or so close would not stay apart in a sigmoid")
    return as_floats(values)
"""
PER_CLASS = """\
import numpy as np

def per_class(labels, predictions):
    if labels.dtype.kind not in "iu" or labels.min() < 0 or labels.max() > 100:
        raise ValueError("a model's classes are numbered from 0")
    if predictions.dtype.kind in "iu" and 0 <= predictions.min() <= predictions.max() <= 100:
        classes = max(2, int(labels.max()) + 1, int(predictions.max()) + 1)
        return (np.eye(classes)[predictions] + 1e-6) / (1 + classes * 1e-6)
    table = np.stack([1 - predictions, predictions], axis=1) if predictions.ndim == 1 else predictions
    if labels.max() >= table.shape[1] or not ((table > 1e-6).all() and np.allclose(table.sum(axis=1), 1)):
        raise ValueError("a model's probabilities are above 0 and add up to 1")
    if (np.diff(np.unique(table[:, 1])) < 1e-6).any():
        raise ValueError("scores so close would not stay apart in a model's output")
    return table
"""
_TAKES_LOGITS = r".*(softmax|logit|cross_?entropy|nll|criterion|loss_f).*"


class Output(NamedTuple):
    source: str
    helpers: str
    examples: Sequence[Example] = tuple(Example)
    is_per_class: bool = False
    is_column: bool = False


_ANY_NUMBER = Output(f"as_floats({PREDICTION})", _AS_FLOATS)
_ONE_LOGIT = Output(f"as_logits({PREDICTION})", _AS_FLOATS + _AS_LOGITS)
PROBABILITIES = Output(f"per_class({PAIR})", PER_CLASS, CLASSES, is_per_class=True)
LOGITS = Output(f"np.log(per_class({PAIR}))", PER_CLASS, CLASSES, is_per_class=True)


def outputs_for(callee: Callee) -> Iterator[Output]:
    """Values alone cannot tell logits from probabilities, since a softmax takes either. Its code's words can."""
    vector = _ONE_LOGIT if callee.mentions("sigmoid|expit") else _ANY_NUMBER
    yield vector
    yield vector._replace(source=f"{vector.source}[:, None]", is_column=True)
    yield from (LOGITS, PROBABILITIES) if callee.mentions(_TAKES_LOGITS) else (PROBABILITIES, LOGITS)
