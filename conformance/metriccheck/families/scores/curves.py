"""Areas under the ROC and precision-recall curves, under each rule in use."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from metricref import definitions
from metricref.dispatch import Averaging

from ...core.bounded import WIDE, Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array

#: From the running weights of positives and negatives, as the threshold falls past each distinct score.
Area = Callable[[Array, Array, Settings], Any]


def roc_area(tp: Array, fp: Array, s: Settings) -> Any:
    size, on_classes = s.get("epsilon", 0), s.get("epsilon_rule") == "added to each class"
    pairs = (tp[-1] + size) * (fp[-1] + size) if on_classes else tp[-1] * fp[-1] + size
    # The positives are summed and not averaged, so that one divisor holds the epsilon.
    return definitions.roc_auc(fp[-1] - fp[1:], fp[1:] - fp[:-1], pairs, Averaging((tp[1:] - tp[:-1]).dot))


def precision_recall_area(tp: Array, fp: Array, s: Settings) -> Any:
    called = tp[1:] + fp[1:] + (s["epsilon"] if "precision" in s.get("epsilon_rule", "") else 0)
    return definitions.average_precision(tp[1:], called, Averaging(partial(_over_recall, tp, fp, s)))


def _over_recall(tp: Array, fp: Array, s: Settings, precision: Array) -> Any:
    rule = s.get("area", "step")
    steps = np.diff(tp) / (tp[-1] + (s["epsilon"] if "recall" in s.get("epsilon_rule", "") else 0))
    envelope = np.maximum.accumulate(precision[::-1])[::-1]
    if rule.endswith("-point"):
        points = int(rule.removesuffix("-point"))
        reached = np.searchsorted(tp[1:] * (points - 1), np.arange(points) * tp[-1])
        return envelope[reached].mean()
    if rule == "interpolated":
        # Davis and Goadrich: false positives grow in step with true positives between two thresholds.
        called = tp + fp
        slope = np.diff(tp) / np.diff(called)
        growth = np.log(np.where(called[:-1] > 0, called[1:] / called[:-1], 1))
        return (slope * (np.diff(tp) + (tp[1:] - slope * called[1:]) * growth)).sum() / tp[-1]
    start = {"trapezoid": 1, "trapezoid from the first precision": precision[0], "trapezoid from 0": 0}
    if rule in start or rule == "open trapezoid":
        heights = (precision + np.r_[start.get(rule, -precision[0]), precision[:-1]]) / 2
    else:
        heights = envelope if rule == "envelope" else precision
    return (steps * heights).sum()


def area_under(area: Area, d: Data, positive: Array, scores: Array, weights: Array, s: Settings) -> Bounded:
    positive, scores, weights = positive[weights > 0], scores[weights > 0], weights[weights > 0]
    # A float32 implementation may merge scores that differ only in float64.
    doubtful = d.roundoff > 1e-10 and len(np.unique(scores.astype(np.float32))) < len(np.unique(scores))
    if points := s.get("thresholds"):
        places = scores.astype(float) * (points - 1)
        doubtful |= bool(
            ((places <= 0) | (places >= points - 1) | (abs(places - places.round()) < 1e-7 * points)).any()
        )
        scores = np.floor(places)
    order = np.argsort(scores)[::-1]
    ends = np.flatnonzero(np.append(scores[order][1:] != scores[order][:-1], True))
    tp, fp = (np.append(0, np.cumsum((weights * side)[order])[ends]) for side in (positive, ~positive))
    if s.get("area", "").endswith("-point"):
        # Where recall lands on a grid point, its rounding decides which precision is read.
        grid = tp[1:-1] / tp[-1] * (int(s["area"].removesuffix("-point")) - 1)
        doubtful |= bool(((abs(grid - grid.round()) < 1e-6) & (tp[1:-1] > 0) & (tp[1:-1] < tp[-1])).any())
    # Each rate is a running sum, and each step a difference of two rates.
    rates = (2 * (d.n + 4) if d.case.sample_weight is not None else 8) * d.u
    result = Bounded(area(tp, fp, s), WIDE(rates + 2 * (d.n + 4) * d.u), d.u)
    return result.unknown() if doubtful else result
