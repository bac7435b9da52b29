"""Mistakes in relative errors."""

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ..common.conventions import guarded_ratio
from ..common.mistakes import instead
from .error_mistakes import ROOTS
from .masks import masked_mean

_BY_TARGET = "Divide each error by |y_true|."
_BY_PREDICTION = Mistake(
    "divided-by-prediction",
    "The errors are divided by the predictions.",
    "Divide by |y_true|; if the prediction is meant to come first, say so with --order.",
    lambda right, d, s: right(d.but(truth=d.prediction, prediction=d.truth), s),
)
_NO_ABS = "denominator-without-abs", "The denominator has no absolute value, so negative values spoil the sum."
_CANCEL = "Errors of opposite sign cancel.", "Take the absolute value of each error."


def _signed_smape(right: Formula, d: Data, s: Settings) -> Bounded:
    sums = abs(d.y + d.p) if s["outer"] else d.y + d.p
    return masked_mean(d, 2 * guarded_ratio(abs(d.y - d.p), sums, s), sums.value, s)


MAPE = (
    _BY_PREDICTION,
    Mistake(
        *_NO_ABS, _BY_TARGET, lambda right, d, s: masked_mean(d, guarded_ratio(abs(d.y - d.p), d.y, s), d.truth, s)
    ),
    instead("no-abs", *_CANCEL, lambda d: d.mean((d.y - d.p) / d.y)),
    instead("no-abs", *_CANCEL, lambda d: d.mean((d.p - d.y) / d.y)),
    instead("abs-outside", *_CANCEL, lambda d: abs(d.mean((d.y - d.p) / d.y))),
    instead(
        "brackets", "Only the prediction is divided.", "Write (y - p) / y.", lambda d: d.mean(abs(d.y - d.p / d.y))
    ),
    instead(
        "plus-one", "1 is added to the denominator.", _BY_TARGET, lambda d: d.mean(abs(d.y - d.p) / (abs(d.y) + 1))
    ),
    instead(
        "median", "It takes the median of the rows.", "Take the mean.", lambda d: d.quantile(abs(1 - d.p / d.y), 0.5)
    ),
    instead(
        "divided-by-larger",
        "Each error is divided by the larger of target and prediction.",
        _BY_TARGET,
        lambda d: d.mean(abs(d.y - d.p) / abs(d.y).at_least(abs(d.p))),
    ),
    Mistake(
        "terms-capped",
        "Each row's share is capped at {cap}.",
        "Leave large shares as they are, or choose another metric.",
        lambda right, d, s: d.mean((abs(d.y - d.p) / abs(d.y)).at_most(s["cap"])),
        variants=[{"cap": cap} for cap in (1, 2, 5, 10, 100)],
    ),
)

SMAPE = (
    Mistake(*_NO_ABS, "Divide by |y| + |p|.", _signed_smape, variants=[{"outer": False}, {"outer": True}]),
    instead(
        "brackets",
        "Only |p| is halved in the denominator.",
        "Write (|y| + |p|) / 2.",
        lambda d: d.mean(abs(d.y - d.p) / (abs(d.y) + abs(d.p) / 2)),
    ),
    instead(
        "ratio-of-sums",
        "It divides the sums, not each row.",
        "Divide row by row, then average.",
        lambda d: 2 * d.mean(abs(d.y - d.p)) / d.mean(abs(d.y) + abs(d.p)),
    ),
)

WAPE = (
    instead(
        "weights-in-numerator-only",
        "The weights enter the numerator alone.",
        "Weight both sums.",
        lambda d: d.total(abs(d.y - d.p)) / abs(d.y).sum(),
    ),
    _BY_PREDICTION,
    instead(*_NO_ABS, "Divide by sum(|y|).", lambda d: d.mean(abs(d.y - d.p)) / d.mean(d.y)),
    instead(*_NO_ABS, "Divide by sum(|y|).", lambda d: d.mean(abs(d.y - d.p)) / abs(d.mean(d.y))),
    instead("abs-outside", *_CANCEL, lambda d: abs(d.mean(d.y - d.p)) / d.mean(abs(d.y))),
)

RMSPE = (
    _BY_PREDICTION,
    *ROOTS,
    instead(
        "brackets",
        "The squared error is divided by y, not y².",
        _BY_TARGET,
        lambda d: d.mean((d.y - d.p) ** 2 / d.y).sqrt(),
    ),
    instead(
        "normalised-rmse",
        "It is RMSE over the mean target.",
        _BY_TARGET,
        lambda d: d.mean((d.y - d.p) ** 2).sqrt() / d.mean(d.y),
    ),
)

MASE = (
    Mistake(
        "scaled-by-targets",
        "The scale comes from the test targets, not from the training series.",
        "Take the naive forecast's error on y_train.",
        lambda right, d, s: right(d, {**s, "scale_from": "y_true"}),
    ),
    Mistake(
        "season-ignored",
        "The season is ignored.",
        "Use t[m:] - t[:-m].",
        lambda right, d, s: right(d, {**s, "seasonality": 1}),
    ),
    Mistake(
        "repeated-difference",
        "np.diff(t, m) takes the m-th difference, not the difference at lag m.",
        "Use t[m:] - t[:-m].",
        lambda right, d, s: d.mean(abs(d.y - d.p)) / abs(d.real(np.diff(s["y_train"], s["seasonality"]))).mean(),
    ),
    Mistake(
        "naive-errors-over-n",
        "The naive errors are divided by the series' length.",
        "There are n - m of them; divide by that.",
        lambda right, d, s: right(d, s) * len(s["y_train"]) / (len(s["y_train"]) - s["seasonality"]),
    ),
)
