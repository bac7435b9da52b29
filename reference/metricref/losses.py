"""Losses of predicted probabilities and of margins."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import definitions, inputs
from .exact import Vector, rounded
from .outputs import Rows
from .scored import Scored


def log_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    eps: float = 0.0,
    sum_tolerance: float = 0.0,
) -> float:
    """mean(-log(the probability given to the true class)), with that clipped to [eps, 1 - eps].

    A vector gives the probability of the greater label. A table's rows are used as they are, not renormalised.
    """
    inputs.number("eps", eps, 0, 0.5)
    s = _probabilities(y_true, y_pred, sample_weight, sum_tolerance)
    # The true class has probability |flip - x|, which keeps 1 - x and 1 - eps exact.
    if s.scores.ndim == 1:
        flip, x = ~s.positives(labels), s.scores
    else:
        flip, x = np.zeros(s.count, bool), s.picked(s.columns(labels))
    if floor := float(eps):
        near_one = 1 - x < floor
        flip, x = flip ^ near_one, np.where(near_one, floor, np.maximum(x, floor))
    s.undefined_at(x == flip, "zero probability", "the true class has probability 0 in row {row}. Pass eps= to clip.")
    mean = definitions.log_loss(abs(Vector.of(x, nonzero=x != ~flip) - flip), s)
    return rounded(mean if normalize else mean * s.weight)


def brier_score_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Any = None,
    labels: ArrayLike | None = None,
    scale_by_half: bool | str = "auto",
    sum_tolerance: float = 0.0,
) -> float:
    """The mean over rows of the sum over classes of (outcome - probability)². "auto" halves it for two classes."""
    inputs.choice("scale_by_half", scale_by_half, "auto", True, False)
    s = _probabilities(y_true, y_pred, sample_weight, sum_tolerance)
    rows: Rows = s
    if s.scores.ndim == 1:
        classes, y = 2, s.positives(labels, pos_label)
    else:
        classes, y = s.scores.shape[1], s.one_hot(labels).ravel()
        rows = Rows(len(y), None if s.weights is None else s.weights.repeat(classes))
    # Each cell is a row here, and the mean of the rows' sums is the mean of the cells times the number of classes.
    total = (
        definitions.brier(Vector.of(y), Vector.of(s.scores.ravel()), rows, over_classes=lambda cells: cells) * classes
    )
    halved = classes == 2 if scale_by_half == "auto" else scale_by_half
    return rounded(total / 2 if halved else total)


def hinge_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, labels: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> float:
    """mean(max(0, 1 - margin)). With a table, the margin is the true class's lead over its best rival."""
    s = Scored(y_true, y_pred, sample_weight)
    if s.scores.ndim == 1:
        return rounded(definitions.hinge(Vector.of(np.where(s.positives(labels), s.scores, -s.scores)), 0, s))
    truth = s.one_hot(labels)
    own, rival = s.scores[truth], np.where(truth, -np.inf, s.scores).max(axis=1)
    return rounded(definitions.hinge(Vector.of(own), Vector.of(rival), s))


def _probabilities(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None, tolerance: float) -> Scored:
    inputs.number("sum_tolerance", tolerance, 0)
    s = Scored(y_true, y_pred, sample_weight)
    inputs.refuse_rows("y_pred", s.scores, (s.scores < 0) | (s.scores > 1), "Probabilities lie from 0 to 1.")
    if s.scores.ndim == 2:
        sums, slack = s.scores.sum(axis=1), max(tolerance, 1e-2 if s.given_type == np.float16 else 1e-5)
        inputs.refuse_rows("y_pred", sums, abs(sums - 1) > slack, "That is the row's sum, which must be 1.")
    return s
