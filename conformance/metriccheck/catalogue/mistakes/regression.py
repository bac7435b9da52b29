"""Mistakes in regression metrics."""

from __future__ import annotations

from ...case import Settings
from ..bounded import Bounded
from ..data import Data
from ..record import Formula, Mistake


def _one_pass_r2(right: Formula, d: Data, s: Settings) -> Bounded:
    return 1 - d.mean((d.y - d.p) ** 2) / (d.mean(d.y**2) - d.mean(d.y) ** 2)


def _squared_correlation(right: Formula, d: Data, s: Settings) -> Bounded:
    return d.mean((d.y - d.mean(d.y)) * (d.p - d.mean(d.p))) ** 2 / (d.variance(d.y) * d.variance(d.p))


RMSE = (
    Mistake(
        "n-minus-one",
        "The sum of squares is divided by n - 1.",
        "Divide by n: this is a mean, not an estimate of a variance.",
        lambda right, d, s: right(d, s) * (d.y.lift(d.n) / (d.n - 1)).sqrt(),
    ),
)

MAPE = (
    Mistake(
        "divided-by-prediction",
        "Each error is divided by the prediction.",
        "Divide by |y_true|.",
        lambda right, d, s: right(d.but(y_true=d.prediction, y_pred=d.truth), s),
    ),
)

R2 = (
    Mistake(
        "one-pass-variance",
        "The total sum of squares is found as sum(y²) - sum(y)²/n, which cancels.",
        "Subtract the mean before squaring.",
        _one_pass_r2,
        unstable=True,
    ),
    Mistake(
        "squared-correlation",
        "It is the squared correlation, which ignores any bias or wrong scale in the predictions.",
        "Use 1 - sum((y - p)²) / sum((y - mean(y))²).",
        _squared_correlation,
    ),
)
